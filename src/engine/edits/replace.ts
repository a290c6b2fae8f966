import { EditRefused, type Splice } from './request';
import { LINE_END, type Source } from './source';

const unixLines = (text: string): string => text.replace(LINE_END, '\n');

/** Replaces the one place that holds `oldString`, whatever its line ends. What both strings share keeps its bytes. */
export function replaceText(source: Source, oldString: string, newString: string): Splice {
  const content = unixLines(source.raw);
  const before = unixLines(source.encode(oldString));
  const after = unixLines(source.encode(reindent(newString, oldString, source)));
  const at = content.indexOf(before, source.start);
  if (at < 0) {
    const remedy = 'Read the text again, with get_pdx_block for example, and copy it exactly, tabs included.';
    throw new EditRefused(`oldString is not in the file. ${remedy}`, 'text_not_found');
  }
  if (content.includes(before, at + 1)) {
    throw new EditRefused('oldString occurs more than once. Include more of the text around it.', 'text_not_unique');
  }
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return {
    start: rawOffset(source.raw, at + head),
    end: rawOffset(source.raw, at + before.length - tail),
    bytes: source.withLineEnds(after.slice(head, after.length - tail)),
  };
}

/** Turns an offset that counts CRLF as one character into one that counts it as two. */
function rawOffset(raw: string, offset: number): number {
  for (let at = raw.indexOf('\r\n'); at >= 0 && at < offset; at = raw.indexOf('\r\n', at + 2)) offset++;
  return offset;
}

/** Tabs become the file's spaces and the reverse, unless the replaced text or the file gives no reason to. */
function reindent(text: string, replaced: string, { raw, style: { indentUnit } }: Source): string {
  if (indentUnit !== '\t') {
    return /^\t/m.test(replaced) ? text : text.replace(/^\t+/gm, (tabs) => indentUnit.repeat(tabs.length));
  }
  if (/^ /m.test(replaced) || !/^\t/m.test(raw)) return text;
  const spaces = /(?<=\n) +(?=\S)/g;
  const widths = (text.match(spaces) ?? []).map(({ length }) => length);
  const step = [4, 2].find((candidate) => widths.every((width) => width % candidate === 0));
  return step ? text.replace(spaces, ({ length }) => '\t'.repeat(length / step)) : text;
}
