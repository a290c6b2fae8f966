import { copyOfInts, IntList } from '../base/int-list';
import { grown, type Name } from '../base/names';

/**
 * What work may ask about a name. Most asks only whether it is in some kind of set. A mod passes, saves and sets many
 * words that the game uses in other ways, and that then concerns none of the game's files.
 */
export const enum Aspect {
  InType = 1,
  InEnum = 2,
  InVariables = 4,
  InOtherValues = 8,
  InOtherSet = 16,
  InAnySet = 31,
  /** Any fact about it: which files have one, how many, and their details. */
  Facts = 32,
  All = 63,
}

/** A name in the low bits, and the aspects that were asked about above them. */
export type Lookup = number;
export const ASPECT_SHIFT = 24;
export const NAME_MASK = (1 << ASPECT_SHIFT) - 1;

export const namesIn = (lookups: Int32Array): Int32Array => lookups.map((lookup) => lookup & NAME_MASK);

/** A memoised answer with the look-ups behind it, so that each file that uses it depends on them too. */
export interface Memo<T> {
  value: T;
  lookups: readonly Lookup[];
  /** The last run that was told of them. */
  run: number;
}

const NO_LOOKUPS: readonly Lookup[] = new IntList().toArray(0, 0);
/** Up to here, repeats cost less than finding them. */
const FEW_LOOKUPS = 24;

/** Records the names that work on one file looks up. When the index changes for one of them, that work is redone. */
export class DependencyTracker {
  private readonly list = new IntList();
  /** By name: where it is in the list. A stale position points past the end, or at another name. */
  private positions: Int32Array = new Int32Array(1 << 16);
  private run = 1;
  /** The look-ups of the memos that are being worked out, outermost first. */
  private readonly captured = new IntList();
  private openMemos = 0;
  /** Work that is never redone has no use for its look-ups. */
  isRecording = true;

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
  note(name: Name, aspects: Aspect = Aspect.Facts): void {
    this.repeat(name | (aspects << ASPECT_SHIFT));
  }

  /** Takes a look-up that was recorded earlier. */
  repeat(lookup: Lookup): void {
    if (!this.isRecording) return;
    if (this.openMemos > 0) this.captured.push(lookup);
    const name = lookup & NAME_MASK;
    if (name >= this.positions.length) this.positions = grown(this.positions, name);
    const { list } = this;
    const position = this.positions[name];
    if (position < list.length && (list.items[position] & NAME_MASK) === name) list.items[position] |= lookup;
    else {
      this.positions[name] = list.length;
      list.push(lookup);
    }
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
    for (let i = mark; i < length; i++) {
      if (i > mark && ((items[i] ^ items[kept - 1]) & NAME_MASK) === 0) items[kept - 1] |= items[i];
      else items[kept++] = items[i];
    }
    if (kept - mark > FEW_LOOKUPS) {
      const distinct = new Set(items.subarray(mark, kept));
      kept = mark;
      for (const lookup of distinct) items[kept++] = lookup;
    }
    const lookups = kept === mark ? NO_LOOKUPS : captured.toArray(mark, kept);
    captured.length = --this.openMemos > 0 ? kept : mark;
    return { value, lookups, run: this.run };
  }

  recall<T>(remembered: Memo<T>): T {
    if (remembered.run !== this.run || this.openMemos > 0) {
      remembered.run = this.run;
      const { lookups } = remembered;
      for (let i = 0; i < lookups.length; i++) this.repeat(lookups[i]);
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
