import { grown } from './names';

export const NO_INTS: Int32Array = new Int32Array(0);

/** A growing list of integers that the garbage collector need not trace. */
export class IntList {
  items: Int32Array = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) this.items = grown(this.items, this.length);
    this.items[this.length++] = value;
  }

  /** Makes room for more values, and returns where they go. */
  extend(count: number): number {
    this.length += count;
    if (this.length > this.items.length) this.items = grown(this.items, this.length);
    return this.length - count;
  }

  pushAll(values: Int32Array): void {
    const at = this.extend(values.length);
    this.items.set(values, at);
  }

  /** Removes and returns everything from `start` on. */
  cut(start: number = 0): Int32Array {
    const removed = start === this.length ? NO_INTS : this.items.slice(start, this.length);
    this.length = start;
    return removed;
  }
}
