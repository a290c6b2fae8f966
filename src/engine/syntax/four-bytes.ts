const ONES = 0x01010101;

/** Whether one of four bytes is `a` or `b`: subtracting 1 borrows only from a byte that the XOR made zero. */
export function holdsEither(four: number, a: number, b: number): boolean {
  const first = four ^ (a * ONES);
  const second = four ^ (b * ONES);
  return ((((first - ONES) & ~first) | ((second - ONES) & ~second)) & 0x80808080) !== 0;
}
