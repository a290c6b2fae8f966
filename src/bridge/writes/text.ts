/** Changes as text: for hashes, previews and the editor. Bytes on disk never pass through here. */
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import iconv from 'iconv-lite';
import type { BufferEdit } from '../host';
import type { Change, TextEncoding } from './change';

const CONTEXT_LINES = 3;
/** Past this many changed lines, finding the shortest diff costs more than it tells. */
const MAX_EDIT_LENGTH = 1000;

/** Without a byte order mark. */
export function textOf({ place, encoding }: Pick<Change, 'place' | 'encoding'>, bytes: Buffer | null): string {
  return bytes ? iconv.decode(bytes, place === 'buffer' ? 'utf8' : (encoding ?? 'utf8')) : '';
}

/** The part of two texts that differs, widened to whole lines and some context. */
function changedPart(before: string, after: string): { line: number; start: number; tail: number } {
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  while (start < shortest && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  let tail = 0;
  while (
    start + tail < shortest &&
    before.charCodeAt(before.length - 1 - tail) === after.charCodeAt(after.length - 1 - tail)
  )
    tail++;

  for (let i = 0; i <= CONTEXT_LINES; i++) {
    start = start < 2 ? 0 : before.lastIndexOf('\n', start - 2) + 1;
    const next = before.indexOf('\n', before.length - tail);
    tail = next < 0 ? 0 : before.length - next - 1;
  }
  let line = 0;
  for (let at = before.indexOf('\n'); at >= 0 && at < start; at = before.indexOf('\n', at + 1)) line++;
  return { line, start, tail };
}

function hunksOf(before: string, after: string, context: number): StructuredPatchHunk[] {
  const { line, start, tail } = changedPart(before, after);
  const [old, now] = [before, after].map((text) => text.slice(start, text.length - tail));
  const patch = structuredPatch('', '', old, now, '', '', { context, maxEditLength: MAX_EDIT_LENGTH });
  return (patch?.hunks ?? [wholeHunk(old, now)]).map((hunk) => ({
    ...hunk,
    oldStart: hunk.oldStart + line,
    newStart: hunk.newStart + line,
  }));
}

function wholeHunk(before: string, after: string): StructuredPatchHunk {
  const marked = (text: string, mark: string): string[] =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).flatMap((line) =>
      line.endsWith('\n') ? [mark + line.slice(0, -1)] : [mark + line, '\\ No newline at end of file'],
    );
  const lines = [...marked(before, '-'), ...marked(after, '+')];
  return { oldStart: 1, newStart: 1, oldLines: countLines(lines, '-'), newLines: countLines(lines, '+'), lines };
}

const countLines = (lines: string[], mark: string): number => lines.filter((line) => line[0] === mark).length;

export function diffOf(
  path: string,
  before: string,
  after: string,
): { added: number; removed: number; unified: string } {
  const hunks = hunksOf(before, after, CONTEXT_LINES);
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const names = { oldFileName: `a/${path}`, newFileName: `b/${path}`, oldHeader: undefined, newHeader: undefined };
  return {
    added: countLines(lines, '+'),
    removed: countLines(lines, '-'),
    unified: hunks.length > 0 ? formatPatch({ ...names, hunks }, FILE_HEADERS_ONLY) : '',
  };
}

/** Only the changed lines, so that the person's cursor, folds and selections elsewhere stay put. */
export function bufferEdits(before: string, after: string): BufferEdit[] {
  const lines = after.split(/(?<=\n)/);
  const oldLines = before.split('\n');
  const end = { line: oldLines.length - 1, character: oldLines[oldLines.length - 1].length };
  const startOf = (line: number): BufferEdit['range']['start'] => (line > end.line ? end : { line, character: 0 });
  return hunksOf(before, after, 0).map((hunk) => ({
    range: { start: startOf(hunk.oldStart - 1), end: startOf(hunk.oldStart - 1 + hunk.oldLines) },
    text: lines.slice(hunk.newStart - 1, hunk.newStart - 1 + hunk.newLines).join(''),
  }));
}

/** The bytes that saving a buffer's text would give, or undefined when the encoding cannot hold it. */
export function savedBytes(text: string, encoding: TextEncoding, addBOM: boolean): Buffer | undefined {
  const bytes = iconv.encode(text, encoding, { addBOM }) as Buffer;
  return iconv.decode(bytes, encoding) === text ? bytes : undefined;
}
