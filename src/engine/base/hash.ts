/** Multipliers that spread neighbouring numbers evenly. As an enum, the bundler writes them into the loops. */
export const enum Spread {
  Golden = 0x9e3779b1 | 0,
  Other = 0x85ebca6b | 0,
}

/**
 * A word is known by its hash alone, in two halves: the first finds its place in the table and gives 8 more bits, and
 * the second is kept whole. That is nearly 60 bits, so two words collide in one of a few million large mods.
 */
export function firstHalf(first: number, four: number): number {
  return Math.imul((first << 13) ^ (first >>> 19) ^ four, Spread.Golden);
}

export function secondHalf(second: number, first: number, four: number): number {
  return Math.imul(((second ^ (second >>> 15)) + four) ^ (first >>> 16), Spread.Other);
}

/** What is hashed last: the bytes that follow a word's last whole four, and its length. */
export function lastFour(rest: number, length: number): number {
  return rest | (length << 24);
}

/** Ends the first half. */
export function stirred(first: number): number {
  const product = Math.imul(first ^ (first >>> 15), Spread.Other);
  return product ^ (product >>> 16);
}

/** One step of a hash over numbers. */
export function mix(hash: number, part: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ part, Spread.Golden);
}
