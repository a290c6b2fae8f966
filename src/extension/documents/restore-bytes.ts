import { isUtf8 } from 'node:buffer';
import { diffArrays } from 'diff';
import iconv from 'iconv-lite';
import { UNDEFINED_BYTES } from './encoding';

// Bytes are held here as strings, one character each. A run is a stretch of bytes, or of text, beyond ASCII.
const RUNS = /[\x80-\uffff]+/g;
const BOM = /^\xef\xbb\xbf/;
const hasRun = (text: string): boolean => text.search(RUNS) >= 0;
const toBuffer = (bytes: string): Buffer => Buffer.from(bytes, 'latin1');
const toUtf8 = (text: string): string => Buffer.from(text).toString('latin1');

type Reading = (bytes: string) => string;

/** The two ways in which the editor misreads bytes. */
const READINGS: Reading[] = [
  (bytes) => toBuffer(bytes).toString(),
  (bytes) => iconv.decode(toBuffer(bytes), 'windows-1252').replace(UNDEFINED_BYTES, '\uFFFD'),
];

const linesWithRuns = (text: string): string[] => text.split(/[\r\n]/).filter(hasRun);
/** The runs, and the words between them, which tell one run from another. */
const tokensOf = (line: string): string[] => line.match(/[\x80-\uffff]+|\w+/g) ?? [];

/** The editor wrote `text`, an edit of `before`, as `saved`. Puts back the bytes that it had read as U+FFFD. */
export function restoreBytes(before: Buffer, text: string, saved: Buffer): Buffer {
  const written = saved.toString('latin1').replace(BOM, '');
  const asUtf8 = written === toUtf8(text);
  // Any other encoding is one that the user chose.
  if (!asUtf8 && written.length !== text.length) return saved;

  const origins = originsOf(linesWithRuns(before.toString('latin1').replace(BOM, '')), linesWithRuns(text));
  const eightBit = !isUtf8(before);
  const typed = (run: string, offset: number): string => {
    if (!asUtf8) return written.slice(offset, offset + run.length);
    const bytes = iconv.encode(run, 'windows-1252') as Buffer;
    return eightBit && iconv.decode(bytes, 'windows-1252') === run ? bytes.toString('latin1') : toUtf8(run);
  };
  let index = 0;
  const restored = text.replace(RUNS, (run, offset: number) => origins[index++] ?? typed(run, offset));
  return Buffer.concat([saved.subarray(0, saved.length - written.length), toBuffer(restored)]);
}

/** For each run in `lines`, the bytes in `originals` that it was read from, unless it is new. */
function originsOf(originals: string[], lines: string[]): (string | undefined)[] {
  const present = new Set(lines.flatMap(tokensOf).filter(hasRun));
  const allTokens = originals.flatMap(tokensOf);
  const runs = [...new Set(allTokens)].filter(hasRun);
  const found = (reading: Reading): number => new Set(runs.map(reading).filter((run) => present.has(run))).size;
  const [reading] = READINGS.toSorted((a, b) => found(b) - found(a));
  const read = (bytes: string): string => bytes.replace(RUNS, reading);

  // Whole lines are matched first, then the words of those that were edited, then a copied run by its neighbours.
  const kept = align(originals.map(read), lines);
  const keptLines = new Set(kept);
  const removed = originals.filter((_, at) => !keptLines.has(at)).flatMap(tokensOf);
  const added = lines.filter((_, at) => kept[at] === undefined).flatMap(tokensOf);
  const misread = allTokens.map(read);
  const byNeighbours = new Map(
    allTokens.flatMap((token, at) => (hasRun(token) ? withNeighbours(misread, at).map((key) => [key, token]) : [])),
  );
  const copied = (at: number): string | undefined =>
    withNeighbours(added, at)
      .map((key) => byNeighbours.get(key))
      .find(Boolean);
  const edited = align(removed.map(read), added)
    .map((from, at) => (from === undefined ? copied(at) : removed[from]))
    .filter((_, at) => hasRun(added[at]))
    .values();

  return kept.flatMap((from, at) =>
    from === undefined ? lines[at].match(RUNS)!.map(() => edited.next().value) : originals[from].match(RUNS)!,
  );
}

/** For each item of `after`, its index in `before`, unless it was added. */
function align(before: string[], after: string[]): (number | undefined)[] {
  let at = 0;
  return diffArrays(before, after).flatMap(({ added, removed, value }) => {
    const indexes = value.map(() => (added ? undefined : at++));
    return removed ? [] : indexes;
  });
}

function withNeighbours(tokens: string[], at: number): string[] {
  const [left, token, right] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  return [`${left} ${token} ${right}`, `${left} ${token} `, ` ${token} ${right}`];
}
