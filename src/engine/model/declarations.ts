/** Names as the index knows them: which file puts which name in which set. Asking costs no reading of files. */
import { uniqueBy } from '../base/collections';
import type { Name } from '../base/names';
import { Fact } from '../db/name-index';
import { whoWins, type Outcome } from '../db/overrides';
import { Phase } from '../db/summary';
import type { Project } from '../resolve/project';
import type { FileKind, SourceFile } from '../vfs/source-file';
import { isSameName, symbolSet, type SymbolId } from './symbol';

/** A definition's name, a localisation key, or the place where a file first sets a flag or variable. */
export interface Declaration {
  /** For a localisation key, its language's. */
  set: Name;
  /** As spelt. */
  name: Name;
  file: SourceFile;
  /** Of the token that holds the name. */
  start: number;
}

export interface DeclarationSearch {
  sets: Pick<ReadonlySet<Name>, 'has'>;
  test?: (name: Name) => boolean;
  /** By default, every script file that the game reads. */
  files?: readonly SourceFile[];
}

/** The mod's files first, then dependencies', then the game's, and each layer's by path. */
export const modFirst = (a: SourceFile, b: SourceFile): number => b.rank - a.rank || (a.key < b.key ? -1 : 1);

/** The files that the game reads, in the order of {@link modFirst}. */
export function loadedFiles(
  project: Project,
  kind: FileKind = project.plan.rulesOnly ? 'rules' : 'script',
): SourceFile[] {
  const files = project.loadedFiles().filter((file) => file.visible && file.kind === kind);
  return files.sort(modFirst);
}

/** The files that get diagnostics: as a rule, the mod's. */
export function checkedFiles(project: Project): SourceFile[] {
  return project.loadedFiles().filter((file) => project.isReported(file));
}

/** The files that put a name in any of these sets, by id. This is not recorded as a dependency. */
export function filesDeclaring({ index, workspace }: Project, sets: Iterable<Name>): SourceFile[] {
  const declares = new Uint8Array(workspace.files.length);
  for (const set of sets) index.eachMember(set, (_, file) => (declares[file] = 1));
  return workspace.files.filter((_, id) => declares[id]);
}

const factsOf = (project: Project, file: SourceFile): Int32Array[] => project.summary(file).facts.slice(0, Phase.Check);

/** Makes no object for a declaration, so that completion can pass over all of them at a keystroke. */
export function eachDeclaration(
  project: Project,
  { sets, test, files = loadedFiles(project) }: DeclarationSearch,
  visit: (set: Name, name: Name, file: SourceFile, start: number) => void,
): void {
  // Facts come in runs of one set.
  let set = -1;
  let isWanted = false;
  for (const file of files) {
    for (const facts of factsOf(project, file)) {
      for (let i = 0; i < facts.length; i += Fact.Width) {
        if (facts[i + Fact.Set] !== set) isWanted = sets.has((set = facts[i + Fact.Set]));
        const name = facts[i + Fact.Name];
        if (isWanted && (!test || test(name))) visit(set, name, file, facts[i + Fact.Offset]);
      }
    }
  }
}

/** A lint that calls this depends on the sets, which must then be a `Set`. */
export function findDeclarations(project: Project, search: DeclarationSearch): Declaration[] {
  if (search.sets instanceof Set) for (const set of search.sets) project.tracker.note(set);
  const found: Declaration[] = [];
  eachDeclaration(project, search, (set, name, file, start) => found.push({ set, name, file, start }));
  return found;
}

export function declarationsIn(project: Project, file: SourceFile): Declaration[] {
  project.fileAt(file.key);
  return findDeclarations(project, { sets: { has: (set) => set !== project.sets.amended }, files: [file] });
}

/** The set of the keys of a YML file, which tells its language without reading it. */
export const languageSetOf = (project: Project, file: SourceFile): Name | undefined =>
  factsOf(project, file)[Phase.Define][Fact.Set];

/** Every declaration of a symbol, and which of them the game uses. A localisation key needs a language's set. */
export function outcomeOf(project: Project, symbol: SymbolId): Outcome<Declaration> {
  const { set } = symbol;
  const folded = project.names.fold(symbol.name);
  const base = { set: symbolSet(project, set), name: symbol.name };
  const spellings = new Set(project.index.about(folded, set).map(({ spelling }) => spelling));
  const found: Declaration[] = [];
  for (const file of project.definers(set, folded)) {
    for (const name of [...spellings].filter((spelling) => isSameName(project, base, spelling))) {
      for (const facts of factsOf(project, file)) {
        // A native search, since a file can have tens of thousands of facts and one query ask hundreds of times.
        for (let at = facts.indexOf(name); at >= 0; at = facts.indexOf(name, at + 1)) {
          const fact = at - Fact.Name;
          if (fact % Fact.Width === 0 && facts[fact + Fact.Set] === set)
            found.push({ set, name, file, start: facts[fact + Fact.Offset] });
        }
      }
    }
  }
  const outcome = whoWins(project, folded, found);
  const isDefinition = (project.rules.sets.find(set)?.kind ?? 'type') === 'type' && !project.plan.rulesOnly;
  if (isDefinition) return outcome;
  // Setting a flag twice overrides nothing.
  const ranked = found.sort((a, b) => (a.file === b.file ? a.start - b.start : modFirst(a.file, b.file)));
  return { strategy: 'merge', ranked, merged: ranked, losers: [] };
}

/** The one that the game uses comes first. A localisation key's come language by language, the selected ones first. */
export function declarationsOf(project: Project, symbol: SymbolId): Declaration[] {
  const { sets, plan, game } = project;
  if (symbol.set !== sets.localisationKey) return outcomeOf(project, symbol).ranked;
  const languages = new Set([...plan.settings.languages, ...game.localisation.languages, '']);
  const all = [...languages].flatMap((each) => outcomeOf(project, { ...symbol, set: sets.localisation(each) }).ranked);
  // A CSV row declares its key once for each language.
  return uniqueBy(all, ({ file, start }) => `${file.id} ${start}`);
}
