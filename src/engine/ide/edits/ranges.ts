/** Turns edits in an editor's terms into splices, so that every byte outside them stays. */
import { createHash } from 'node:crypto';
import { Lines, type Position } from '../../base/lines';
import { EditRefused, type RangesEdit, type Splice } from './request';
import { BOM_BYTES, type Source } from './source';

/** The same for the same text, on disk or in a buffer. */
export const textStamp = (lines: Lines): string =>
  createHash('sha256')
    .update(lines.text(lines.lineStart(0), lines.bytes.length))
    .digest('hex');

export function spliceRanges(source: Source, { edits, stamp }: RangesEdit): Splice[] {
  const lines = new Lines(source.bytes, source.style.encoding);
  if (stamp === undefined ? source.bytes.length > 0 : stamp !== textStamp(lines))
    throw new EditRefused('It has changed meanwhile, or has staged edits. Nothing was written.', 'conflict');
  const splices = edits.map(({ range, text }): Splice => {
    const start = offsetOf(lines, range.start);
    const marked = start === 0 && text.startsWith('\uFEFF');
    const splice = source.splice(start, offsetOf(lines, range.end), text.slice(Number(marked)));
    return marked ? { ...splice, bytes: BOM_BYTES + splice.bytes } : splice;
  });
  return splices.sort((a, b) => a.start - b.start);
}

/** Searches rather than encodes the line's beginning, which may hold bytes that do not survive decoding. */
function offsetOf(lines: Lines, { line, character }: Position): number {
  const start = lines.lineStart(line);
  let low = start;
  for (let high = lines.lineEnd(line); low < high;) {
    const middle = (low + high + 1) >> 1;
    if (lines.width(start, middle) <= character) low = middle;
    else high = middle - 1;
  }
  return low;
}
