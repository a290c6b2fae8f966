import { addTo } from '../base/add-to';
import { compare } from '../base/compare';
import type { Diagnostic, FileDiagnostics, Summary } from '../base/types';
import type { Database } from '../db/database';
import type { Reported } from '../db/summary';
import type { SourceFile } from '../vfs/source-file';

const COUNTERS = { error: 'errors', warning: 'warnings', info: 'infos', hint: 'hints' } as const;

const byPlace = (a: Diagnostic, b: Diagnostic): number =>
  a.range.start.line - b.range.start.line ||
  a.range.start.character - b.range.start.character ||
  compare(a.code, b.code) ||
  compare(a.message, b.message);

/** Sorts diagnostics by the file that they show in, which is not always the file whose check found them. */
export class Results {
  /** For each file, the files whose checks report in it. */
  private readonly reporters = new Map<SourceFile, Set<SourceFile>>();
  private readonly merged = new Map<SourceFile, { shown: Diagnostic[]; hidden: string[] }>();
  private readonly changed = new Set<SourceFile>();
  /** What `outside` gave at the last {@link takeChanged}: each file's diagnostics, as JSON. */
  private takenOutside = new Map<string, string>();

  constructor(
    private readonly db: Database,
    /** The diagnostics of files that no check sees. */
    private readonly outside: () => FileDiagnostics[],
  ) {}

  /** Counts a file's `reported` in, or out again. */
  update(reporter: SourceFile, isIn: boolean): void {
    if (this.db.summary(reporter).reported.length === 0) return;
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

  ofOutside(path: string): Diagnostic[] {
    return this.outside().find(({ file }) => file === path)?.diagnostics ?? [];
  }

  of(file: SourceFile): Diagnostic[] {
    return this.reporters.has(file) ? this.merge(file).shown : this.ofOutside(file.absolute);
  }

  all(): FileDiagnostics[] {
    const all = Array.from(this.reporters.keys(), (file) => ({ file: file.absolute, diagnostics: this.of(file) }));
    return [...all, ...this.outside()]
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
    const hiddenCodes: string[][] = [];
    for (const file of this.reporters.keys()) {
      const { shown, hidden } = this.merge(file);
      for (const { severity } of shown) summary[COUNTERS[severity]]++;
      hiddenCodes.push(hidden);
    }
    for (const code of hiddenCodes.flat().sort()) summary.suppressed[code] = (summary.suppressed[code] ?? 0) + 1;
    return summary;
  }

  takeChanged(): string[] {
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

  private merge(file: SourceFile): { shown: Diagnostic[]; hidden: string[] } {
    let merged = this.merged.get(file);
    if (!merged) {
      const reporters = [...(this.reporters.get(file) ?? [])].sort((a, b) => compare(a.absolute, b.absolute));
      const here = (reporter: SourceFile): Reported[] =>
        this.db
          .summary(reporter)
          .reported.filter((diagnostic) => (diagnostic.in ?? reporter.absolute) === file.absolute);
      // Many calls can show the same fault in one script. The sort is stable, so the first caller by path is named.
      const sorted = reporters.flatMap(here).sort(byPlace);
      const distinct = sorted.filter((diagnostic, i) => i === 0 || byPlace(sorted[i - 1], diagnostic) !== 0);
      const shown = distinct.filter(({ suppressed }) => !suppressed).map(withoutPlace);
      merged = { shown, hidden: distinct.flatMap(({ suppressed, code }) => (suppressed ? [code] : [])) };
      this.merged.set(file, merged);
    }
    return merged;
  }
}

function withoutPlace(reported: Reported): Diagnostic {
  if (reported.in === undefined) return reported;
  const diagnostic = { ...reported };
  delete diagnostic.in;
  return diagnostic;
}

/** Those of `these` that `those` lacks. Diagnostics are matched by what they say, so one that only moved is in both. */
export function difference(these: FileDiagnostics[], those: FileDiagnostics[]): FileDiagnostics[] {
  const others = new Map(those.map(({ file, diagnostics }) => [file, diagnostics]));
  return these.flatMap(({ file, diagnostics }) => {
    const other = others.get(file) ?? [];
    if (other === diagnostics) return [];
    // A suggestion can change because of some other file, while the fault stays the same.
    const says = ({ code, severity, message }: Diagnostic): string =>
      `${code} ${severity} ${message.replace(/\. Did you mean .*/, '')}`;
    const spare = new Map<string, number[]>();
    for (const each of other) addTo(spare, says(each), each.range.start.line);
    const takeIf = (each: Diagnostic, onItsLine: boolean): boolean => {
      const lines = spare.get(says(each)) ?? [];
      const index = onItsLine ? lines.indexOf(each.range.start.line) : lines.length - 1;
      return index >= 0 && lines.splice(index, 1).length > 0;
    };
    const extra = diagnostics.filter((each) => !takeIf(each, true)).filter((each) => !takeIf(each, false));
    return extra.length > 0 ? [{ file, diagnostics: extra }] : [];
  });
}
