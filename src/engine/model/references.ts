/**
 * References as each file's analysis recorded them, in every layer. Asking costs no reading of files.
 * These reads are not recorded as dependencies, so they are for queries. A lint asks `usesIn` instead.
 */
import { uniqueBy } from '../base/collections';
import type { Name } from '../base/names';
import { Reference as Column } from '../db/name-index';
import { nextNamed } from '../db/referrers';
import type { Project } from '../resolve/project';
import type { SourceFile } from '../vfs/source-file';
import { declarationsOf } from './declarations';
import { ownersOfKey } from './derived-keys';
import { isSameName, type SymbolId } from './symbol';

export interface Reference extends SymbolId {
  file: SourceFile;
  /** Of the token that holds the name. For what an inline script produces, that of the call. */
  start: number;
  /** The name is not written: the game derives it from this definition's, as it does a decision's text. */
  impliedBy?: SymbolId;
}

/** Makes no object for a reference, so that completion can pass over all of them at a keystroke. */
export function eachReference(
  project: Project,
  file: SourceFile,
  visit: (set: Name, name: Name, start: number) => void,
): void {
  const { references } = project.summary(file);
  for (let i = 0; i < references.length; i += Column.Width)
    visit(references[i + Column.Set], references[i + Column.Name], references[i + Column.Offset]);
}

/** Those that a file writes and that pass a test. */
export function referencesIn(
  project: Project,
  file: SourceFile,
  test: (set: Name, name: Name, start: number) => boolean,
): Reference[] {
  const found: Reference[] = [];
  eachReference(project, file, (set, name, start) => test(set, name, start) && found.push({ set, name, file, start }));
  return found;
}

/** The references that are written with a name, whatever they take it for: the mod's first, the game's last. */
export function referencesNamed(project: Project, name: Name, files?: readonly SourceFile[]): Reference[] {
  const { names } = project;
  const folded = names.fold(name);
  const searched = files ?? project.referrers(folded);
  const found: Reference[] = [];
  // A graph asks this for hundreds of names, of files with tens of thousands of references. So it makes no call for each.
  for (const file of searched) {
    const { references } = project.summary(file);
    for (let i = 0; (i = nextNamed(names, references, folded, i)) >= 0; i += Column.Width) {
      const spelling = references[i + Column.Name];
      found.push({ set: references[i + Column.Set], name: spelling, file, start: references[i + Column.Offset] });
    }
  }
  return found;
}

/** Written and implied: the mod's first, the game's last. Setting a flag or variable counts as one. */
export function referencesTo(project: Project, symbol: SymbolId, files?: readonly SourceFile[]): Reference[] {
  const written = referencesNamed(project, symbol.name, files).filter(
    ({ set, name }) => set === symbol.set && isSameName(project, symbol, name),
  );
  const owners = symbol.set === project.sets.localisationKey ? ownersOfKey(project, symbol.name) : [];
  const implied = owners.flatMap(({ symbol: owner }) =>
    declarationsOf(project, owner)
      .filter(({ file, name }) => name === owner.name && (!files || files.includes(file)))
      .map(({ file, start }): Reference => ({ set: symbol.set, name: symbol.name, file, start, impliedBy: owner })),
  );
  // Several types may claim one statement.
  const once = uniqueBy(implied, ({ file, start }) => `${file.id} ${start}`);
  return once.length === 0 ? written : [...once, ...written].sort((a, b) => b.file.rank - a.file.rank);
}
