import { isUtf8 } from 'node:buffer';
import { diffArrays } from 'diff';
import { UNDEFINED_BYTES } from './encoding';

/** Text here holds one character per byte. */
const HIGH_BYTES = /[\x80-\xff]+/g;
const isHigh = (token: string): boolean => /[\x80-\xff]/.test(token);

/** The runs of high bytes, with the words of their lines, which tell one run from another. */
function tokensOf(bytes: Buffer): string[] {
  const lines = bytes.toString('latin1').split(/[\r\n]/);
  return lines.filter(isHigh).flatMap((line) => line.match(/[\x80-\xff]+|\w+/g) ?? []);
}

/** Puts back the bytes of `before` that the editor could not decode, and so wrote into `saved` as U+FFFD. */
export function restoreBytes(before: Buffer, saved: Buffer): Buffer {
  const asUtf8 = saved.includes('\uFFFD');
  if (!asUtf8 && saved.includes(0)) return saved; // UTF-16, whose bytes are no letters.
  const asSaved = (token: string): string =>
    asUtf8
      ? Buffer.from(Buffer.from(token, 'latin1').toString()).toString('latin1')
      : token.replace(UNDEFINED_BYTES, '\x9d');
  const originals = tokensOf(before);
  const damaged = originals.map(asSaved);
  const tokens = tokensOf(saved);
  const surroundings = (list: string[], at: number): string[] => [
    `${list[at - 1]} ${list[at]} ${list[at + 1]}`,
    `${list[at - 1]} ${list[at]} `,
    ` ${list[at]} ${list[at + 1]}`,
  ];
  const bySurroundings = new Map(
    originals.flatMap((token, at) => (isHigh(token) ? surroundings(damaged, at).map((key) => [key, token]) : [])),
  );
  /** A run that the diff cannot place was moved or copied here, or typed. */
  const unplaced = (at: number): string =>
    surroundings(tokens, at)
      .map((key) => bySurroundings.get(key))
      .find(Boolean) ?? (asUtf8 && !isUtf8(before) ? asEightBit(tokens[at]) : tokens[at]);

  const restored: string[] = [];
  let read = 0;
  for (const { added, removed, count } of diffArrays(damaged, tokens)) {
    for (let i = 0; i < count; i++) {
      if (removed) read++;
      else
        restored.push(added ? (isHigh(tokens[restored.length]) ? unplaced(restored.length) : '') : originals[read++]);
    }
  }
  const runs = restored.filter(isHigh).values();
  return Buffer.from(
    saved.toString('latin1').replace(HIGH_BYTES, () => runs.next().value!),
    'latin1',
  );
}

/** Typed letters join the file's own encoding where it has them. */
function asEightBit(run: string): string {
  const typed = Buffer.from(run, 'latin1').toString();
  return /^[\xa0-\xff]+$/.test(typed) ? typed : run;
}
