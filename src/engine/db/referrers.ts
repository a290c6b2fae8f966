import { IntList, NO_INTS } from '../base/int-list';
import { grown, type Name, type Names } from '../base/names';
import { Reference } from './name-index';

const enum Entry {
  File,
  Next,
  Width,
}

/**
 * References by target: for each folded name, the files that refer to it. A file is never taken out, so it may stay
 * listed after an edit has removed its last reference.
 */
export class Referrers {
  private heads = NO_INTS;
  private readonly entries = new IntList();
  /** By name, 1 more than the id of the file that is being added, where that file is listed already. */
  private listed = NO_INTS;

  constructor(private readonly names: Names) {
    // Entry 0 ends a chain.
    this.entries.extend(Entry.Width);
  }

  /** `known` are the references with which the file was added before. */
  add(file: number, references: Int32Array, known: Int32Array): void {
    const { names, entries } = this;
    if (this.heads.length < names.count) {
      this.heads = grown(this.heads, names.count);
      this.listed = grown(this.listed, names.count);
    }
    const { heads, listed } = this;
    for (let i: number = Reference.Name; i < known.length; i += Reference.Width)
      listed[names.fold(known[i])] = file + 1;
    for (let i: number = Reference.Name; i < references.length; i += Reference.Width) {
      const name = names.fold(references[i]);
      if (listed[name] === file + 1) continue;
      listed[name] = file + 1;
      entries.push(file);
      entries.push(heads[name]);
      heads[name] = entries.length - Entry.Width;
    }
  }

  of(name: Name): Set<number> {
    const { items } = this.entries;
    const files = new Set<number>();
    for (let entry = this.heads[name] ?? 0; entry !== 0; entry = items[entry + Entry.Next])
      files.add(items[entry + Entry.File]);
    return files;
  }
}
