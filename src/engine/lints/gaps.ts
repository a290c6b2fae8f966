/** Where the rules are incomplete and no game can teach, a fault that a mod repeats is most likely a gap in them. */
import { compare } from '../base/compare';
import type { Diagnostic } from '../base/types';
import type { Reported } from '../db/summary';
import type { SourceFile } from '../vfs/source-file';

/** So many uses of one form are no longer a slip. */
const MIN_USES = 5;

/** Counts the uses of each form that may be a gap, across a project. */
export class Gaps {
  private readonly uses = new Map<string, Map<SourceFile, number>>();
  private readonly totals = new Map<string, { count: number; first: SourceFile }>();
  /** For each form whose count changed since {@link takeAffected}, whether it was a gap before. */
  private readonly touched = new Map<string, boolean>();

  /** Counts what a file's check found, or stops counting it. */
  update(file: SourceFile, reported: readonly Reported[], isIn: boolean): void {
    for (const form of reported.map(formOf)) {
      if (form === undefined) continue;
      if (!this.touched.has(form)) this.touched.set(form, this.totals.has(form));
      const files = this.uses.get(form) ?? new Map<SourceFile, number>();
      const count = (files.get(file) ?? 0) + (isIn ? 1 : -1);
      if (count > 0) files.set(file, count);
      else files.delete(file);
      if (files.size > 0) this.uses.set(form, files);
      else this.uses.delete(form);
    }
  }

  /** Brings the totals up to date, and gives the files that now show something else. */
  takeAffected(): SourceFile[] {
    const affected = [...this.touched].flatMap(([form, wasGap]) => {
      const files = [...(this.uses.get(form) ?? [])];
      const before = this.totals.get(form);
      const count = files.reduce((sum, [, uses]) => sum + uses, 0);
      if (count < MIN_USES) {
        this.totals.delete(form);
        return wasGap ? files.map(([file]) => file) : [];
      }
      const first = files.map(([file]) => file).reduce((a, b) => (compare(a.absolute, b.absolute) <= 0 ? a : b));
      this.totals.set(form, { count, first });
      if (!before) return files.map(([file]) => file);
      return before.count === count && before.first === first ? [] : [before.first, first];
    });
    this.touched.clear();
    return affected;
  }

  /** What a file shows of a diagnostic: a gap appears once, at its first use. `shown` holds the file's gaps so far. */
  fold(file: SourceFile, reported: Reported, diagnostic: Diagnostic, shown: Set<string>): Diagnostic | undefined {
    const form = formOf(reported);
    const total = form === undefined ? undefined : this.totals.get(form);
    if (form === undefined || !total) return diagnostic;
    if (total.first !== file || shown.has(form)) return undefined;
    shown.add(form);
    const message = `${diagnostic.message.replace(/[^?]$/, '$&.')} The project has this ${total.count} times, so the rules may lack it`;
    return { ...diagnostic, severity: 'warning', message };
  }
}

function formOf(reported: Reported): string | undefined {
  return reported.suppressed || reported.in !== undefined ? undefined : (reported.args as { gap?: string }).gap;
}
