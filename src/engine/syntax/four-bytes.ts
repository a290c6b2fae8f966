/** Work on four bytes at a time. For short distances a search of this kind beats `indexOf`, which is a call into C++. */

const enum Every {
  LowBit = 0x01010101,
  HighBit = 0x80808080 | 0,
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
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

/** The first offset from `from` on that holds `a` or `b`, or else `end`. */
export function findEither(view: DataView, a: number, b: number, from: number, end: number): number {
  const allA = Math.imul(a, Every.LowBit);
  const allB = Math.imul(b, Every.LowBit);
  let i = from;
  for (; i + 4 <= end; i += 4) {
    const four = view.getInt32(i, true);
    const first = four ^ allA;
    const second = four ^ allB;
    // Subtracting 1 borrows only from a byte that the XOR made zero, and from none before the first such byte.
    const hits = (((first - Every.LowBit) & ~first) | ((second - Every.LowBit) & ~second)) & Every.HighBit;
    if (hits !== 0) return i + ((31 - Math.clz32(hits & (~hits + 1))) >> 3);
  }
  while (i < end && view.getUint8(i) !== a && view.getUint8(i) !== b) i++;
  return i;
}

/** Where the line that holds `from` ends. */
export function findLineEnd(view: DataView, from: number, end: number): number {
  return findEither(view, 0x0a, 0x0d, from, end);
}
