import { countBelow } from './collections';
import { decode, encode, type Encoding } from './encoding';
import { copyWithTwin, viewOf } from './four-bytes';
import { lastFour, Spread, stirred, hashFour } from './hash';

/** An interned word. Equal bytes give the same number, so comparing and indexing never touch text. */
export type Name = number;
/** The empty word, which also stands for "none". */
export const NO_NAME: Name = 0;

const enum Slot {
  Hash,
  Name,
  Width,
}
const MAX_NAMES = 2 ** 24 - 1;

/** Anything longer is prose or a fragment of script, which nothing compares. */
const MAX_FOLDED_LENGTH = 300;
const MAX_REMEMBERED_LENGTH = 24;
const RECENT_TEXTS = 1 << 12;
const USUAL_LENGTH = 40;
/** A restored table should have this share to spare, so that the few words of a mod or an edit do not make it copy itself. */
export const SPARE_ROOM = 0.04;
const BYTES_PER_LINE = 32;

export interface AppendedNames {
  pool: Uint8Array;
  ends: Int32Array;
  folded: Int32Array;
  hashes: Int32Array;
}

export interface NamesSnapshot extends Omit<AppendedNames, 'hashes'> {
  count: number;
  slots: Int32Array;
}

/** A copy of `array` with room for index `needed`. */
export function grown<T extends Int32Array | Uint16Array | Uint8Array>(array: T, needed: number): T {
  const larger = new (array.constructor as new (length: number) => T)(Math.max(array.length * 2, needed + 1));
  larger.set(array);
  return larger;
}

function hashOf(view: DataView, start: number, end: number): number {
  let hash: number = Spread.Other;
  let i = start;
  for (; i + 4 <= end; i += 4) hash = hashFour(hash, view.getInt32(i, true));
  let rest = 0;
  for (let at = end - 1; at >= i; at--) rest = (rest << 8) | view.getUint8(at);
  return stirred(hashFour(hash, lastFour(rest, end - start)));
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
  private mask = this.slots.length - Slot.Width;
  private scratch: Buffer = Buffer.allocUnsafeSlow(1 << 10);
  private poolView = viewOf(this.pool);
  private scratchView = viewOf(this.scratch);
  /** The last bytes of someone else's that were read. */
  private source: Buffer = this.scratch;
  private sourceView = this.scratchView;
  private readonly byText = new Map<string, Name>();
  private readonly recentNames = new Int32Array(RECENT_TEXTS);
  private readonly recentTexts = new Array<string>(RECENT_TEXTS).fill('');

  constructor(readonly encoding: Encoding) {}

  /** The name of these bytes, as spelt. */
  intern(bytes: Buffer, start: number, end: number): Name {
    if (bytes !== this.source) {
      this.source = bytes;
      this.sourceView = bytes === this.pool ? this.poolView : viewOf(bytes);
    }
    return this.internFrom(this.sourceView, start, end);
  }

  /** Makes room for this many names at once, which is cheaper than growing step by step. */
  reserve(count: number): void {
    const old = this.slots;
    const length = 2 ** Math.ceil(Math.log2(count * Slot.Width * 1.5));
    if (length <= old.length) return;
    this.slots = new Int32Array(length);
    this.mask = length - Slot.Width;
    for (let i = 0; i < old.length; i += Slot.Width) {
      if (old[i + Slot.Name] !== NO_NAME) this.place(old[i + Slot.Hash], old[i + Slot.Name]);
    }
    this.makeRoom(count, count * USUAL_LENGTH);
  }

  /** Makes room for a text of this size in which every line is a new word. */
  reserveForText(bytes: number): void {
    this.reserve(Math.ceil(bytes / BYTES_PER_LINE));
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

  /** Recent texts are kept. The same string again is also quicker to look up in a map than an equal one. */
  text(name: Name): string {
    const slot = name & (RECENT_TEXTS - 1);
    if (this.recentNames[slot] !== name) this.recentTexts[slot] = this.decode(name);
    this.recentNames[slot] = name;
    return this.recentTexts[slot];
  }

  private decode(name: Name): string {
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

  /** The names from `first` on that start with a prefix. A native search is many times quicker than asking each. */
  allStartingWith(prefix: Name, first: Name): Name[] {
    const ends = this.ends.subarray(0, this.count + 1);
    const pool = this.pool.subarray(0, ends[this.count]);
    const bytes = pool.subarray(ends[prefix], ends[prefix + 1]);
    const found: Name[] = [];
    for (let at = pool.indexOf(bytes, ends[first]); at >= 0; at = pool.indexOf(bytes, at + 1)) {
      const name = countBelow(ends, at + 1) - 1;
      if (ends[name] === at && this.startsWith(name, prefix)) found.push(name);
    }
    return found;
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
    return this.internFrom(this.poolView, this.ends[name] + from, this.ends[name] + to);
  }

  join(first: Name, second: Name, third: Name = NO_NAME): Name {
    if (first === NO_NAME && third === NO_NAME) return second;
    const length = this.copy(third, this.copy(second, this.copy(first, 0)));
    return this.internFrom(this.scratchView, 0, length);
  }

  joinAll(parts: Int32Array, from: number, to: number): Name {
    let length = 0;
    for (let i = from; i < to; i++) length = this.copy(parts[i], length);
    return this.internFrom(this.scratchView, 0, length);
  }

  /** Later words do not change it. */
  snapshot(): NamesSnapshot {
    const { count } = this;
    return {
      count,
      pool: this.pool.subarray(0, this.ends[count]),
      ends: this.ends.subarray(0, count + 1),
      folded: this.folded.subarray(0, count),
      slots: this.slots.slice(),
    };
  }

  /** Takes over the words of a table that began as this one does. False, and no change, for any other. */
  restore({ count, pool, ends, folded, slots }: NamesSnapshot): boolean {
    const isSameStart =
      count >= this.count &&
      this.ends.subarray(0, this.count + 1).every((end, name) => end === ends[name]) &&
      this.pool.subarray(0, this.ends[this.count]).equals(pool.subarray(0, ends[this.count]));
    if (!isSameStart) return false;
    Object.assign(this, { count, ends, folded, slots, mask: slots.length - Slot.Width });
    this.pool = Buffer.from(pool.buffer, pool.byteOffset, pool.length);
    this.poolView = viewOf(this.pool);
    return true;
  }

  /** The words from one name on, for {@link append}. Undefined when a {@link snapshot} would be quicker to restore. */
  since(first: Name): AppendedNames | undefined {
    const { count, ends } = this;
    if (count > first * (1 + SPARE_ROOM) || ends[count] > ends[first] * (1 + SPARE_ROOM)) return undefined;
    const hashes = new Int32Array(count - first).map((_, i) =>
      hashOf(this.poolView, ends[first + i], ends[first + i + 1]),
    );
    const pool = this.pool.subarray(this.ends[first], this.ends[count]);
    return { pool, ends: this.ends.subarray(first, count + 1), folded: this.folded.subarray(first, count), hashes };
  }

  /** Given to a table that ends where they begin, the words get the names that they had. */
  append({ pool, ends, folded, hashes }: AppendedNames): void {
    const first = this.count;
    this.reserve(first + hashes.length);
    this.makeRoom(first + hashes.length, ends[hashes.length]);
    this.pool.set(pool, ends[0]);
    this.ends.set(ends, first);
    this.folded.set(folded, first);
    for (let i = 0; i < hashes.length; i++) this.place(hashes[i], first + i);
    this.count += hashes.length;
  }

  private copy(name: Name, at: number): number {
    const start = this.ends[name];
    const length = this.ends[name + 1] - start;
    if (at + length > this.scratch.length) {
      this.scratch = Buffer.concat([this.scratch], 2 * (at + length));
      this.scratchView = viewOf(this.scratch);
    }
    const { poolView, scratchView } = this;
    let i = 0;
    for (; i + 4 <= length; i += 4) scratchView.setInt32(at + i, poolView.getInt32(start + i, true), true);
    for (; i < length; i++) scratchView.setUint8(at + i, poolView.getUint8(start + i));
    return at + length;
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
    return this.internFrom(this.scratchView, 0, text.length);
  }

  private internFrom(view: DataView, start: number, end: number): Name {
    return start >= end ? NO_NAME : this.internHashed(view, start, end, hashOf(view, start, end));
  }

  /** For a reader that hashes while it looks for the end of a word. */
  internHashed(view: DataView, start: number, end: number, hash: number): Name {
    const { slots, mask } = this;
    for (let slot = (hash >>> 7) & mask; slots[slot + Slot.Name] !== NO_NAME; slot = (slot + Slot.Width) & mask) {
      const name = slots[slot + Slot.Name];
      if (slots[slot + Slot.Hash] === hash && this.isSpeltAs(name, view, start, end)) return name;
    }
    return start === end ? NO_NAME : this.add(view, start, end, hash);
  }

  private isSpeltAs(name: Name, view: DataView, start: number, end: number): boolean {
    const { poolView, ends } = this;
    const shift = ends[name] - start;
    if (ends[name + 1] !== end + shift) return false;
    let i = start;
    for (; i + 4 <= end; i += 4) if (view.getInt32(i, true) !== poolView.getInt32(i + shift, true)) return false;
    for (; i < end; i++) if (view.getUint8(i) !== poolView.getUint8(i + shift)) return false;
    return true;
  }

  private add(view: DataView, start: number, end: number, hash: number): Name {
    const name = this.count;
    const length = end - start;
    this.place(hash, name);
    const from = this.ends[name];
    // Twice the length, since the lower-case twin is built in the space after the word.
    this.makeRoom(name + 2, from + 2 * length);
    this.count++;
    this.ends[name + 1] = from + length;
    const { poolView } = this;
    const hasCapitals = copyWithTwin(view, start, length, poolView, from);
    const twin =
      hasCapitals && length <= MAX_FOLDED_LENGTH ? this.internFrom(poolView, from + length, from + 2 * length) : name;
    this.folded[name] = twin;
    if (this.count * Slot.Width * 1.5 > this.slots.length) this.reserve(this.count * (this.count < 2 ** 18 ? 2 : 1));
    return name;
  }

  private place(hash: number, name: Name): void {
    const { slots, mask } = this;
    let slot = (hash >>> 7) & mask;
    while (slots[slot + Slot.Name] !== 0) slot = (slot + Slot.Width) & mask;
    slots[slot + Slot.Hash] = hash;
    slots[slot + Slot.Name] = name;
  }

  private makeRoom(names: number, bytes: number): void {
    if (this.count === MAX_NAMES) throw new RangeError('The project has too many different words');
    if (names > this.folded.length) {
      this.ends = grown(this.ends, names);
      this.folded = grown(this.folded, names - 1);
    }
    if (bytes <= this.pool.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.max(bytes, 2 * this.pool.length));
    this.pool.copy(larger, 0, 0, this.ends[this.count]);
    this.pool = larger;
    this.poolView = viewOf(larger);
  }
}
