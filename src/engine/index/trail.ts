import { IntList } from '../syntax/int-list';
import { grown, type Name } from '../syntax/names';

/** A memoised answer with the look-ups behind it, so that each file that uses it depends on them too. */
export interface Remembered<T> {
  value: T;
  lookups: readonly Name[];
  /** The last run that was told of them. */
  run: number;
}

/** Records the names that work on one file looks up. When the index changes for one of them, that work is redone. */
export class Trail {
  private readonly list = new IntList();
  private lastRun: Int32Array = new Int32Array(1 << 16);
  private run = 1;
  private capture?: Set<Name> = undefined;

  /** Ends a run, and returns its look-ups. */
  take(): Int32Array {
    this.run++;
    this.capture = undefined;
    return this.list.cut();
  }

  /** Takes a folded name: of a word, of a set whose members were listed, or of a file or folder that was read. */
  note(name: Name): void {
    this.capture?.add(name);
    if (name >= this.lastRun.length) this.lastRun = grown(this.lastRun, name);
    if (this.lastRun[name] === this.run) return;
    this.lastRun[name] = this.run;
    this.list.push(name);
  }

  remember<T>(compute: () => T): Remembered<T> {
    const outer = this.capture;
    const lookups = (this.capture = new Set());
    const value = compute();
    this.capture = outer;
    if (outer) for (const name of lookups) outer.add(name);
    return { value, lookups: [...lookups], run: this.run };
  }

  recall<T>(remembered: Remembered<T>): T {
    if (remembered.run !== this.run || this.capture) {
      remembered.run = this.run;
      for (const name of remembered.lookups) this.note(name);
    }
    return remembered.value;
  }

  /** The usual pairing of the two, for code that is not in a hot loop. */
  memo<K, T>(memory: Map<K, Remembered<T>>, key: K, compute: () => T): T {
    const known = memory.get(key);
    if (known) return this.recall(known);
    const fresh = this.remember(compute);
    memory.set(key, fresh);
    return fresh.value;
  }
}
