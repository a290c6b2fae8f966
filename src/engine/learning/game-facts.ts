import { NO_INTS } from '../base/int-list';
import type { Name } from '../base/names';
import { Fact, FactList } from '../db/name-index';
import { collect } from '../resolve/collect';
import { define } from '../resolve/define';
import type { Project } from '../resolve/project';
import type { SourceFile } from '../vfs/source-file';

/** Puts the game's facts in the index, and counts them by set. The index would take a pass over all for each count. */
export class GameFacts {
  private readonly facts = new FactList();
  private readonly collected = new Map<SourceFile, Int32Array>();
  private readonly sizes = new Map<Name, number>();

  /** Once for each file. */
  define(project: Project, file: SourceFile): void {
    define(project, file, this.facts);
    this.replace(project, file, NO_INTS);
  }

  /** Again whenever the rules may find more. */
  collect(project: Project, file: SourceFile): void {
    collect(project, file, this.facts);
    this.collected.set(file, this.replace(project, file, this.collected.get(file) ?? NO_INTS));
  }

  /** A name that several files define counts several times. */
  sizeOf(set: Name): number {
    return this.sizes.get(set) ?? 0;
  }

  private replace({ index }: Project, file: SourceFile, before: Int32Array): Int32Array {
    const after = this.facts.cut();
    index.update(file.id, before, after);
    this.count(before, -1);
    this.count(after, 1);
    return after;
  }

  /** Most facts come in long runs of one set. */
  private count(facts: Int32Array, sign: number): void {
    for (let start = 0, end = 0; start < facts.length; start = end) {
      const set = facts[start + Fact.Set];
      while (end < facts.length && facts[end + Fact.Set] === set) end += Fact.Width;
      this.sizes.set(set, this.sizeOf(set) + (sign * (end - start)) / Fact.Width);
    }
  }
}
