import { distance } from 'fastest-levenshtein';
import type { Name, Names } from './names';

export interface Near {
  text: string;
  distance: number;
}

export type Acceptance = (word: string, near: Near) => boolean;

const anyWord: Acceptance = () => true;

/** Words among which to find the nearest. Length and letters rule out nearly all before any text is compared. */
export class Vocabulary {
  /** By length: the names. */
  private readonly byLength: Name[][] = [];
  /** For each of those, once asked for: its {@link lettersOf}. */
  private readonly lettersByLength: Int32Array[] = [];

  private readonly answers = new Map<Acceptance, Map<number, Near | undefined>>();

  constructor(
    private readonly names: Names,
    words: Iterable<Name>,
  ) {
    for (const word of words) (this.byLength[names.length(word)] ??= []).push(word);
  }

  /** The nearest word within so many edits of a folded name. Ties go to the first in the alphabet. */
  nearest(word: Name, edits: number, accepts: Acceptance = anyWord): Near | undefined {
    // One fault is often made many times.
    let answers = this.answers.get(accepts);
    if (!answers) this.answers.set(accepts, (answers = new Map()));
    const key = word * 8 + edits;
    if (!answers.has(key)) answers.set(key, this.search(word, edits, accepts));
    return answers.get(key);
  }

  private search(word: Name, edits: number, accepts: Acceptance): Near | undefined {
    const { names } = this;
    let text: string | undefined;
    const letters = lettersOf(names, word);
    let best: Near | undefined;
    for (let length = Math.max(1, names.length(word) - edits); length <= names.length(word) + edits; length++) {
      const words = this.byLength[length];
      if (!words) continue;
      const others = (this.lettersByLength[length] ??= this.lettersOfAll(words));
      for (let i = 0; (i = nextAlike(others, i, letters, 2 * edits)) < others.length; i++) {
        const folded = names.fold(words[i]);
        if (fewestEdits(names, word, folded) > edits) continue;
        const near = {
          text: names.text(words[i]),
          distance: distance((text ??= names.text(word)), names.text(folded)),
        };
        if (near.distance <= edits && near.distance > 0 && accepts(text, near)) best = nearer(best, near);
      }
    }
    return best;
  }

  private lettersOfAll(words: Name[]): Int32Array {
    const all = new Int32Array(words.length);
    for (let i = 0; i < words.length; i++) all[i] = lettersOf(this.names, words[i]);
    return all;
  }
}

function nextAlike(all: Int32Array, from: number, letters: number, most: number): number {
  let i = from;
  while (i < all.length && bitCount(letters ^ all[i]) > most) i++;
  return i;
}

/** A bound, from the letters that only one of two words has in the part where they differ. */
function fewestEdits(names: Names, a: Name, b: Name): number {
  const { pool } = names;
  let startA = names.start(a);
  let startB = names.start(b);
  let endA = names.end(a);
  let endB = names.end(b);
  for (; startA < endA && startB < endB && pool[startA] === pool[startB]; startB++) startA++;
  for (; startA < endA && startB < endB && pool[endA - 1] === pool[endB - 1]; endB--) endA--;
  const inA = asciiLetters(pool, startA, endA);
  const inB = asciiLetters(pool, startB, endB);
  return Math.max(bitCount(inA & ~inB), bitCount(inB & ~inA));
}

function asciiLetters(pool: Buffer, start: number, end: number): number {
  let letters = 0;
  for (let i = start; i < end; i++) letters |= Number(pool[i] < 0x80) << (pool[i] & 31);
  return letters;
}

/** A bit for each letter that a word has an odd number of. One edit changes at most two. */
export function lettersOf(names: Names, word: Name): number {
  const { pool } = names;
  let letters = 0;
  for (let i = names.start(word), end = names.end(word); i < end; i++) letters ^= 1 << (pool[i] & 31);
  return letters;
}

export function bitCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function nearer(a: Near | undefined, b: Near | undefined): Near | undefined {
  if (!a || !b) return a ?? b;
  return a.distance < b.distance || (a.distance === b.distance && a.text <= b.text) ? a : b;
}

/** Names come in families, such as GetSheHe and GetSheHeIs, so two edits count only as a swap, and a number never. */
export function isTypo(word: string, near: Near): boolean {
  const letters = (text: string): string => [...text.toLowerCase().replace(/\d/g, '')].sort().join('');
  const isSwap = letters(word) === letters(near.text);
  return near.distance === 1 ? !isSwap : near.distance === 2 && isSwap && !/\d/.test(word);
}
