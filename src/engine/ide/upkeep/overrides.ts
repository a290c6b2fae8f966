/** What the mods replace, merge with and lose to, by file and by definition. */
import { dirname, relative, resolve } from 'node:path';
import { addTo } from '../../base/add-to';
import { groupBy, partition, uniqueBy } from '../../base/collections';
import { compare } from '../../base/compare';
import type { Name } from '../../base/names';
import type { Layer, Origin } from '../../base/types';
import { type Outcome, whoWins } from '../../db/overrides';
import { type DroppedArgs, droppedButUsed } from '../../lints/dropped';
import { type Declaration, findDeclarations, loadedFiles, outcomeOf } from '../../model/declarations';
import { droppedWith, isHidden } from '../../model/dropped';
import { revisionOf } from '../../model/revision';
import { placeKey, symbolKey } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import type { Strategy } from '../../schema/dialect';
import { Folder, statOf } from '../../setup/detection/folder';
import { dataFolder } from '../../setup/detection/install';
import { isDlcText, unpacked } from '../../setup/planning/archive';
import type { SourceFile } from '../../vfs/source-file';
import { lineAt, listing, miss, type Line, type Listing, type Miss, type Paging } from '../answer';
import { areAlike, isText } from './likeness';

/** A file or a definition of one layer. */
interface Copy {
  file: string;
  layer: string;
  origin: Origin;
}

export interface FileOverride {
  /** The logical path. */
  file: string;
  /** The copy that the game does not read. */
  loser: Copy;
  /** The layer that hides it. */
  by: string;
  /** The copy that takes its place. There is none under a `replace_path`. */
  winner?: Copy;
  /** The two differ in nothing but byte order mark and line ends. */
  identical: boolean;
  /** `usedBy` has the first use in each file of the game and the dependencies. */
  dropped: { type: string; id: string; usedBy: Line[] }[];
}

export interface DefinitionOverride {
  type: string;
  id: string;
  /** Of a localisation key, whose type is `localisation`. */
  language?: string;
  strategy: Strategy;
  /** Null where the copies merge, where they clash, and where the game's choice is not known. */
  winner: (Copy & Line) | null;
  losers: (Copy & Line)[];
  /** Those that neither win nor are known to lose. */
  others: (Copy & Line)[];
}

const isMods = ({ layer }: SourceFile): boolean => layer.origin !== 'vanilla';
const copyOf = ({ absolute, layer }: SourceFile): Copy => ({ file: absolute, layer: layer.name, origin: layer.origin });
/** Descriptors, thumbnails and notes lie at the top of every layer, and override nothing. */
const isContent = ({ key }: SourceFile): boolean => key.includes('/');

type HiddenFile = [SourceFile, Omit<FileOverride, 'identical'>];

/** Ranking the copies and finding their lines reads files, so it waits until a definition is shown. */
interface Contest extends Pick<DefinitionOverride, 'type' | 'id' | 'language'> {
  outcome(): Outcome<Declaration>;
}

export interface OverrideTotals {
  files: number;
  identical: number;
  dropped: number;
  stillUsed: number;
  definitions: number;
  keys: number;
}

/** How many of a file's dropped definitions a page has, and how many uses of each. */
const MOST_DROPPED = 20;
const MOST_USES = 3;

/** What was last found, which serves every further page until a file or its results change. */
const lastFound = new WeakMap<Project, { revision: number; files: HiddenFile[]; contests: Contest[] }>();

/** Those in which an opened mod has a part, and those between two other mods. */
function findOverrides(project: Project): { totals: OverrideTotals; files: FileOverride[]; contests: Contest[] } {
  let known = lastFound.get(project);
  const revision = revisionOf(project);
  if (known?.revision !== revision) {
    const contests = [...definitionContests(project), ...textContests(project)];
    lastFound.set(project, (known = { revision, files: fileOverrides(project), contests }));
  }
  const { contests } = known;
  // The model does not follow what assets hold.
  const files = known.files.map(([file, override]) => {
    const winner = project.workspace.at(file.key);
    return { ...override, identical: winner !== undefined && areAlike(project, winner, file) };
  });
  const dropped = files.flatMap((file) => file.dropped);
  const keys = contests.filter(({ language }) => language).length;
  const totals = {
    files: files.length,
    identical: files.filter(({ identical }) => identical).length,
    dropped: dropped.length,
    stillUsed: dropped.filter(({ usedBy }) => usedBy.length > 0).length,
    definitions: contests.length - keys,
    keys,
  };
  return { totals, files, contests };
}

export function overrides(project: Project): {
  totals: OverrideTotals;
  files: FileOverride[];
  definitions: DefinitionOverride[];
} {
  const { totals, files, contests } = findOverrides(project);
  return { totals, files, definitions: contests.map((each) => fatesOf(project, each)) };
}

/** Files that drop something, then the other files, then definitions. `filter` is part of a path, type or id. */
export function overridesPage(
  project: Project,
  { filter = '', ...paging }: Paging & { filter?: string },
): { totals: OverrideTotals } & Listing<(FileOverride & { droppedCount: number }) | DefinitionOverride> {
  const { totals, files, contests } = findOverrides(project);
  const wanted = filter.toLowerCase();
  const matches = (...words: string[]): boolean => wanted === '' || words.join('\n').toLowerCase().includes(wanted);
  const narrowed = files
    .map((each) => ({ ...each, dropped: each.dropped.filter(({ type, id }) => matches(each.file, type, id)) }))
    .filter(({ file, dropped }) => dropped.length > 0 || matches(file));
  const all = [
    ...partition(narrowed, ({ dropped }) => dropped.length > 0).flat(),
    ...contests.filter(({ type, id }) => matches(type, id)),
  ];
  return { totals, ...listing(all, paging, (each) => ('dropped' in each ? shortened(each) : fatesOf(project, each))) };
}

function shortened(file: FileOverride): FileOverride & { droppedCount: number } {
  const listed = file.dropped.toSorted((a, b) => b.usedBy.length - a.usedBy.length).slice(0, MOST_DROPPED);
  const dropped = listed.map((each) => ({ ...each, usedBy: each.usedBy.slice(0, MOST_USES) }));
  return { ...file, dropped, droppedCount: file.dropped.length };
}

function fileOverrides(project: Project): HiddenFile[] {
  const { workspace, names } = project;
  const uses = usesOfDropped(project);
  const hidden = workspace.files.filter((file) => isHidden(file) && isContent(file));
  return hidden
    .sort((a, b) => compare(a.key, b.key) || b.rank - a.rank)
    .flatMap((file): HiddenFile[] => {
      const hider = workspace.hiderOf(file);
      if (!hider || (hider.origin !== 'workspace' && !isMods(file))) return [];
      const winner = workspace.at(file.key);
      const dropped = droppedWith(project, file).map(({ type, name }) => {
        const id = names.text(name);
        return { type: type.name, id, usedBy: uses.get(`${file.path} ${id}`) ?? [] };
      });
      const path = (winner ?? file).path;
      return [[file, { file: path, loser: copyOf(file), by: hider.name, winner: winner && copyOf(winner), dropped }]];
    });
}

function usesOfDropped(project: Project): Map<string, Line[]> {
  const uses = new Map<string, Line[]>();
  for (const user of loadedFiles(project)) {
    for (const { code, args, related } of project.summary(user).reported) {
      if (code !== droppedButUsed.code || !related) continue;
      const { path, name } = args as DroppedArgs;
      addTo(uses, `${path} ${name}`, { file: related[0].file, line: related[0].range.start.line + 1 });
    }
  }
  return uses;
}

function isContested(copies: Declaration[]): boolean {
  const layers = new Set(copies.map(({ file }) => file.layer));
  const mods = [...layers].filter(({ origin }) => origin !== 'vanilla');
  return layers.size > 1 && (mods.length > 1 || mods[0]?.origin === 'workspace');
}

function fatesOf(project: Project, { outcome, ...named }: Contest): DefinitionOverride {
  const { strategy, ranked, winner, losers } = outcome();
  const shown = ({ file, start }: Declaration): Copy & Line => ({
    ...copyOf(file),
    line: lineAt(project, file, start),
  });
  return {
    ...named,
    strategy,
    winner: winner ? shown(winner) : null,
    losers: losers.map(shown),
    others: ranked.filter((each) => each !== winner && !losers.includes(each)).map(shown),
  };
}

function definitionContests(project: Project): Contest[] {
  const { rules, names } = project;
  const declared = findDeclarations(project, { sets: rules.typeOfSet, files: loadedFiles(project).filter(isMods) });
  const repeated = declared.filter(({ set, name }) => project.count(set, names.fold(name)) > 1);
  const isShared = ({ set, name, file }: Declaration): boolean =>
    project.index.about(names.fold(name), set).some((other) => project.workspace.files[other.file].rank !== file.rank);
  const contested = uniqueBy(repeated, (each) => symbolKey(project, each))
    .filter(isShared)
    .map((each) => ({ declaration: each, outcome: outcomeOf(project, each) }))
    .filter(({ outcome }) => isContested(outcome.ranked));
  // Several types may claim one statement.
  return uniqueBy(contested, ({ declaration }) => placeKey(declaration))
    .map(({ declaration: { set, name }, outcome }) => ({
      type: rules.typeOfSet.get(set)?.name ?? '',
      id: names.text(name),
      outcome: () => outcome,
    }))
    .sort((a, b) => compare(a.type, b.type) || compare(a.id, b.id));
}

/** In the languages that are checked, since the game's other ones are not loaded. */
function textContests(project: Project): Contest[] {
  const { names, plan } = project;
  const files = loadedFiles(project, 'localisation');
  return plan.settings.languages.flatMap((language) => {
    const set = project.sets.localisation(language);
    const sets = new Set([set]);
    const isRepeated = (name: Name): boolean => project.count(set, names.fold(name)) > 1;
    const ofMods = findDeclarations(project, { sets, files: files.filter(isMods), test: isRepeated });
    const repeated = new Set(ofMods.map(({ name }) => name));
    const copies = findDeclarations(project, { sets, files, test: (name) => repeated.has(name) });
    return [...groupBy(copies, ({ name }) => name)]
      .filter(([, ofKey]) => ofKey.length > 1 && isContested(ofKey))
      .map(([name, ofKey]) => ({
        type: 'localisation',
        id: names.text(name),
        language,
        outcome: () => whoWins(project, names.fold(name), ofKey),
      }))
      .sort((a, b) => compare(a.id, b.id));
  });
}

export interface ReplacedText {
  file: string;
  /** The file directly beneath it, of the game or a dependency. */
  current?: string;
  /** The same path in the old game. */
  old?: string;
}

/** `path` is the layer's folder or zip in the old game, which may lack that DLC. */
function oldFolderOf({ root, archive }: Layer, path: string): Folder[] {
  if (!archive) return [new Folder(path)];
  return statOf(path) ? [new Folder(unpacked(path, dirname(dirname(root)), isDlcText))] : [];
}

/** Every text file of the opened mods, with the files that it replaces now and replaced in the game at `from`. */
export function replacedTexts(project: Project, { from }: { from?: string }): ReplacedText[] | Miss {
  const { workspace, plan, game } = project;
  const ofGame = plan.layers.filter(({ origin }) => origin === 'vanilla');
  if (ofGame.length === 0) return miss('no_game', `${game.title} is not loaded. Give its folder, and try again.`);
  const main = ofGame.find(({ name }) => name === game.title) ?? ofGame[0];
  const oldMain = from === undefined ? undefined : (dataFolder(new Folder(from), game)?.path ?? from);
  const oldLayers = ofGame.flatMap((layer) =>
    oldMain ? oldFolderOf(layer, resolve(oldMain, relative(main.root, layer.archive ?? layer.root))) : [],
  );
  const texts = workspace.files
    .filter((file) => file.layer.origin === 'workspace' && file.onDisk && isContent(file) && isText(file))
    .sort((a, b) => compare(a.key, b.key))
    .map((file) => {
      const beneath = workspace
        .stack(file.key)
        .findLast(({ rank, onDisk, layer }) => rank < file.rank && onDisk && !layer.isOnlyInPlayset);
      const inOldGame = beneath && isMods(beneath) ? [] : oldLayers.flatMap((layer) => layer.file(file.path) ?? []);
      return { file: file.absolute, current: beneath?.absolute, old: inOldGame.at(-1) };
    });
  if (from === undefined || texts.some(({ old }) => old) || !texts.some(({ current }) => current)) return texts;
  return miss('not_a_game', `${from} has none of the files that the mod replaces. Name the old game's folder.`);
}
