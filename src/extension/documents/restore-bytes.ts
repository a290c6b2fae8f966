import { isUtf8 } from 'node:buffer';
import { diffArrays } from 'diff';
import iconv from 'iconv-lite';
import { UNDEFINED_BYTES } from './encoding';

/** Bytes are held here as strings, one character each. A run is a stretch of bytes, or of text, beyond ASCII. */
const RUNS = /[\x80-\uffff]+/g;
const BOM = /^\xef\xbb\xbf/;
const hasRun = (text: string): boolean => text.search(RUNS) >= 0;
const toBuffer = (bytes: string): Buffer => Buffer.from(bytes, 'latin1');
const toUtf8 = (text: string): string => Buffer.from(text).toString('latin1');

/** The two ways in which the editor misreads bytes. */
const READINGS = [
  (bytes: string) => toBuffer(bytes).toString(),
  (bytes: string) => iconv.decode(toBuffer(bytes), 'windows-1252').replace(UNDEFINED_BYTES, '\uFFFD'),
];

/** The runs, with the words of their lines, which tell one run from another. */
function tokensOf(text: string): string[] {
  const lines = text.split(/[\r\n]/).filter(hasRun);
  return lines.flatMap((line) => line.match(/[\x80-\uffff]+|\w+/g) ?? []);
}

/** The editor wrote `text`, an edit of `before`, as `saved`. Puts back the bytes that it had read as U+FFFD. */
export function restoreBytes(before: Buffer, text: string, saved: Buffer): Buffer {
  const written = saved.toString('latin1').replace(BOM, '');
  const asUtf8 = written === toUtf8(text);
  // Any other encoding is one that the user chose.
  if (!asUtf8 && written.length !== text.length) return saved;

  const origins = originsOf(tokensOf(before.toString('latin1').replace(BOM, '')), tokensOf(text));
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

/** For each run among `tokens`, the bytes among `originals` that it was read from, unless it is new. */
function originsOf(originals: string[], tokens: string[]): (string | undefined)[] {
  const present = new Set(tokens);
  const found = (reading: string[]): number => reading.filter((token) => present.has(token)).length;
  const [misread] = READINGS.map((read) => originals.map((token) => (hasRun(token) ? read(token) : token))).sort(
    (a, b) => found(b) - found(a),
  );

  // A run that was moved or copied is known by its neighbours.
  const byNeighbours = new Map(
    originals.flatMap((token, at) => (hasRun(token) ? withNeighbours(misread, at).map((key) => [key, token]) : [])),
  );
  const moved = (at: number): string | undefined =>
    withNeighbours(tokens, at)
      .map((key) => byNeighbours.get(key))
      .find(Boolean);

  const origins: (string | undefined)[] = [];
  let read = 0;
  for (const { added, removed, count } of diffArrays(misread, tokens)) {
    for (let i = 0; i < count; i++) {
      if (removed) read++;
      else origins.push(added ? moved(origins.length) : originals[read++]);
    }
  }
  return origins.filter((_, at) => hasRun(tokens[at]));
}

function withNeighbours(tokens: string[], at: number): string[] {
  const [left, token, right] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  return [`${left} ${token} ${right}`, `${left} ${token} `, ` ${token} ${right}`];
}
