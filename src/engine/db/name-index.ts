import { IntList, NO_INTS } from '../base/int-list';
import { mix } from '../base/hash';
import { grown, NO_NAME, type Name, type Names } from '../base/names';

/** The layout of a fact: one file's claim that a name is in a set. */
export const enum Fact {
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
  Next,
  Width,
}

/** Which sets each name is in, and by which files' facts. One short chain per name, all in typed arrays. */
export class NameIndex {
  private heads: Int32Array = new Int32Array(1 << 16);
  private entries: Int32Array = new Int32Array(1 << 16);
  /** Entry 0 ends a chain. */
  private size: number = Entry.Width;
  private free = 0;
  /** By spelling, for {@link reportDifference}, which leaves it all zero. */
  private balance: Int32Array = NO_INTS;

  constructor(private readonly names: Names) {}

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
      if (entries[entry + Entry.Set] === set) count++;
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

  /** Every fact about a folded name, or those of one set, in no particular order. */
  about(name: Name, only?: Name): { set: Name; spelling: Name; file: number }[] {
    const { entries } = this;
    const found = [];
    for (let entry = this.head(name); entry !== 0; entry = entries[entry + Entry.Next]) {
      const set = entries[entry + Entry.Set];
      if (only === undefined || set === only)
        found.push({ set, spelling: entries[entry + Entry.Spelling], file: entries[entry + Entry.File] });
    }
    return found;
  }

  /** Visits every fact of a set. A name that several files define comes several times. */
  eachMember(set: Name, visit: (spelling: Name, file: number) => void): void {
    const { entries } = this;
    for (let entry = this.nextOf(set, 0); entry < this.size; entry = this.nextOf(set, entry)) {
      visit(entries[entry + Entry.Spelling], entries[entry + Entry.File]);
    }
  }

  /** Swaps a file's facts, and reports each folded name and each set whose answers may differ now. */
  update(file: number, before: Int32Array, after: Int32Array, changed?: (name: Name) => void): void {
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
    for (let i = start; i < beforeEnd; i += Fact.Width) this.remove(before[i + Fact.Set], before[i + Fact.Name], file);
    for (let i = start; i < afterEnd; i += Fact.Width) this.add(after[i + Fact.Set], after[i + Fact.Name], file);
    if (changed) this.reportDifference(before.subarray(start, beforeEnd), after.subarray(start, afterEnd), changed);
  }

  private reportDifference(before: Int32Array, after: Int32Array, changed: (name: Name) => void): void {
    const { names } = this;
    if (this.balance.length < names.count) this.balance = grown(this.balance, names.count);
    const { balance } = this;
    // A fact that only moved within its file cancels out.
    const weigh = (facts: Int32Array, sign: number): void => {
      for (let i = 0; i < facts.length; i += Fact.Width) {
        balance[facts[i + Fact.Name]] += sign * (mix(mix(1, facts[i + Fact.Set]), facts[i + Fact.Detail]) || 1);
      }
    };
    weigh(before, -1);
    weigh(after, 1);
    for (const facts of [before, after]) {
      for (let i = 0, set = NO_NAME; i < facts.length; i += Fact.Width) {
        if (balance[facts[i + Fact.Name]] === 0) continue;
        changed(names.fold(facts[i + Fact.Name]));
        if (facts[i + Fact.Set] !== set) changed((set = facts[i + Fact.Set]));
      }
    }
    weigh(before, 1);
    weigh(after, -1);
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

  private add(set: Name, spelling: Name, file: number): void {
    const name = this.names.fold(spelling);
    if (name >= this.heads.length) this.heads = grown(this.heads, this.names.count);
    let entry = this.free;
    if (entry !== 0) this.free = this.entries[entry + Entry.Next];
    else {
      entry = this.size;
      this.size += Entry.Width;
      if (this.size > this.entries.length) this.entries = grown(this.entries, this.size);
    }
    const { entries } = this;
    entries[entry + Entry.Set] = set;
    entries[entry + Entry.Spelling] = spelling;
    entries[entry + Entry.File] = file;
    entries[entry + Entry.Next] = this.heads[name];
    this.heads[name] = entry;
  }

  private remove(set: Name, spelling: Name, file: number): void {
    const { entries } = this;
    const name = this.names.fold(spelling);
    for (
      let entry = this.heads[name], previous = 0;
      entry !== 0;
      previous = entry, entry = entries[entry + Entry.Next]
    ) {
      const isIt = entries[entry + Entry.File] === file && entries[entry + Entry.Set] === set;
      if (!isIt || entries[entry + Entry.Spelling] !== spelling) continue;
      if (previous === 0) this.heads[name] = entries[entry + Entry.Next];
      else entries[previous + Entry.Next] = entries[entry + Entry.Next];
      entries[entry + Entry.Set] = 0;
      entries[entry + Entry.Next] = this.free;
      this.free = entry;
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
