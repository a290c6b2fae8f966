import { copyOfInts, IntList } from '../base/int-list';
import { grown, type Name } from '../base/names';

/** A memoised answer with the look-ups behind it, so that each file that uses it depends on them too. */
export interface Memo<T> {
  value: T;
  lookups: readonly Name[];
  /** The last run that was told of them. */
  run: number;
}

const NO_LOOKUPS: readonly Name[] = [];
/** Up to here, repeats cost less than finding them. */
const FEW_LOOKUPS = 24;

/** Records the names that work on one file looks up. When the index changes for one of them, that work is redone. */
export class DependencyTracker {
  private readonly list = new IntList();
  private lastRun: Int32Array = new Int32Array(1 << 16);
  private run = 1;
  /** The look-ups of the memos that are being worked out, outermost first. */
  private readonly captured = new IntList();
  private openMemos = 0;

  /** Ends a run, and returns its look-ups. */
  take(): Int32Array {
    this.run++;
    this.openMemos = this.captured.length = 0;
    return this.list.cut();
  }

  soFar(): Int32Array {
    return copyOfInts(this.list.items, 0, this.list.length);
  }

  /** Takes a folded name: of a word, of a set whose members were listed, or of a file or folder that was read. */
  note(name: Name): void {
    if (this.openMemos > 0) this.captured.push(name);
    if (name >= this.lastRun.length) this.lastRun = grown(this.lastRun, name);
    if (this.lastRun[name] === this.run) return;
    this.lastRun[name] = this.run;
    this.list.push(name);
  }

  /** Starts a memo. Pass the result to {@link end}. */
  begin(): number {
    this.openMemos++;
    return this.captured.length;
  }

  end<T>(mark: number, value: T): Memo<T> {
    const { captured } = this;
    const { items, length } = captured;
    let kept = mark;
    for (let i = mark; i < length; i++) if (i === mark || items[i] !== items[kept - 1]) items[kept++] = items[i];
    if (kept - mark > FEW_LOOKUPS) {
      const distinct = new Set(items.subarray(mark, kept));
      kept = mark;
      for (const name of distinct) items[kept++] = name;
    }
    const lookups = kept === mark ? NO_LOOKUPS : [items[mark]];
    for (let i = mark + 1; i < kept; i++) (lookups as Name[]).push(items[i]);
    captured.length = --this.openMemos > 0 ? kept : mark;
    return { value, lookups, run: this.run };
  }

  recall<T>(remembered: Memo<T>): T {
    if (remembered.run !== this.run || this.openMemos > 0) {
      remembered.run = this.run;
      const { lookups } = remembered;
      for (let i = 0; i < lookups.length; i++) this.note(lookups[i]);
    }
    return remembered.value;
  }

  memo<K, T>(memory: Map<K, Memo<T>>, key: K, compute: () => T): T {
    const known = memory.get(key);
    if (known) return this.recall(known);
    const fresh = this.end(this.begin(), compute());
    memory.set(key, fresh);
    return fresh.value;
  }
}
