/** Changes as text: for hashes, previews and the editor. Bytes on disk never pass through here. */
import { isAscii, isUtf8 } from 'node:buffer';
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import iconv from 'iconv-lite';
import type { Splice } from '../../lsp/contract';
import { spliced } from '../../lsp/contract/splices';
import type { BufferEdit } from '../host';
import { type Change, sha256, type TextEncoding } from './change';

const CONTEXT_LINES = 3;
/** Past this many changed lines, finding the shortest diff costs more than it tells. */
const MAX_EDIT_LENGTH = 1000;
/** Around the splices of an edit. A diff may place a change further down, where lines repeat. */
const MARGIN_LINES = 100;
const LINE_FEED = 0x0a;

type Surrounding = { start: number; end: number; splices: Splice[] };
type Form = Pick<Change, 'place' | 'encoding'>;

const encodingOf = ({ place, encoding = 'utf8' }: Form): TextEncoding => (place === 'buffer' ? 'utf8' : encoding);
export const hasBom = (bytes: Buffer): boolean => bytes.toString('hex', 0, 3) === 'efbbbf';

/** Without a byte order mark. */
export function textOf(form: Form, bytes: Buffer | null): string {
  return bytes ? iconv.decode(bytes, encodingOf(form)) : '';
}

export const textLength = (form: Form, bytes: Buffer): number => (isAscii(bytes) ? bytes : textOf(form, bytes)).length;

/** Of {@link textOf} as UTF-8, which most files are already. */
export function textHash(form: Form, bytes: Buffer): string {
  if (!(encodingOf(form) === 'utf8' ? isUtf8(bytes) : isAscii(bytes))) return sha256(textOf(form, bytes));
  return sha256(hasBom(bytes) ? bytes.subarray(3) : bytes);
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

/** The runs of whole lines that surround the splices, each with its own splices counted from its start. */
function surroundings(bytes: Buffer, splices: readonly Splice[]): Surrounding[] {
  const found: Surrounding[] = [];
  for (const splice of splices) {
    let { start, end } = splice;
    for (let i = 0; i < MARGIN_LINES; i++) {
      start = start < 2 ? 0 : bytes.lastIndexOf(LINE_FEED, start - 2) + 1;
      end = bytes.indexOf(LINE_FEED, end) + 1 || bytes.length;
    }
    if (start > (found.at(-1)?.end ?? -1)) found.push({ start, end, splices: [] });
    const last = found[found.length - 1];
    last.end = end;
    last.splices.push({ ...splice, start: splice.start - last.start, end: splice.end - last.start });
  }
  return found;
}

/** Only the lines around the splices are decoded and compared. */
export function diffOf(
  path: string,
  form: Form,
  bytes: Buffer,
  splices: readonly Splice[],
): { added: number; removed: number; unified: string } {
  const hunks: StructuredPatchHunk[] = [];
  let [at, linesAbove, linesGained] = [0, 0, 0];
  for (const { start, end, splices: own } of surroundings(bytes, splices)) {
    for (; at < start; at = bytes.indexOf(LINE_FEED, at) + 1) linesAbove++;
    const part = bytes.subarray(start, end);
    for (const hunk of hunksOf(textOf(form, part), textOf(form, spliced(part, own)), CONTEXT_LINES)) {
      const oldStart = hunk.oldStart + linesAbove;
      hunks.push({ ...hunk, oldStart, newStart: oldStart + linesGained });
      linesGained += hunk.newLines - hunk.oldLines;
    }
  }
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
