import { IntList, NO_INTS } from '../base/int-list';
import { grown, type Name, type Names } from '../base/names';
import { Reference } from './name-index';
import type { FileSummary } from './summary';

const enum Entry {
  File,
  Next,
  Width,
}

/** About this many passes over all references cost as much as indexing them. */
const SEARCHES_BEFORE_INDEX = 5;

/** Where the first reference to a folded name starts, of those from `from` on. -1 when there is none. */
export function nextNamed(names: Names, references: Int32Array, name: Name, from: number): number {
  for (let i = from; i < references.length; i += Reference.Width)
    if (names.fold(references[i + Reference.Name]) === name) return i;
  return -1;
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
  private searches = 0;
  private isIndexed = false;

  constructor(
    private readonly names: Names,
    /** By the id of their file. */
    private readonly summaries: readonly FileSummary[],
  ) {
    // Entry 0 ends a chain.
    this.entries.extend(Entry.Width);
  }

  /** Call it when a file's references have been replaced. */
  update(file: number, before: Int32Array): void {
    if (this.isIndexed) this.add(file, before);
  }

  of(name: Name): Set<number> {
    const { summaries } = this;
    const files = new Set<number>();
    if (++this.searches <= SEARCHES_BEFORE_INDEX) {
      summaries.forEach(({ references }, file) => nextNamed(this.names, references, name, 0) >= 0 && files.add(file));
      return files;
    }
    if (!this.isIndexed) summaries.forEach((_, file) => this.add(file, NO_INTS));
    this.isIndexed = true;
    const { items } = this.entries;
    for (let entry = this.heads[name] ?? 0; entry !== 0; entry = items[entry + Entry.Next])
      files.add(items[entry + Entry.File]);
    return files;
  }

  /** `known` are the references with which the file was added before. */
  private add(file: number, known: Int32Array): void {
    const { references } = this.summaries[file];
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
}
