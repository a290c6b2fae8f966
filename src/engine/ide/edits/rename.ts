import { addTo } from '../../base/add-to';
import { uniqueBy } from '../../base/collections';
import type { FileEdit, Range } from '../../base/types';
import { declarationsOf } from '../../model/declarations';
import { derivedKeys, ownersOfKey } from '../../model/derived-keys';
import { placesDefining, placesUsing } from '../../model/occurrences';
import { type SymbolAtPosition, type FilePosition, symbolAtPosition, likeliestSymbols } from '../../model/position';
import {
  placesOfName,
  type Occurrence,
  type SymbolId,
  placeKey,
  symbolKey,
  symbolSet,
  isNavigable,
} from '../../model/symbol';
import type { Project } from '../../resolve/project';
import type { Span } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { toFileEdit } from './editor-edits';
import { ownImpliedKeys } from '../implied-texts';
import { lookalikes } from './lookalikes';
import { requireUsable } from './new-name';
import { EditRefused, type Splice } from './request';

/** Each is searched for the texts that are named after it. */
const MOST_DEFINITIONS = 1000;

export type Refusal = { refused: string };

export interface RenamePlan {
  edits: FileEdit[];
  /** Words that are spelt alike, in places of which the rules say nothing. They may be uses too. */
  doubtful: FileEdit[];
}

interface Target extends Span {
  here: SymbolAtPosition;
  symbols: SymbolId[];
}

type Change = Splice & { file: SourceFile };

/** Spelt out, since spreading an object is slow and a name can have 15,000 uses. */
const changeOf = ({ file, start, end }: Occurrence, bytes: string): Change => ({ file, start, end, bytes });

function refusing<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof EditRefused) return { refused: error.message };
    throw error;
  }
}

export function prepareRename(project: Project, at: FilePosition): { range: Range; name: string } | Refusal {
  return refusing(() => {
    const { here, start, end } = targetAt(project, at);
    const lines = project.lines(here.file);
    return { range: lines.range(start, end), name: lines.text(start, end) };
  });
}

export function rename(project: Project, at: FilePosition & { newName: string }): RenamePlan | Refusal {
  return refusing(() => {
    const { symbols } = targetAt(project, at);
    const isConstant = symbols[0].set === project.sets.constant;
    const name = isConstant ? at.newName.trim().replace(/^@/, '') : at.newName.trim();
    const renames = symbols.flatMap((symbol) => [
      { symbol, name },
      ...[...derivedKeys(project, symbol), ...ownImpliedKeys(project, symbol, symbols)]
        .filter((key) => whyNotOwned(project, key) === undefined)
        .map((key) => ({ symbol: key, name: key.prefix + name + key.suffix })),
    ]);
    const sure = new Map<number, Change>();
    for (const { symbol, name: text } of renames) {
      requireUsable(project, symbol, text);
      for (const place of [
        ...placesDefining(project, symbol),
        ...placesUsing(project, symbol, { writtenOnly: true }),
      ]) {
        requireWritten(project, symbol, place);
        sure.set(placeKey(place), changeOf(place, text));
      }
    }
    const doubtful = lookalikes(project, symbols[0], sure).map((place) => changeOf(place, name));
    return { edits: byFile(project, [...sure.values()]), doubtful: byFile(project, doubtful) };
  });
}

function targetAt(project: Project, at: FilePosition): Target {
  const { sets } = project;
  const here = symbolAtPosition(project, at);
  const mention = here?.mentions[0];
  if (!here || !mention || here.file.kind === 'rules')
    throw new EditRefused('There is no name here that the mod defines.');
  if (mention.symbol.set === sets.file) throw new EditRefused('This is a file. Rename it in the file explorer.');
  if (mention.role === 'guess')
    throw new EditRefused('The rules do not say what this word means here. Rename it at its definition.');
  // The game finds such a key by its owner's name, so the two can only change together.
  const possible = mention.symbol.set === sets.localisationKey ? ownersOfKey(project, mention.symbol.name) : [];
  const owners = possible.filter(({ symbol }) => symbol.name === possible[0].symbol.name);
  const meant = owners.length > 0 ? owners.map(({ symbol }) => symbol) : likeliestSymbols(here);
  const all = [...meant, ...meant.flatMap((symbol) => twinsOf(project, symbol))];
  const symbols = uniqueBy(all, (symbol) => symbolKey(project, symbol));
  for (const symbol of symbols) {
    const reason = whyNotOwned(project, symbol) ?? whyProbablyNotOwned(project, symbol);
    if (reason) throw new EditRefused(`"${project.names.text(symbol.name)}" cannot be renamed: ${reason}.`);
  }
  const start = mention.start + (owners[0]?.at ?? 0);
  return { here, symbols, start, end: owners.length > 0 ? start + project.names.length(symbols[0].name) : mention.end };
}

/** The same thing in other sets: one statement may define it for several types, and a scope may be saved in several ways. */
function twinsOf(project: Project, symbol: SymbolId): SymbolId[] {
  const { rules, names, index, dialect } = project;
  if (symbol.within || symbol.set === project.sets.localisationKey) return [];
  const savedScopes = rules.sets.labelled(dialect.vocabulary.savedScopes).map(({ id }) => id);
  const own = new Set(declarationsOf(project, symbol).map(placeKey));
  const sets = new Set(index.about(names.fold(symbol.name)).map(({ set }) => symbolSet(project, set)));
  return [...sets]
    .filter((set) => set !== symbol.set && isNavigable(project, set))
    .map((set) => ({ set, name: symbol.name }))
    .filter(
      (twin) =>
        (savedScopes.includes(symbol.set) && savedScopes.includes(twin.set)) ||
        declarationsOf(project, twin).some((each) => own.has(placeKey(each))),
    );
}

function whyNotOwned(project: Project, symbol: SymbolId): string | undefined {
  const { rules, names, workspace } = project;
  if (rules.sets.find(symbol.set)?.fixed.has(names.fold(symbol.name))) return 'it is built into the game';
  const definitions = placesDefining(project, symbol);
  if (definitions.length === 0) return 'the mod does not define it';
  if (definitions.length > MOST_DEFINITIONS && rules.typeOfSet.has(symbol.set)) {
    return `it is defined more than ${MOST_DEFINITIONS} times`;
  }
  const holdsName = (file: SourceFile): boolean =>
    placesOfName(project, { file, start: 0, end: workspace.content(file).bytes.length }, symbol.name).length > 0;
  for (const file of new Set(definitions.map((place) => place.file))) {
    // A file that replaces one of the game's hides the game's definition from the index.
    const layers = symbol.within
      ? [file]
      : workspace.stack(file.key).filter((each) => each === file || holdsName(each));
    const foreign = layers.find(({ layer }) => layer.origin !== 'workspace');
    if (foreign) return `${foreign.layer.name} defines it, in ${foreign.path}`;
  }
  return undefined;
}

function whyProbablyNotOwned(project: Project, symbol: SymbolId): string | undefined {
  if (symbol.set !== project.sets.localisationKey || project.plan.closedWorld) return undefined;
  const replacing = placesDefining(project, symbol).find(({ file }) => file.key.includes('/replace/'));
  return replacing && `${replacing.file.path} is for replacing texts, and the game is not loaded to tell whose this is`;
}

function requireWritten(project: Project, { name }: SymbolId, { file, start, indirect }: Occurrence): void {
  if (!indirect && file.layer.origin === 'workspace') return;
  const place = `${file.path}:${project.lines(file).lineAt(start) + 1}`;
  const reason = indirect
    ? `at ${place} it comes from a file's name or from parameters`
    : `${file.layer.name} uses it, at ${place}`;
  throw new EditRefused(`"${project.names.text(name)}" cannot be renamed: ${reason}.`);
}

function byFile(project: Project, places: Change[]): FileEdit[] {
  const grouped = new Map<SourceFile, typeof places>();
  for (const place of places) addTo(grouped, place.file, place);
  return Array.from(grouped, ([file, own]) =>
    toFileEdit(
      project,
      file,
      own.sort((a, b) => a.start - b.start),
    ),
  );
}
