import { grown } from './names';

export const NO_INTS: Int32Array = new Int32Array(0);

const SLAB_INTS = 1 << 15;
/** Up to here a loop copies faster than `set`. */
const FEW_INTS = 64;
let slab = new Int32Array(0);
let slabUsed = 0;

function copyInts(ints: Int32Array, start: number, end: number, target: Int32Array, at: number): void {
  if (end - start > FEW_INTS) target.set(ints.subarray(start, end), at);
  else for (let i = start; i < end; i++) target[at++] = ints[i];
}

/** Like `slice`. Small copies share a buffer, since making one each for thousands of files is slow. */
export function copyOfInts(ints: Int32Array, start: number, end: number): Int32Array {
  const length = end - start;
  if (length > SLAB_INTS / 16) return ints.slice(start, end);
  if (slabUsed + length > slab.length) {
    slab = new Int32Array(SLAB_INTS);
    slabUsed = 0;
  }
  copyInts(ints, start, end, slab, slabUsed);
  return slab.subarray(slabUsed, (slabUsed += length));
}

/** A growing list of integers that the garbage collector need not trace. */
export class IntList {
  items: Int32Array = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.items = grown(this.items, this.length);
    this.items[this.length++] = value;
  }

  pushThree(first: number, second: number, third: number): void {
    const at = this.extend(3);
    const { items } = this;
    items[at] = first;
    items[at + 1] = second;
    items[at + 2] = third;
  }

  /** Makes room for more values, and returns where they go. */
  extend(count: number): number {
    this.length += count;
    if (this.length > this.items.length) this.items = grown(this.items, this.length);
    return this.length - count;
  }

  pushAll(values: Int32Array): void {
    this.pushPart(values, 0, values.length);
  }

  pushPart(values: Int32Array, start: number, end: number): void {
    const at = this.extend(end - start);
    copyInts(values, start, end, this.items, at);
  }

  remove(from: number, to: number): void {
    if (from === to) return;
    this.items.copyWithin(from, to, this.length);
    this.length -= to - from;
  }

  /** Like {@link cut}, for a few values: a plain array is far cheaper to make than a typed one. */
  cutArray(start: number): number[] {
    const removed = this.toArray(start, this.length);
    this.length = start;
    return removed;
  }

  /** Of exactly this length, while `push` would make room for seventeen. */
  toArray(start: number, end: number): number[] {
    const values = new Array<number>(end - start);
    for (let i = start; i < end; i++) values[i - start] = this.items[i];
    return values;
  }

  /** Removes and returns everything from `start` on. */
  cut(start: number = 0): Int32Array {
    const removed = start === this.length ? NO_INTS : copyOfInts(this.items, start, this.length);
    this.length = start;
    return removed;
  }
}
