/** Work on four bytes at a time. For short distances a search of this kind beats `indexOf`, which is a call into C++. */

const enum Every {
  LowBit = 0x01010101,
  HighBit = 0x80808080 | 0,
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Marks the bytes above a space. */
export function nonSpaces(four: number): number {
  return (((four & ~Every.HighBit) + 0x5f5f5f5f) | four) & Every.HighBit;
}

/** How many bits lie below the first of four bytes that has a mark. */
export function firstMarked(marks: number): number {
  return (31 - Math.clz32(marks & (~marks + 1))) & 24;
}

/** Turns the ASCII capitals among four bytes into small letters. */
function lowerCase(four: number): number {
  const low = four & ~Every.HighBit;
  // A sum reaches a byte's high bit from `A` on, and again after `Z`.
  const capitals = (low + 0x3f3f3f3f) & ~(low + 0x25252525) & ~four & Every.HighBit;
  return four | (capitals >>> 2);
}

/** Writes a word at `to`, and its lower-case form right after it. Returns whether the two differ. */
export function copyWithTwin(source: DataView, start: number, length: number, pool: DataView, to: number): boolean {
  let changes = 0;
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    const four = source.getInt32(start + i, true);
    pool.setInt32(to + i, four, true);
    pool.setInt32(to + length + i, lowerCase(four), true);
    changes |= four ^ lowerCase(four);
  }
  for (; i < length; i++) {
    const byte = source.getUint8(start + i);
    pool.setUint8(to + i, byte);
    pool.setUint8(to + length + i, lowerCase(byte));
    changes |= byte ^ lowerCase(byte);
  }
  return changes !== 0;
}

/** The first offset from `from` on that holds `a` or `b`, or else `end`. Both are ASCII. */
export function findEither(view: DataView, a: number, b: number, from: number, end: number): number {
  const allA = Math.imul(a, Every.LowBit);
  const allB = Math.imul(b, Every.LowBit);
  let i = from;
  for (const last = end - 8; i <= last; i += 8) {
    const low = view.getInt32(i, true);
    const high = view.getInt32(i + 4, true);
    // Subtracting 1 borrows only from a byte that the XOR made zero, and from none before the first such byte.
    const inLow = (((low ^ allA) - Every.LowBit) | ((low ^ allB) - Every.LowBit)) & ~low & Every.HighBit;
    const inHigh = (((high ^ allA) - Every.LowBit) | ((high ^ allB) - Every.LowBit)) & ~high & Every.HighBit;
    if ((inLow | inHigh) !== 0) return i + (inLow !== 0 ? firstMarked(inLow) >> 3 : 4 + (firstMarked(inHigh) >> 3));
  }
  while (i < end && view.getUint8(i) !== a && view.getUint8(i) !== b) i++;
  return i;
}

/** Where the line that holds `from` ends. */
export function findLineEnd(view: DataView, from: number, end: number): number {
  return findEither(view, 0x0a, 0x0d, from, end);
}
