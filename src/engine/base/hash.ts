/** Multipliers that spread neighbouring numbers evenly. As an enum, the bundler writes them into the loops. */
export const enum Spread {
  Golden = 0x9e3779b1 | 0,
  Other = 0x85ebca6b | 0,
}

/** One step of a word's hash, which takes four bytes at a time. */
export function hashFour(hash: number, four: number): number {
  return Math.imul((hash << 13) ^ (hash >>> 19) ^ four, Spread.Golden);
}

/** What is hashed last: the bytes that follow a word's last whole four, and its length. */
export function lastFour(rest: number, length: number): number {
  return rest | (length << 24);
}

/** Ends a word's hash. */
export function stirred(hash: number): number {
  const product = Math.imul(hash ^ (hash >>> 15), Spread.Other);
  return product ^ (product >>> 16);
}

/** One step of a hash over numbers. */
export function mix(hash: number, part: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ part, Spread.Golden);
}
