import type { Name } from '../base/names';
import { Fact } from '../db/name-index';
import { Phase } from '../db/summary';
import type { Project } from '../resolve/project';
import type { SourceFile } from '../vfs/source-file';
import { placesInExpansion } from './expansions';
import { constantPlaces, parametersIn } from './locals';
import { winnerFirst } from './overrides';
import { isSameName, occurrenceAt, symbolSet, type Occurrence, type SymbolId } from './symbol';

/** A definition as the index knows it, which costs no reading of its file. */
export interface DefiningFact {
  file: SourceFile;
  /** Of the token that holds the name. */
  start: number;
  spelling: Name;
  /** For a localisation key, its language's. */
  set: Name;
}

/** The one that the game uses comes first. For a flag or variable: where each file first sets it. */
export function definingFacts(project: Project, symbol: SymbolId): DefiningFact[] {
  const { names, index, sets, workspace } = project;
  const isIt = (set: Name): boolean =>
    set === symbol.set || (symbol.set === sets.localisationKey && symbolSet(project, set) === symbol.set);
  const definers = index
    .about(names.fold(symbol.name))
    .filter(({ set, spelling }) => isIt(set) && isSameName(project, symbol, spelling));
  const spellings = new Set(definers.map(({ spelling }) => spelling));
  const found: DefiningFact[] = [];
  for (const id of new Set(definers.map(({ file }) => file))) {
    const file = workspace.files[id];
    for (const facts of [project.summary(file).facts[Phase.Define], project.summary(file).facts[Phase.Collect]]) {
      for (const i of factsOfNames(facts, spellings)) {
        const spelling = facts[i + Fact.Name];
        if (!isIt(facts[i + Fact.Set])) continue;
        const start = facts[i + Fact.Offset];
        // A CSV row is one fact for each language.
        if (found.at(-1)?.file !== file || found.at(-1)?.start !== start)
          found.push({ file, start, spelling, set: facts[i + Fact.Set] });
      }
    }
  }
  return winnerFirst(project, found);
}

/** In order. A native search, since a file can have tens of thousands of facts and one query ask hundreds of times. */
export function factsOfNames(facts: Int32Array, spellings: Iterable<Name>): number[] {
  const found = [];
  for (const spelling of spellings) {
    for (let at = facts.indexOf(spelling); at >= 0; at = facts.indexOf(spelling, at + 1))
      if (at % Fact.Width === Fact.Name) found.push(at - Fact.Name);
  }
  return found.sort((a, b) => a - b);
}

/** Where a symbol's name is defined, in the order of {@link definingFacts}. */
export function definitionsOf(project: Project, symbol: SymbolId, limit: number = Infinity): Occurrence[] {
  const { sets, names, workspace } = project;
  const { set, name, within } = symbol;
  if (set === sets.file) {
    const layers = workspace.stack(names.text(name)).reverse();
    return layers.map((file) => ({ file, start: 0, end: 0, indirect: true }));
  }
  if (within && set === sets.parameter) {
    const first = parametersIn(project, within).find((each) => each.name === names.fold(name));
    return first ? [{ file: within.file, start: first.start, end: first.end }] : [];
  }
  if (set === sets.constant) {
    const files = within ? [within.file] : new Set(definingFacts(project, symbol).map(({ file }) => file));
    return [...files].flatMap((file) => constantPlaces(project, file, symbol).filter(({ defines }) => defines));
  }
  return definingFacts(project, symbol)
    .slice(0, limit)
    .map(({ file, start, spelling }) => {
      const written = occurrenceAt(project, file, start, spelling);
      return (written.indirect && placesInExpansion(project, file, start, spelling)[0]) || written;
    });
}
