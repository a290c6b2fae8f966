import { decode, encode, type Encoding } from './encoding';

/** An interned word. Equal bytes give the same number, so comparing and indexing never touch text. */
export type Name = number;
/** The empty word, which also stands for "none". */
export const NO_NAME: Name = 0;

/** As an enum, since the bundler then writes the numbers into the loops that use them. */
export const enum Hash {
  Seed = 0x811c9dc5 | 0,
  Prime = 0x01000193,
  /** 2^32 divided by the golden ratio, which spreads neighbouring numbers evenly. */
  Spread = 0x9e3779b1 | 0,
}

/**
 * A word is known by its hash alone, in two halves: the first finds its place in the table and gives 8 more bits, and
 * the second is kept whole. That is nearly 60 bits, so two words collide in one of a few million large mods.
 */
export function firstHalf(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, Hash.Prime);
}

export function secondHalf(hash: number, byte: number): number {
  return Math.imul(((hash << 5) | (hash >>> 27)) ^ byte, Hash.Spread);
}

const enum Slot {
  Second,
  /** With 8 bits of the first half above it. */
  Name,
  Width,
}
const NAME_MASK = (1 << 24) - 1;

/** Anything longer is prose or a fragment of script, which nothing compares. */
const MAX_FOLDED_LENGTH = 300;
const MAX_REMEMBERED_LENGTH = 24;
const USUAL_LENGTH = 40;

export interface NamesSnapshot {
  count: number;
  pool: Uint8Array;
  ends: Int32Array;
  folded: Int32Array;
  slots: Int32Array;
}

/** A copy of `array` with room for index `needed`. */
export function grown<T extends Int32Array | Uint16Array | Uint8Array>(array: T, needed: number): T {
  const larger = new (array.constructor as new (length: number) => T)(Math.max(array.length * 2, needed + 1));
  larger.set(array);
  return larger;
}

/** The words of one project. Every spelling has a number, and {@link fold} leads to its lower-case twin. */
export class Names {
  count = 1;
  /** Every word's bytes, end to end: word `n` is `pool[start(n)..end(n)]`. Replaced when it grows. */
  pool: Buffer = Buffer.allocUnsafeSlow(1 << 16);
  /** `ends[n + 1]` is where word `n` ends. */
  private ends: Int32Array = new Int32Array(1 << 12);
  private folded: Int32Array = new Int32Array(1 << 12);
  /** Open addressing, laid out as {@link Slot}. */
  private slots: Int32Array = new Int32Array(1 << 14);
  private scratch: Buffer = Buffer.allocUnsafeSlow(1 << 10);
  private readonly byText = new Map<string, Name>();

  constructor(
    readonly encoding: Encoding,
    snapshot?: NamesSnapshot,
  ) {
    if (!snapshot) return;
    ({ count: this.count, ends: this.ends, folded: this.folded, slots: this.slots } = snapshot);
    this.pool = Buffer.from(snapshot.pool.buffer, snapshot.pool.byteOffset, snapshot.pool.length);
  }

  /** The name of these bytes, as spelt. */
  intern(bytes: Buffer, start: number, end: number): Name {
    let first: number = Hash.Seed;
    let second: number = Hash.Seed;
    for (let i = start; i < end; i++) {
      first = firstHalf(first, bytes[i]);
      second = secondHalf(second, bytes[i]);
    }
    return start === end ? NO_NAME : this.internHashed(bytes, start, end, first, second);
  }

  /** For a lexer, which hashes while it looks for the end of a word. */
  internHashed(bytes: Buffer, start: number, end: number, first: number, second: number): Name {
    const { slots } = this;
    const mask = slots.length - Slot.Width;
    const mark = first << 24;
    for (let slot = (first >>> 7) & mask; ; slot = (slot + Slot.Width) & mask) {
      const entry = slots[slot + Slot.Name];
      if (entry === 0) {
        slots[slot + Slot.Second] = second;
        slots[slot + Slot.Name] = mark | this.count;
        return this.add(bytes, start, end);
      }
      if (slots[slot + Slot.Second] === second && (entry & ~NAME_MASK) === mark) return entry & NAME_MASK;
    }
  }

  /** Makes room for this many names at once, which is cheaper than growing step by step. */
  reserve(count: number): void {
    const { slots: old, pool, ends } = this;
    const length = 2 ** Math.ceil(Math.log2(count * Slot.Width * 1.5));
    if (length <= old.length) return;
    const slots = new Int32Array(length);
    const mask = length - Slot.Width;
    for (let i = 0; i < old.length; i += Slot.Width) {
      const name = old[i + Slot.Name] & NAME_MASK;
      if (name === NO_NAME) continue;
      let first: number = Hash.Seed;
      for (let at = ends[name]; at < ends[name + 1]; at++) first = firstHalf(first, pool[at]);
      let slot = (first >>> 7) & mask;
      while (slots[slot + Slot.Name] !== 0) slot = (slot + Slot.Width) & mask;
      slots[slot + Slot.Second] = old[i + Slot.Second];
      slots[slot + Slot.Name] = old[i + Slot.Name];
    }
    this.slots = slots;
    if (pool.length >= count * USUAL_LENGTH) return;
    this.pool = Buffer.allocUnsafeSlow(count * USUAL_LENGTH);
    pool.copy(this.pool, 0, 0, ends[this.count]);
  }

  /** The name of this text, as spelt. */
  spelling(text: string): Name {
    return this.internAscii(text) ?? this.internAll(encode(text, this.encoding));
  }

  /** The case-folded name of this text. Short ones are remembered, since checks ask for the same few again and again. */
  id(text: string): Name {
    if (text.length > MAX_REMEMBERED_LENGTH) return this.fold(this.spelling(text));
    let name = this.byText.get(text);
    if (name === undefined) this.byText.set(text, (name = this.fold(this.spelling(text))));
    return name;
  }

  fold(name: Name): Name {
    return this.folded[name];
  }

  text(name: Name): string {
    const { pool } = this;
    const start = this.ends[name];
    const end = this.ends[name + 1];
    for (let i = start; i < end; i++) if (pool[i] > 0x7f) return decode(pool.subarray(start, end), this.encoding);
    return pool.toString('latin1', start, end);
  }

  start(name: Name): number {
    return this.ends[name];
  }

  end(name: Name): number {
    return this.ends[name + 1];
  }

  /** In bytes. */
  length(name: Name): number {
    return this.ends[name + 1] - this.ends[name];
  }

  byteAt(name: Name, index: number): number {
    return index >= 0 && index < this.length(name) ? this.pool[this.ends[name] + index] : 0;
  }

  indexOf(name: Name, byte: number, from: number = 0): number {
    const start = this.ends[name];
    for (let i = start + from, end = this.ends[name + 1]; i < end; i++) if (this.pool[i] === byte) return i - start;
    return -1;
  }

  startsWith(name: Name, prefix: Name): boolean {
    return this.holdsAt(name, prefix, 0);
  }

  endsWith(name: Name, suffix: Name): boolean {
    return this.holdsAt(name, suffix, this.length(name) - this.length(suffix));
  }

  holdsAt(name: Name, part: Name, index: number): boolean {
    const length = this.length(part);
    if (index < 0 || index + length > this.length(name)) return false;
    const from = this.ends[name] + index;
    const partFrom = this.ends[part];
    for (let i = 0; i < length; i++) if (this.pool[from + i] !== this.pool[partFrom + i]) return false;
    return true;
  }

  slice(name: Name, from: number, to: number = this.length(name)): Name {
    return this.intern(this.pool, this.ends[name] + from, this.ends[name] + to);
  }

  join(first: Name, second: Name, third: Name = NO_NAME): Name {
    if (first === NO_NAME && third === NO_NAME) return second;
    const length = this.copy(third, this.copy(second, this.copy(first, 0)));
    return this.intern(this.scratch, 0, length);
  }

  joinAll(parts: Int32Array, from: number, to: number): Name {
    let length = 0;
    for (let i = from; i < to; i++) length = this.copy(parts[i], length);
    return this.intern(this.scratch, 0, length);
  }

  snapshot(): NamesSnapshot {
    const { count, slots } = this;
    const pool = this.pool.subarray(0, this.ends[count]);
    return { count, pool, ends: this.ends.subarray(0, count + 1), folded: this.folded.subarray(0, count), slots };
  }

  private copy(name: Name, at: number): number {
    const end = this.ends[name + 1];
    if (at + this.length(name) > this.scratch.length)
      this.scratch = Buffer.concat([this.scratch], 2 * (at + this.length(name)));
    for (let i = this.ends[name]; i < end; i++) this.scratch[at++] = this.pool[i];
    return at;
  }

  private internAll(bytes: Buffer): Name {
    return this.intern(bytes, 0, bytes.length);
  }

  private internAscii(text: string): Name | undefined {
    if (text.length > this.scratch.length) return undefined;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code > 0x7f) return undefined;
      this.scratch[i] = code;
    }
    return this.intern(this.scratch, 0, text.length);
  }

  private add(bytes: Buffer, start: number, end: number): Name {
    const name = this.count++;
    if (name === NAME_MASK) throw new RangeError('The project has too many different words');
    const length = end - start;
    if (name + 1 >= this.ends.length) this.ends = grown(this.ends, name + 1);
    if (name >= this.folded.length) this.folded = grown(this.folded, name);
    const from = this.ends[name];
    // Twice the length, since the lower-case twin is built in the space after the word.
    if (from + 2 * length > this.pool.length) {
      const larger = Buffer.allocUnsafeSlow(2 * (from + 2 * length));
      this.pool.copy(larger, 0, 0, from);
      this.pool = larger;
    }
    const { pool } = this;
    let hasCapitals = false;
    for (let i = 0; i < length; i++) {
      const byte = (pool[from + i] = bytes[start + i]);
      if (byte >= 0x41 && byte <= 0x5a) hasCapitals = true;
    }
    this.ends[name + 1] = from + length;

    if (this.count * Slot.Width * 1.5 > this.slots.length) this.reserve(this.count * 2);
    const twin = hasCapitals && length <= MAX_FOLDED_LENGTH ? this.lowerCase(from, length) : name;
    this.folded[name] = twin;
    return name;
  }

  private lowerCase(from: number, length: number): Name {
    const { pool } = this;
    for (let i = from; i < from + length; i++) {
      const byte = pool[i];
      pool[i + length] = byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte;
    }
    return this.intern(pool, from + length, from + 2 * length);
  }
}
