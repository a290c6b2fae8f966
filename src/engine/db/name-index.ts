import { IntList, NO_INTS } from '../base/int-list';
import { mix } from '../base/hash';
import { grown, NO_NAME, type Name, type Names } from '../base/names';

/** The layout of a fact: one file's claim that a name is in a set. */
export const enum Fact {
  /** With none, the fact is not indexed: it only carries data for those who read that file's facts. */
  Set,
  /** As spelt. */
  Name,
  Offset,
  /** A hash of the definition, where other checks read it; else 0. */
  Detail,
  Width,
}

/** The layout of a reference. */
export const enum Reference {
  Set,
  /** As spelt, less any text around it. */
  Name,
  /** Of the token that holds it. */
  Offset,
  Width,
}

const enum Entry {
  Set,
  Spelling,
  File,
  /** The name's next entry with another set or spelling. */
  Next,
  /** The next entry with the same set and spelling. Thousands of files may set one flag. */
  Twin,
  Width,
}

/** A new entry looks this far for a twin. Past it, twins get places of their own in the chain, which does no harm. */
const TWIN_SEARCH = 24;

/** `isPresence` when the name may have entered or left the set, and not only gained, lost or changed a fact in it. */
export type IndexChange = (set: Name, name: Name, isPresence: boolean) => void;

/** Which sets each name is in, and by which files' facts. One short chain per name, all in typed arrays. */
export class NameIndex {
  private heads: Int32Array = new Int32Array(1 << 16);
  private entries: Int32Array = new Int32Array(1 << 16);
  /** Entry 0 ends a chain. */
  private size: number = Entry.Width;
  private free = 0;
  /** The entries of the sets that were listed and have not changed since. Finding them takes a pass over all. */
  private readonly members = new Map<Name, IntList>();
  /** By spelling, for {@link reportDifference}, which leaves it all zero. */
  private balance: Int32Array = NO_INTS;

  constructor(private readonly names: Names) {}

  /** Makes room for this many facts at once, which is cheaper than growing step by step. */
  reserve(facts: number): void {
    if (facts * Entry.Width > this.entries.length) this.entries = grown(this.entries, facts * Entry.Width);
  }

  /** Keeps its memory, which for a game is tens of megabytes. */
  clear(): void {
    this.heads.fill(0);
    this.size = Entry.Width;
    this.free = 0;
    this.members.clear();
  }

  has(set: Name, name: Name): boolean {
    const { entries } = this;
    for (let entry = this.head(name); entry !== 0; entry = entries[entry + Entry.Next]) {
      if (entries[entry + Entry.Set] === set) return true;
    }
    return false;
  }

  /** How many facts put a folded name in a set. */
  count(set: Name, name: Name): number {
    const { entries } = this;
    let count = 0;
    for (let entry = this.head(name); entry !== 0; entry = entries[entry + Entry.Next]) {
      if (entries[entry + Entry.Set] !== set) continue;
      for (let twin = entry; twin !== 0; twin = entries[twin + Entry.Twin]) count++;
    }
    return count;
  }

  hasSpelling(set: Name, spelling: Name): boolean {
    const { entries } = this;
    for (let entry = this.head(this.names.fold(spelling)); entry !== 0; entry = entries[entry + Entry.Next]) {
      if (entries[entry + Entry.Set] === set && entries[entry + Entry.Spelling] === spelling) return true;
    }
    return false;
  }

  /** The sets that have a folded name, each once and in no particular order. */
  setsWith(name: Name): Name[] {
    const { entries } = this;
    const sets: Name[] = [];
    for (let entry = this.head(name); entry !== 0; entry = entries[entry + Entry.Next])
      sets.push(entries[entry + Entry.Set]);
    return sets.length > 1 ? [...new Set(sets)] : sets;
  }

  /** Every fact about a folded name, or those of one set, in no particular order. */
  about(name: Name, only?: Name): { set: Name; spelling: Name; file: number }[] {
    const { entries } = this;
    const found = [];
    for (let entry = this.head(name); entry !== 0; entry = entries[entry + Entry.Next]) {
      const set = entries[entry + Entry.Set];
      if (only !== undefined && set !== only) continue;
      for (let twin = entry; twin !== 0; twin = entries[twin + Entry.Twin])
        found.push({ set, spelling: entries[twin + Entry.Spelling], file: entries[twin + Entry.File] });
    }
    return found;
  }

  /** The same object for as long as no fact of the set changes. */
  versionOf(set: Name): object {
    return this.entriesOf(set);
  }

  /** Visits every fact of a set. A name that several files define comes several times. */
  eachMember(set: Name, visit: (spelling: Name, file: number) => void): void {
    const members = this.entriesOf(set);
    const { entries } = this;
    for (let i = 0; i < members.length; i++)
      visit(entries[members.items[i] + Entry.Spelling], entries[members.items[i] + Entry.File]);
  }

  /** Swaps a file's facts, and reports each folded name whose answers may differ now. */
  update(file: number, before: Int32Array, after: Int32Array, changed?: IndexChange): void {
    const same = (a: number, b: number): boolean =>
      before[a + Fact.Name] === after[b + Fact.Name] &&
      before[a + Fact.Set] === after[b + Fact.Set] &&
      before[a + Fact.Detail] === after[b + Fact.Detail];
    let start = 0;
    let beforeEnd = before.length;
    let afterEnd = after.length;
    while (start < beforeEnd && start < afterEnd && same(start, start)) start += Fact.Width;
    while (start < beforeEnd && start < afterEnd && same(beforeEnd - Fact.Width, afterEnd - Fact.Width)) {
      beforeEnd -= Fact.Width;
      afterEnd -= Fact.Width;
    }
    this.forgetMembers(before, start, beforeEnd);
    this.forgetMembers(after, start, afterEnd);
    for (let i = start; i < beforeEnd; i += Fact.Width)
      if (before[i + Fact.Set] !== NO_NAME) this.remove(before[i + Fact.Set], before[i + Fact.Name], file);
    this.add(after, start, afterEnd, file);
    if (changed)
      this.reportDifference(file, before.subarray(start, beforeEnd), after.subarray(start, afterEnd), changed);
  }

  private forgetMembers(facts: Int32Array, start: number, end: number): void {
    for (let i = start, set = NO_NAME; i < end && this.members.size > 0; i += Fact.Width)
      if (facts[i + Fact.Set] !== set) this.members.delete((set = facts[i + Fact.Set]));
  }

  private reportDifference(file: number, before: Int32Array, after: Int32Array, changed: IndexChange): void {
    const { names } = this;
    if (this.balance.length < names.count) this.balance = grown(this.balance, names.count);
    const { balance } = this;
    // A fact that only moved within its file cancels out.
    const weigh = (facts: Int32Array, sign: number): void => {
      for (let i = 0; i < facts.length; i += Fact.Width) {
        if (facts[i + Fact.Set] === NO_NAME) continue;
        balance[facts[i + Fact.Name]] += sign * (mix(mix(1, facts[i + Fact.Set]), facts[i + Fact.Detail]) || 1);
      }
    };
    weigh(before, -1);
    weigh(after, 1);
    for (const facts of [before, after]) {
      for (let i = 0; i < facts.length; i += Fact.Width) {
        const set = facts[i + Fact.Set];
        const spelling = facts[i + Fact.Name];
        if (set === NO_NAME || balance[spelling] === 0) continue;
        changed(set, names.fold(spelling), !this.isInOtherFile(set, spelling, file));
      }
    }
    weigh(before, 1);
    weigh(after, -1);
  }

  /** It may miss one that is far down a long chain. */
  private isInOtherFile(set: Name, spelling: Name, file: number): boolean {
    const { entries } = this;
    const head = this.head(this.names.fold(spelling));
    for (let twin = this.findTwin(head, set, spelling); twin !== 0; twin = entries[twin + Entry.Twin])
      if (entries[twin + Entry.File] !== file) return true;
    return false;
  }

  private findTwin(head: number, set: Name, spelling: Name): number {
    const { entries } = this;
    for (let entry = head, i = 0; entry !== 0 && i < TWIN_SEARCH; entry = entries[entry + Entry.Next], i++)
      if (entries[entry + Entry.Set] === set && entries[entry + Entry.Spelling] === spelling) return entry;
    return 0;
  }

  private entriesOf(set: Name): IntList {
    let members = this.members.get(set);
    if (!members) {
      this.members.set(set, (members = new IntList()));
      for (let entry = this.nextOf(set, 0); entry < this.size; entry = this.nextOf(set, entry)) members.push(entry);
    }
    return members;
  }

  private nextOf(set: Name, after: number): number {
    const { entries, size } = this;
    let entry = after + Entry.Width;
    while (entry < size && entries[entry + Entry.Set] !== set) entry += Entry.Width;
    return entry;
  }

  private head(name: Name): number {
    return name < this.heads.length ? this.heads[name] : 0;
  }

  private add(facts: Int32Array, start: number, end: number, file: number): void {
    const { names } = this;
    if (names.count > this.heads.length) this.heads = grown(this.heads, names.count);
    this.reserve(this.size / Entry.Width + (end - start) / Fact.Width);
    const { entries, heads } = this;
    for (let i = start; i < end; i += Fact.Width) {
      const set = facts[i + Fact.Set];
      if (set === NO_NAME) continue;
      const spelling = facts[i + Fact.Name];
      const name = names.fold(spelling);
      const entry = this.free || this.size;
      if (this.free === 0) this.size += Entry.Width;
      else this.free = entries[entry + Entry.Next];
      entries[entry + Entry.Set] = set;
      entries[entry + Entry.Spelling] = spelling;
      entries[entry + Entry.File] = file;
      const twin = heads[name] && this.findTwin(heads[name], set, spelling);
      if (twin !== 0) {
        entries[entry + Entry.Twin] = entries[twin + Entry.Twin];
        entries[twin + Entry.Twin] = entry;
      } else {
        entries[entry + Entry.Twin] = 0;
        entries[entry + Entry.Next] = heads[name];
        heads[name] = entry;
      }
    }
  }

  private remove(set: Name, spelling: Name, file: number): void {
    const { entries, heads } = this;
    const name = this.names.fold(spelling);
    for (let first = heads[name], previous = 0; first !== 0; previous = first, first = entries[first + Entry.Next]) {
      if (entries[first + Entry.Set] !== set || entries[first + Entry.Spelling] !== spelling) continue;
      let entry = first;
      while (entry !== 0 && entries[entry + Entry.File] !== file) entry = entries[entry + Entry.Twin];
      if (entry === 0) continue;
      // Twins differ only in their file, so the one that is easiest to unlink hands its file over and goes.
      const gone = entries[first + Entry.Twin] || first;
      entries[entry + Entry.File] = entries[gone + Entry.File];
      if (gone !== first) entries[first + Entry.Twin] = entries[gone + Entry.Twin];
      else if (previous === 0) heads[name] = entries[first + Entry.Next];
      else entries[previous + Entry.Next] = entries[first + Entry.Next];
      entries[gone + Entry.Set] = NO_NAME;
      entries[gone + Entry.Next] = this.free;
      this.free = gone;
      return;
    }
  }
}

export class FactList extends IntList {
  add(set: Name, spelling: Name, offset: number, detail: number = 0): void {
    this.pushThree(set, spelling, offset);
    this.push(detail);
  }
}
