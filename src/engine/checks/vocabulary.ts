import { distance } from 'fastest-levenshtein';
import type { Name, Names } from '../syntax/names';

export interface Near {
  text: string;
  distance: number;
}

export type Acceptance = (word: string, near: Near) => boolean;

/** Words among which to find the nearest. Length and letters rule out nearly all before any text is compared. */
export class Vocabulary {
  /** By length: pairs of a name and the letters that it has an odd number of. One edit changes at most two of those. */
  private readonly byLength: number[][] = [];

  constructor(
    private readonly names: Names,
    words: Iterable<Name>,
  ) {
    for (const word of words) (this.byLength[names.length(word)] ??= []).push(word, this.letters(word));
  }

  /** The nearest word within so many edits of a folded name. Ties go to the first in the alphabet. */
  nearest(word: Name, edits: number, accepts?: Acceptance): Near | undefined {
    const { names } = this;
    const text = names.text(word);
    const letters = this.letters(word);
    let best: Near | undefined;
    for (let length = Math.max(1, names.length(word) - edits); length <= names.length(word) + edits; length++) {
      const pairs = this.byLength[length] ?? [];
      for (let i = 0; i < pairs.length; i += 2) {
        if (exceeds(letters ^ pairs[i + 1], 2 * edits)) continue;
        const near = { text: names.text(pairs[i]), distance: distance(text, names.text(names.fold(pairs[i]))) };
        if (near.distance > 0 && near.distance <= edits && accepts?.(text, near) !== false) best = nearer(best, near);
      }
    }
    return best;
  }

  private letters(word: Name): number {
    const { pool } = this.names;
    let letters = 0;
    for (let i = this.names.start(word), end = this.names.end(word); i < end; i++) letters ^= 1 << (pool[i] & 31);
    return letters;
  }
}

/** Whether more than `most` bits are set. */
function exceeds(bits: number, most: number): boolean {
  for (let i = 0; i < most; i++) bits &= bits - 1;
  return bits !== 0;
}

export function nearer(a: Near | undefined, b: Near | undefined): Near | undefined {
  if (!a || !b) return a ?? b;
  return a.distance < b.distance || (a.distance === b.distance && a.text <= b.text) ? a : b;
}
