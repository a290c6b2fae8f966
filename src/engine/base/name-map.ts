import { Spread } from './hash';
import type { Name } from './names';

const FREE = -1;

const FIRST_BITS = 3;

function emptyTable<T>(bits: number): (Name | T)[] {
  const table = new Array(2 << bits);
  // So that V8 stores it as an array of objects from the start.
  table[0] = null;
  return table.fill(FREE);
}

/** A map for the look-ups that are made for every statement. V8 inlines it, while a `Map` costs a call each time. */
export class NameMap<T> {
  /** Each key is followed by its value. Open addressing, at most half full. */
  private table = emptyTable<T>(FIRST_BITS);
  private bits = FIRST_BITS;
  private size = 0;

  get(key: Name): T | undefined {
    const { table } = this;
    let slot = (Math.imul(key, Spread.Golden) >>> (32 - this.bits)) << 1;
    for (; table[slot] !== key; slot = (slot + 2) & (table.length - 1)) if (table[slot] === FREE) return undefined;
    return table[slot + 1] as T;
  }

  /** Returns the value. */
  set(key: Name, value: T): T {
    if (this.size === 1 << (this.bits - 1)) this.grow();
    const { table } = this;
    let slot = (Math.imul(key, Spread.Golden) >>> (32 - this.bits)) << 1;
    while (table[slot] !== key && table[slot] !== FREE) slot = (slot + 2) & (table.length - 1);
    if (table[slot] === FREE) this.size++;
    table[slot] = key;
    table[slot + 1] = value;
    return value;
  }

  private grow(): void {
    const old = this.table;
    this.table = emptyTable((this.bits += this.bits < 9 ? 2 : 1));
    this.size = 0;
    for (let i = 0; i < old.length; i += 2) if (old[i] !== FREE) this.set(old[i] as Name, old[i + 1] as T);
  }
}
