import { hasContent } from '../detection/content';
import type { GameCatalogue } from '../catalogue';
import { Folder } from '../detection/folder';
import type { Game } from '../game';
import { dataFolder, installedGame } from '../detection/install';
import type { Layer } from '../../base/types';
import type { Notice } from './input';
import { findSteamInstall, type Machine } from './machine';

/** Beside `game`, lowest first. */
const ENGINE_FOLDERS = ['clausewitz', 'jomini'];
const DLC_FOLDERS = ['integrated_dlc', 'dlc'];

export interface BaseGame {
  /** Empty when the game was not found. */
  layers: Layer[];
  notices: Notice[];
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

/** The game in a folder that the user named, by way of `source`. */
export function baseGameAt(path: string, source: string, game: Game, games: GameCatalogue): BaseGame {
  const install = new Folder(path);
  const refuse = (why: string): BaseGame => ({
    layers: [],
    notices: [{ id: 'badGamePath', message: `${source} points at ${install.path}, ${why}.` }],
  });
  const actual = installedGame(install, games);
  if (actual && game.footprint && actual !== game.id) return refuse(`which holds ${games.byId[actual].title}`);
  const data = dataFolder(install, game) ?? (hasContent(install, games) ? install : undefined);
  if (!data) return refuse(`which holds no ${game.title}: looked for common and game/common`);
  return { layers: layersOf(data, game, games), notices: [] };
}

export function findBaseGame(game: Game, machine: Machine, games: GameCatalogue): BaseGame {
  if (!game.footprint) return { layers: [], notices: [] };
  const install = findSteamInstall(game, machine);
  if (install) return baseGameAt(install.path, 'Steam', game, games);
  const message =
    `${game.title} was not found, so names that the game may define are not checked. ` +
    `Give its folder with the setting cwtools.cache.${game.id} or with --game-path.`;
  return { layers: [], notices: [{ id: 'noGame', message }] };
}
