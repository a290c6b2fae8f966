/** Sorting, shortening and comparing lists of diagnostics. */
import { compare } from '../base/compare';
import type { Diagnostic, FileDiagnostics } from '../base/types';
import { gravity } from '../resolve/mismatch';
import { identityOf } from './diagnostic';
import { aboutFile, notChecked, syntaxError } from './whole-file';

/** Per file. Past this, one more diagnostic gives the count. */
export const MAX_SHOWN = 300;

export const byPlace = (a: Diagnostic, b: Diagnostic): number =>
  a.range.start.line - b.range.start.line ||
  a.range.start.character - b.range.start.character ||
  compare(a.code, b.code) ||
  compare(a.message, b.message);

/** What a file lists of its diagnostics: the gravest, so that warnings never hide an error. */
export function capped(diagnostics: Diagnostic[]): Diagnostic[] {
  if (diagnostics.length <= MAX_SHOWN) return diagnostics;
  // A syntax error or a gap in the check may explain the rest, wherever it stands.
  const rank = ({ code, severity }: Diagnostic): number =>
    code === syntaxError.code || code === notChecked.code ? gravity('error') + 1 : gravity(severity);
  const gravest = diagnostics.toSorted((a, b) => rank(b) - rank(a));
  const { severity } = gravest[MAX_SHOWN];
  const detail = `${diagnostics.length - MAX_SHOWN} more problems in this file are not listed; fix the first ${MAX_SHOWN}`;
  const count = aboutFile(notChecked, { why: 'unlisted', detail }, severity === 'error' ? 'warning' : severity);
  return [...gravest.slice(0, MAX_SHOWN), count].sort(byPlace);
}

/** Those of `these` that `those` lacks. A fault that only moved is in both; one that changed its severity is not. */
export function difference(these: FileDiagnostics[], those: FileDiagnostics[]): FileDiagnostics[] {
  const others = new Map(those.map(({ file, diagnostics }) => [file, diagnostics]));
  const anywhere = (each: Diagnostic): string => `${each.severity} ${identityOf(each)}`;
  const onItsLine = (each: Diagnostic): string => `${each.range.start.line} ${anywhere(each)}`;
  return these.flatMap(({ file, diagnostics }) => {
    const other = others.get(file) ?? [];
    if (other === diagnostics) return [];
    // Of several like faults, the new one is most likely on a line that had none.
    const extra = without(without(diagnostics, other, onItsLine), without(other, diagnostics, onItsLine), anywhere);
    return extra.length > 0 ? [{ file, diagnostics: extra }] : [];
  });
}

/** Each of `taken` removes one item with its key. */
export function without<Keyed, T extends Keyed>(
  items: readonly T[],
  taken: readonly Keyed[],
  keyOf: (item: Keyed) => string,
): T[] {
  const counts = new Map<string, number>();
  for (const key of taken.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = counts.get(key) ?? 0;
    if (left > 0) counts.set(key, left - 1);
    return left === 0;
  });
}
