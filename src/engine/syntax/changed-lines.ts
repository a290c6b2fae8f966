import { isLineEnd } from './lexer';

/** Whole lines: the bytes from `start` to `oldEnd` became those from `start` to `newEnd`, and nothing else changed. */
export interface ChangedLines {
  start: number;
  oldEnd: number;
  newEnd: number;
}

/** Reading this much again costs about as much as one more run. */
const WORTH_SPLITTING = 64 * 1024;
const MOST_RUNS = 16;
const ANCHOR_BYTES = 256;

/** The runs of lines that differ, from the top. Each one's offsets count with those before it made. */
export function changedRuns(before: Buffer, after: Buffer): ChangedLines[] {
  const runs: ChangedLines[] = [];
  const find = (old: Buffer, now: Buffer, offset: number): void => {
    const { start, oldEnd, newEnd } = changedLines(old, now);
    // Splitting at any line end of each is right. One that both texts share from there on saves work.
    const isLong = oldEnd - start > WORTH_SPLITTING && runs.length <= MOST_RUNS;
    const from = isLong ? old.subarray(0, oldEnd).indexOf('\n', (start + oldEnd) >> 1) : -1;
    const to = from < 0 ? -1 : now.subarray(0, newEnd).indexOf(old.subarray(from, from + ANCHOR_BYTES), start);
    if (to < 0) return void runs.push({ start: offset + start, oldEnd: offset + oldEnd, newEnd: offset + newEnd });
    const halves = [
      [old.subarray(start, from), now.subarray(start, to), start],
      [old.subarray(from, oldEnd), now.subarray(to, newEnd), to],
    ] as const;
    for (const [oldHalf, newHalf, at] of halves) if (!oldHalf.equals(newHalf)) find(oldHalf, newHalf, offset + at);
  };
  find(before, after, 0);
  return runs.length > MOST_RUNS ? [changedLines(before, after)] : runs;
}

function changedLines(before: Buffer, after: Buffer): ChangedLines {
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
