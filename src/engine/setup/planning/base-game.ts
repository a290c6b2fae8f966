import { relative, resolve } from 'node:path';
import type { Layer } from '../../base/types';
import type { GameCatalogue } from '../catalogue';
import { hasContent } from '../detection/content';
import { Folder } from '../detection/folder';
import { dataFolder, installedAround, modAround } from '../detection/install';
import type { Game } from '../game';
import { howToAllow, isSameFolder, realPath, type Reach } from '../reach';
import type { Notice } from './input';

/** Beside `game`, lowest first. */
const ENGINE_FOLDERS = ['clausewitz', 'jomini'];
const DLC_FOLDERS = ['integrated_dlc', 'dlc'];

export interface BaseGame {
  /** Empty when the game was not found. */
  layers: Layer[];
  notices: Notice[];
}

/** A folder that is said to hold the game. */
export interface Candidate {
  path: string;
  /** Who says so, as the start of a sentence. */
  source: string;
  /** Given when a mod may have chosen the folder or made its links. */
  reach?: Reach;
}

function layersOf(data: Folder, game: Game, games: GameCatalogue): Layer[] {
  const layer = (folder: Folder, name = folder.name): Layer => ({
    root: folder.path,
    name,
    origin: 'vanilla',
    replacePaths: [],
  });
  const install = data.name.toLowerCase() === 'game' ? data.parent : undefined;
  const engine = ENGINE_FOLDERS.flatMap((name) => install?.folder(name) ?? []);
  const dlc = DLC_FOLDERS.flatMap((name) => data.folder(name)?.folders ?? []).filter((folder) =>
    hasContent(folder, games),
  );
  return [...engine.map((folder) => layer(folder)), layer(data, game.title), ...dlc.map((folder) => layer(folder))];
}

/** The folders whose stamps change when a DLC comes or goes. */
export function dlcFoldersOf(root: string): string[] {
  const parents = DLC_FOLDERS.flatMap((name) => new Folder(root).folder(name) ?? []);
  return parents.flatMap((parent) => [parent, ...parent.folders]).map(({ path }) => path);
}

/**
 * Why a folder is not this game, as a sentence; undefined when it is. `mods` are folders that are known to be mods,
 * whatever they look like.
 */
export function whyNotGame(games: GameCatalogue, path: string, game: Game, mods: string[] = []): string | undefined {
  const install = new Folder(path);
  const actual = installedAround(install, games);
  if (actual && game.footprint && actual !== game.id) return `It holds ${games.byId[actual].title}.`;
  const data = dataFolder(install, game);
  const given = [install, data ?? install];
  const [mod] = given.flatMap((folder) => modAround(folder, games) ?? []);
  if (mod && !given.includes(mod)) return `It is a part of the mod in ${mod.path}.`;
  const isInUse = !actual && given.some((folder) => mods.some((root) => isSameFolder(root, folder.path)));
  if (mod || isInUse) return 'It holds a mod, and not the game itself.';
  if (data || hasContent(install, games)) return undefined;
  return `It holds no ${game.title}: looked for common and game/common.`;
}

export function baseGameAt(
  { path, source, reach }: Candidate,
  game: Game,
  games: GameCatalogue,
  mods: string[],
): BaseGame {
  const install = new Folder(path);
  const refusal = (why: string): Notice => ({
    id: 'badGamePath',
    message: `${source} points at ${install.path}. ${why}`,
  });
  const why = whyNotGame(games, path, game, mods);
  if (why) return { layers: [], notices: [refusal(why)] };
  const data = dataFolder(install, game) ?? install;
  const layers = layersOf(data, game, games);
  if (!reach) return { layers: layers.map((layer) => ({ ...layer, followsAllLinks: true })), notices: [] };
  const withoutLinks = (root: string): string => resolve(realPath(path), relative(path, root));
  const isPermitted = ({ root }: Layer): boolean =>
    reach.permitsFolder(root, (real) => relative(real, withoutLinks(root)) === '');
  const strays = layers.filter((layer) => !isPermitted(layer));
  return {
    layers: strays.some(({ root }) => root === data.path) ? [] : layers.filter((layer) => !strays.includes(layer)),
    notices: strays.map(({ root }) =>
      refusal(`Its folder ${root} is a link that leads out of it. ${howToAllow(reach)}`),
    ),
  };
}

export function missingGame(game: Game): BaseGame {
  const message =
    `${game.title} was not found, so names that the game may define are not checked. ` +
    `Give its folder with the setting cwtools.cache.${game.id} or with --game-path.`;
  return { layers: [], notices: [{ id: 'noGame', message }] };
}
