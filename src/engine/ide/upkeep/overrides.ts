/** What the mods replace, merge with and lose to, by file and by definition. */
import { dirname, relative, resolve } from 'node:path';
import { addTo } from '../../base/add-to';
import { groupBy, uniqueBy } from '../../base/collections';
import { compare } from '../../base/compare';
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
import { lineAt, miss, type Line, type Miss } from '../answer';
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

/** The last answer, which serves every further page until a file or its results change. */
const answers = new WeakMap<Project, { revision: number; files: HiddenFile[]; definitions: DefinitionOverride[] }>();

/** Those in which an opened mod has a part, and those between two other mods. */
export function overrides(project: Project): { files: FileOverride[]; definitions: DefinitionOverride[] } {
  let known = answers.get(project);
  const revision = revisionOf(project);
  if (known?.revision !== revision) {
    const definitions = [...definitionOverrides(project), ...textOverrides(project)];
    answers.set(project, (known = { revision, files: fileOverrides(project), definitions }));
  }
  // The model does not follow what assets hold.
  const files = known.files.map(([file, override]) => {
    const winner = project.workspace.at(file.key);
    return { ...override, identical: winner !== undefined && areAlike(project, winner, file) };
  });
  return { files, definitions: known.definitions };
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

function fatesOf(
  project: Project,
  { strategy, ranked, winner, losers }: Outcome<Declaration>,
): Omit<DefinitionOverride, 'type' | 'id'> {
  const shown = ({ file, start }: Declaration): Copy & Line => ({
    ...copyOf(file),
    line: lineAt(project, file, start),
  });
  return {
    strategy,
    winner: winner ? shown(winner) : null,
    losers: losers.map(shown),
    others: ranked.filter((each) => each !== winner && !losers.includes(each)).map(shown),
  };
}

function definitionOverrides(project: Project): DefinitionOverride[] {
  const { rules, names } = project;
  const declared = findDeclarations(project, { sets: rules.typeOfSet, files: loadedFiles(project).filter(isMods) });
  const isShared = ({ set, name }: Declaration): boolean => project.definers(set, names.fold(name)).length > 1;
  const contested = uniqueBy(declared, (each) => symbolKey(project, each))
    .filter(isShared)
    .map((each) => ({ declaration: each, outcome: outcomeOf(project, each) }))
    .filter(({ outcome }) => isContested(outcome.ranked));
  // Several types may claim one statement.
  return uniqueBy(contested, ({ declaration }) => placeKey(declaration))
    .map(({ declaration: { set, name }, outcome }) => ({
      type: rules.typeOfSet.get(set)?.name ?? '',
      id: names.text(name),
      ...fatesOf(project, outcome),
    }))
    .sort((a, b) => compare(a.type, b.type) || compare(a.id, b.id));
}

/** In the languages that are checked, since the game's other ones are not loaded. */
function textOverrides(project: Project): DefinitionOverride[] {
  const { names, plan } = project;
  const files = loadedFiles(project, 'localisation');
  return plan.settings.languages.flatMap((language) => {
    const sets = new Set([project.sets.localisation(language)]);
    const ofMods = new Set(findDeclarations(project, { sets, files: files.filter(isMods) }).map(({ name }) => name));
    const copies = findDeclarations(project, { sets, files, test: (name) => ofMods.has(name) });
    return [...groupBy(copies, ({ name }) => name)]
      .filter(([, ofKey]) => ofKey.length > 1 && isContested(ofKey))
      .map(([name, ofKey]) => ({
        type: 'localisation',
        id: names.text(name),
        language,
        ...fatesOf(project, whoWins(project, names.fold(name), ofKey)),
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
