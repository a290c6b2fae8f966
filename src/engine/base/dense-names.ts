import { NO_INTS } from './int-list';
import { grown, type Name } from './names';

/** As much of `Set` as the rules need. */
export type NameCollection = Pick<DenseNameSet, 'size' | 'has' | 'add' | typeof Symbol.iterator>;
/** As much of `Map` as the rules need. */
export type ByName<T> = Pick<DenseNameMap<T>, 'size' | 'has' | 'get' | 'set' | 'keys'>;

/** For the tens of thousands of modifiers in a game's log, which are slow to fill a `Set` with. */
export class DenseNameSet {
  /** By name: one more than its index. */
  private places = NO_INTS;
  private readonly members: Name[] = [];

  get size(): number {
    return this.members.length;
  }

  /** In the order of addition, or -1. */
  indexOf(name: Name): number {
    return name < this.places.length ? this.places[name] - 1 : -1;
  }

  has(name: Name): boolean {
    return this.indexOf(name) >= 0;
  }

  add(name: Name): void {
    if (name >= this.places.length) this.places = grown(this.places, 2 * name);
    if (this.places[name] === 0) this.places[name] = this.members.push(name);
  }

  [Symbol.iterator](): Iterator<Name> {
    return this.members.values();
  }
}

/** The like for a `Map`. */
export class DenseNameMap<T> {
  private readonly names = new DenseNameSet();
  private readonly items: T[] = [];

  get size(): number {
    return this.items.length;
  }

  has(name: Name): boolean {
    return this.names.has(name);
  }

  get(name: Name): T | undefined {
    const index = this.names.indexOf(name);
    return index < 0 ? undefined : this.items[index];
  }

  set(name: Name, item: T): void {
    this.names.add(name);
    this.items[this.names.indexOf(name)] = item;
  }

  keys(): Iterable<Name> {
    return this.names;
  }
}
