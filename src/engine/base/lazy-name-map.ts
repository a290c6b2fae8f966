import type { ByName } from './dense-names';
import type { Name } from './names';

/** A map whose items may be made only when they are first asked for. */
export class LazyNameMap<T extends object> {
  constructor(private readonly items: ByName<T | (() => T)> = new Map()) {}

  get size(): number {
    return this.items.size;
  }

  has(name: Name): boolean {
    return this.items.has(name);
  }

  get(name: Name): T | undefined {
    let item = this.items.get(name);
    if (typeof item === 'function') this.items.set(name, (item = item()));
    return item;
  }

  set(name: Name, item: T | (() => T)): void {
    this.items.set(name, item);
  }

  keys(): Iterable<Name> {
    return this.items.keys();
  }

  values(): T[] {
    return Array.from(this.keys(), (name) => this.get(name) as T);
  }

  *[Symbol.iterator](): Iterator<[Name, T]> {
    for (const name of this.keys()) yield [name, this.get(name) as T];
  }
}
