import { EditRefused, type Splice } from './request';
import { LINE_END, type Source } from './source';

const unixLines = (text: string): string => text.replace(LINE_END, '\n');

/** Replaces the one place that holds `oldString`, whatever its line ends. What both strings share keeps its bytes. */
export function replaceText(source: Source, oldString: string, newString: string): Splice {
  const before = unixLines(source.encode(oldString));
  const after = unixLines(source.encode(reindent(newString, oldString, source)));
  const { offset, raw } = partThatMayHold(source, before);
  const content = unixLines(raw);
  const at = content.indexOf(before);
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
    start: offset + rawOffset(raw, at + head),
    end: offset + rawOffset(raw, at + before.length - tail),
    bytes: source.withLineEnds(after.slice(head, after.length - tail)),
  };
}

/** Around the first and last place of the text's longest line, which is mostly a small part of the file. */
function partThatMayHold(source: Source, text: string): { offset: number; raw: string } {
  const line = text.split('\n').reduce((longest, each) => (each.length > longest.length ? each : longest));
  // Each line end may be two bytes, and no match may touch a pair that the margin cuts.
  const margin = 2 * text.length + 2;
  const offset = Math.max(source.start, source.bytes.indexOf(line, 0, 'latin1') - margin);
  return { offset, raw: source.slice(offset, source.bytes.lastIndexOf(line, undefined, 'latin1') + margin) };
}

/** Turns an offset that counts CRLF as one character into one that counts it as two. */
function rawOffset(raw: string, offset: number): number {
  for (let at = raw.indexOf('\r\n'); at >= 0 && at < offset; at = raw.indexOf('\r\n', at + 2)) offset++;
  return offset;
}

/** Tabs become the file's spaces and the reverse, unless the replaced text or the file gives no reason to. */
function reindent(text: string, replaced: string, source: Source): string {
  const { indentUnit } = source.style;
  if (indentUnit !== '\t') {
    return /^\t/m.test(replaced) ? text : text.replace(/^\t+/gm, (tabs) => indentUnit.repeat(tabs.length));
  }
  const spaces = /(?<=\n) +(?=\S)/g;
  const widths = (text.match(spaces) ?? []).map(({ length }) => length);
  if (widths.length === 0 || /^ /m.test(replaced) || !/^\t/m.test(source.raw)) return text;
  const step = [4, 2].find((candidate) => widths.every((width) => width % candidate === 0));
  return step ? text.replace(spaces, ({ length }) => '\t'.repeat(length / step)) : text;
}
