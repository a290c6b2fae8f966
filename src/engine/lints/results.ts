import { uniqueBy } from '../base/collections';
import { compare } from '../base/compare';
import type { Diagnostic, FileDiagnostics, Summary } from '../base/types';
import type { Database } from '../db/database';
import type { SourceFile } from '../vfs/source-file';
import { identityOf, show } from './diagnostic';
import { Gaps } from './gaps';
import { byPlace, capped } from './lists';
import { isIgnoredCode, isIgnoredFile } from './suppression';

const COUNTERS = { error: 'errors', warning: 'warnings', info: 'infos', hint: 'hints' } as const;

/** The diagnostics of one file. */
interface Merged {
  every: Diagnostic[];
  shown: Diagnostic[];
  hiddenCodes: string[];
}

/** Sorts diagnostics by the file that they show in, which is not always the file whose check found them. */
export class Results {
  /** For each file, the files whose checks report in it. */
  private readonly reporters = new Map<SourceFile, Set<SourceFile>>();
  private readonly merged = new Map<SourceFile, Merged>();
  private readonly changed = new Set<SourceFile>();
  private readonly gaps = new Gaps();
  /** What `outside` gave at the last {@link takeChanged}: each file's diagnostics, as JSON. */
  private takenOutside = new Map<string, string>();

  constructor(
    private readonly db: Database,
    /** The diagnostics of files that no check sees. */
    private readonly outside: () => FileDiagnostics[],
  ) {}

  /** Adds the diagnostics that a file's check found, or removes them. */
  update(reporter: SourceFile, isIn: boolean): void {
    if (this.db.summary(reporter).reported.length === 0) return;
    this.gaps.update(reporter, this.db.summary(reporter).reported, isIn);
    for (const path of new Set(this.db.summary(reporter).reported.map((diagnostic) => diagnostic.in))) {
      const target = path === undefined ? reporter : this.db.workspace.find(path);
      if (!target) continue;
      const reporters = this.reporters.get(target) ?? new Set();
      if (isIn) reporters.add(reporter);
      else reporters.delete(reporter);
      if (reporters.size > 0) this.reporters.set(target, reporters);
      else this.reporters.delete(target);
      this.merged.delete(target);
      this.changed.add(target);
    }
  }

  /** Call it when the settings that hide codes or files have changed. */
  showAgain(): void {
    this.merged.clear();
    for (const file of this.reporters.keys()) this.changed.add(file);
  }

  ofOutside(path: string): Diagnostic[] {
    return this.outside().find(({ file }) => file === path)?.diagnostics ?? [];
  }

  of(file: SourceFile): Diagnostic[] {
    return this.withOutside(file, this.reporters.has(file) ? this.merge(file).shown : []);
  }

  /** `every` includes those past the number that a file lists. */
  all(which: 'shown' | 'every'): FileDiagnostics[] {
    const all = [...this.reporters.keys()].map((file) => ({
      file: file.absolute,
      diagnostics: this.withOutside(file, this.merge(file)[which]),
    }));
    return uniqueBy([...all, ...this.outside()], ({ file }) => file)
      .filter(({ diagnostics }) => diagnostics.length > 0)
      .sort((a, b) => compare(a.file, b.file));
  }

  summary(checked: readonly SourceFile[]): Summary {
    const unchecked = checked.reduce((sum, file) => sum + this.db.summary(file).unchecked, 0);
    const summary: Summary = {
      files: checked.length,
      errors: 0,
      warnings: 0,
      infos: 0,
      hints: 0,
      suppressed: {},
      unchecked,
    };
    for (const { severity } of this.outside().flatMap(({ diagnostics }) => diagnostics)) summary[COUNTERS[severity]]++;
    const hidden: string[][] = [];
    for (const file of this.reporters.keys()) {
      const { shown, hiddenCodes } = this.merge(file);
      for (const { severity } of shown) summary[COUNTERS[severity]]++;
      hidden.push(hiddenCodes);
    }
    for (const code of hidden.flat().sort()) summary.suppressed[code] = (summary.suppressed[code] ?? 0) + 1;
    return summary;
  }

  takeChanged(): string[] {
    this.settleGaps();
    const changed = Array.from(this.changed, (file) => file.absolute);
    const before = this.takenOutside;
    const now = (this.takenOutside = new Map(
      this.outside().map(({ file, diagnostics }) => [file, JSON.stringify(diagnostics)]),
    ));
    for (const file of new Set([...before.keys(), ...now.keys()]))
      if (before.get(file) !== now.get(file)) changed.push(file);
    this.changed.clear();
    return changed;
  }

  private settleGaps(): void {
    for (const file of this.gaps.takeAffected()) {
      this.merged.delete(file);
      this.changed.add(file);
    }
  }

  /** A descriptor has faults of its own, and also those that its `replace_path` causes in other files. */
  private withOutside(file: SourceFile, found: Diagnostic[]): Diagnostic[] {
    return file.kind === 'asset' || found.length === 0 ? [...this.ofOutside(file.absolute), ...found] : found;
  }

  private merge(file: SourceFile): Merged {
    this.settleGaps();
    const known = this.merged.get(file);
    if (known) return known;
    const every: Diagnostic[] = [];
    const hiddenCodes: string[] = [];
    const seen = new Set<string>();
    const shownGaps = new Set<string>();
    const reporters = [...(this.reporters.get(file) ?? [])].sort((a, b) => compare(a.absolute, b.absolute));
    const { settings } = this.db.plan;
    const hidesFile = isIgnoredFile(settings, file);
    for (const reporter of reporters) {
      for (const reported of this.db.summary(reporter).reported) {
        if (reported.in === undefined ? reporter !== file : reported.in !== file.absolute) continue;
        const diagnostic = show(reported);
        // Many calls can show the same fault in one script. The first caller by path is named.
        if (reporters.length > 1) {
          const { line, character } = diagnostic.range.start;
          const identity = `${line} ${character} ${identityOf(diagnostic)}`;
          if (seen.has(identity)) continue;
          seen.add(identity);
        }
        if (reported.suppressed || hidesFile || isIgnoredCode(settings, reported.code)) hiddenCodes.push(reported.code);
        else {
          const folded = this.gaps.fold(file, reported, diagnostic, shownGaps);
          if (folded) every.push(folded);
        }
      }
    }
    const merged = { every: every.sort(byPlace), shown: capped(every), hiddenCodes };
    this.merged.set(file, merged);
    return merged;
  }
}
