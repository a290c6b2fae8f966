/** Whatever comes from a mod or from rules goes through one of these, so that it shows as text. */
import { pathToFileURL } from 'node:url';
import { clip } from '../answer';

const MOST_CHARACTERS = 3000;

const fenceFor = (text: string, least: number): string =>
  '`'.repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));

export function prose(text: string): string {
  return clip(text, MOST_CHARACTERS)
    .replace(
      /[\\`*[\]<>~&|]|(?<![a-z\d])_|_(?![a-z\d])|^\s*[#=+-]/gim,
      (mark) => `${mark.slice(0, -1)}\\${mark.at(-1)}`,
    )
    .replace(/\s*\n\s*/g, '  \n');
}

/** Documentation may mark code with backticks, and nothing else. */
export function documentation(text: string): string {
  return text
    .split(/`([^`\n]+)`/)
    .map((part, i) => (i % 2 === 1 ? code(part) : prose(part)))
    .join('');
}

export function code(text: string): string {
  const line = clip(text, MOST_CHARACTERS).replace(/[\r\n]+/g, ' ');
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

export function codeBlock(text: string, language: string = 'paradox'): string {
  const fence = fenceFor(clip(text, MOST_CHARACTERS), 3);
  return `${fence}${language}\n${clip(text, MOST_CHARACTERS)}\n${fence}`;
}

/** `line` counts from 1. */
export function link(label: string, file: string, line?: number): string {
  const url = pathToFileURL(file).href.replaceAll('(', '%28').replaceAll(')', '%29');
  return line === undefined ? `[${prose(label)}](${url})` : `[${prose(`${label}:${line}`)}](${url}#L${line})`;
}
