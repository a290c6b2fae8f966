/** Exactly where a symbol's name is written: what an editor selects and a rename changes. This reads files. */
import { uniqueBy } from '../base/collections';
import type { Name } from '../base/names';
import type { Project } from '../resolve/project';
import { ROOT } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { argumentsFor } from './arguments';
import { checkedFiles, declarationsOf, loadedFiles } from './declarations';
import { placesInExpansion } from './expansions';
import { guiUses } from './gui';
import { inlineCallsTo } from './inline-calls';
import { constantPlaces, parametersIn } from './locals';
import { referencesTo } from './references';
import { bytesOfName, occurrenceAt, placeKey, type Occurrence, type SymbolId } from './symbol';
import { wordsOfStatement } from './words';

export interface UseSearch {
  /** By default, those of every layer. */
  files?: readonly SourceFile[];
  limit?: number;
  /** Leaves out the definitions whose name only implies the symbol's, which an edit must not touch. */
  writtenOnly?: boolean;
}

/** Where a symbol's name is defined. The one that the game uses comes first. */
export function placesDefining(project: Project, symbol: SymbolId, limit: number = Infinity): Occurrence[] {
  const { sets, names, workspace } = project;
  const { set, name, within } = symbol;
  if (set === sets.file) {
    const layers = workspace.stack(names.text(name)).reverse();
    return layers.map((file) => ({ file, start: 0, end: 0, indirect: true }));
  }
  if (within && set === sets.parameter) return parameterPlaces(project, symbol).slice(0, 1);
  if (set === sets.constant) {
    const files = within ? [within.file] : new Set(declarationsOf(project, symbol).map(({ file }) => file));
    return [...files].flatMap((file) => constantPlaces(project, file, symbol).filter(({ defines }) => defines));
  }
  return declarationsOf(project, symbol)
    .slice(0, limit)
    .map(({ file, start, name }) => placesAt(project, file, start, name)[0]);
}

/** Where a symbol is used, each place once: the mod's first, the game's last. */
export function placesUsing(project: Project, symbol: SymbolId, search: UseSearch = {}): Occurrence[] {
  const found = new Map<number, Occurrence>();
  for (const place of eachUse(project, symbol, search)) {
    if (found.set(placeKey(place), place).size >= (search.limit ?? Infinity)) break;
  }
  return [...found.values()];
}

function* eachUse(project: Project, symbol: SymbolId, { files, writtenOnly }: UseSearch): Generator<Occurrence> {
  const { sets, names, workspace } = project;
  const { set, name, within } = symbol;
  const template = set === sets.file ? workspace.at(names.text(name)) : undefined;
  if (within && set === sets.parameter) {
    yield* parameterPlaces(project, symbol);
    yield* argumentsFor(project, name, within).filter(({ file }) => !files || files.includes(file));
  } else if (set === sets.constant) yield* constantUses(project, symbol, files ?? checkedFiles(project));
  else if (set === sets.guiType || set === sets.guiTemplate)
    yield* guiUses(project, symbol, files ?? loadedFiles(project));
  else if (set === sets.named) yield* wordsLike(project, name, files);
  else if (template && project.isInlineScript(template)) {
    for (const { file, nameNode } of inlineCallsTo(project, template)) {
      const [, { start, end }] = wordsOfStatement(project.tree(file), nameNode);
      if (!files || files.includes(file)) yield { file, start, end, indirect: true };
    }
  } else {
    // All that one call of an inline script produces is recorded at that call, and one search finds it all.
    const references = uniqueBy(referencesTo(project, symbol, files), (each) => `${placeKey(each)} ${each.name}`);
    for (const { file, start, name: spelling, impliedBy } of references) {
      if (set === sets.file) yield occurrenceAt(project, file, start, spelling);
      else if (!impliedBy || !writtenOnly) yield* placesAt(project, file, start, impliedBy?.name ?? spelling);
    }
  }
}

/** Where a name that was recorded at an offset is written. It gives at least one place. */
function placesAt(project: Project, file: SourceFile, start: number, name: Name): Occurrence[] {
  const written = occurrenceAt(project, file, start, name);
  const expanded = written.indirect ? placesInExpansion(project, file, start, name) : [];
  return expanded.length > 0 ? expanded : [written];
}

function parameterPlaces(project: Project, { name, within }: SymbolId): Occurrence[] {
  if (!within) return [];
  const own = parametersIn(project, within).filter((each) => each.name === project.names.fold(name));
  return own.map(({ start, end }) => ({ file: within.file, start, end }));
}

function* constantUses(project: Project, symbol: SymbolId, files: readonly SourceFile[]): Generator<Occurrence> {
  const { names } = project;
  const { name, within } = symbol;
  const isShadowed = (file: SourceFile): boolean =>
    !within && !project.holdsConstants(file) && project.constants.of(file).has(names.fold(name));
  for (const file of within ? [within.file] : scriptsWith(project, names.slice(name, 1), files)) {
    if (!isShadowed(file)) yield* constantPlaces(project, file, symbol).filter(({ defines }) => !defines);
  }
  const texts = within ? [] : files.filter(({ kind }) => kind === 'localisation');
  for (const { file, start } of referencesTo(project, symbol, texts))
    yield { file, start: start + 1, end: start + names.length(name) };
}

/** The script files whose text holds a spelling. */
function scriptsWith(project: Project, name: Name, files: readonly SourceFile[]): SourceFile[] {
  const bytes = bytesOfName(project, name);
  return files.filter((file) => file.kind === 'script' && project.workspace.content(file).bytes.includes(bytes));
}

/** Every key and value that is spelt so, whatever it means. By default, in the checked files. */
export function* wordsLike(project: Project, name: Name, files?: readonly SourceFile[]): Generator<Occurrence> {
  for (const file of scriptsWith(project, name, files ?? checkedFiles(project))) {
    const tree = project.tree(file);
    for (const node of tree.descendants(ROOT)) {
      if (tree.keySpelling(node) !== name && tree.valueSpelling(node) !== name) continue;
      for (const { spelling, start, end } of wordsOfStatement(tree, node))
        if (spelling === name) yield { file, start, end };
    }
  }
}
