import { isLineEnd } from './lexer';

/** Whole lines: the bytes from `start` to `oldEnd` became those from `start` to `newEnd`, and nothing else changed. */
export interface ChangedLines {
  start: number;
  oldEnd: number;
  newEnd: number;
}

export function changedLines(before: Buffer, after: Buffer): ChangedLines {
  const shorter = Math.min(before.length, after.length);
  let start = longestRun(shorter, (from, to) => before.compare(after, from, to, from, to) === 0);
  let tail = longestRun(
    shorter - start,
    (from, to) =>
      before.compare(after, after.length - to, after.length - from, before.length - to, before.length - from) === 0,
  );
  while (start > 0 && !isLineEnd(after[start - 1])) start--;
  while (tail > 0 && !isLineEnd(after[after.length - tail])) tail--;
  return { start, oldEnd: before.length - tail, newEnd: after.length - tail };
}

/** By halving, so that the comparing is done natively. */
function longestRun(limit: number, isSame: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 1 << 16; step > 0; step >>= 1) {
    while (length + step <= limit && isSame(length, length + step)) length += step;
  }
  return length;
}
