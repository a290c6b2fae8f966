import { relative, resolve } from 'node:path';
import type { Layer } from '../../base/types';
import type { GameCatalogue } from '../catalogue';
import { hasContent } from '../detection/content';
import { Folder } from '../detection/folder';
import { dataFolder, installedAround, modAround } from '../detection/install';
import type { Game } from '../game';
import { howToAllow, isSameFolder, realPath, type Reach } from '../reach';
import { isDlcText, unpacked } from './archive';
import { type Dlc, installedDlc } from './dlc';
import type { Notice } from './input';

/** Beside `game`, lowest first. */
const ENGINE_FOLDERS = ['clausewitz', 'jomini'];

export interface BaseGame {
  /** Empty when the game was not found. */
  layers: Layer[];
  notices: Notice[];
  /** The zips of its DLC, loaded or not. */
  inputs?: string[];
}

/** A folder that is said to hold the game. */
export interface Candidate {
  path: string;
  /** Who says so, as the start of a sentence. */
  source: string;
  /** Given when a mod may have chosen the folder or made its links. */
  reach?: Reach;
}

export interface DlcChoices {
  /** Where zips are unpacked. */
  archives: string;
  /** As the launcher names them. */
  disabled: string[];
}

/** A folder or a zip of the game. */
type Part = Pick<Dlc, 'name' | 'path'> & Partial<Dlc>;

function partsOf(data: Folder, game: Game, games: GameCatalogue, { disabled }: DlcChoices): Part[] {
  const install = data.name.toLowerCase() === 'game' ? data.parent : undefined;
  const engine = ENGINE_FOLDERS.flatMap((name) => install?.folder(name) ?? []);
  const off = new Set(disabled.map((id) => id.replaceAll('\\', '/').toLowerCase()));
  const dlc = installedDlc(data, games).filter(({ ids }) => !ids.some((id) => off.has(id)));
  return [...engine, { name: game.title, path: data.path }, ...dlc];
}

function loaded(parts: Part[], { archives }: DlcChoices): BaseGame {
  const notices: Notice[] = [];
  const layers = parts.flatMap(({ name, path, isZipped }): Layer[] => {
    try {
      const place = isZipped ? { root: unpacked(path, archives, isDlcText), archive: path } : { root: path };
      return [{ ...place, name, origin: 'vanilla', replacePaths: [] }];
    } catch (error) {
      const message = `The DLC ${name} is not loaded, so its names are unknown: ${(error as Error).message}.`;
      notices.push({ id: 'badDlc', message });
      return [];
    }
  });
  return { layers, notices, inputs: parts.flatMap(({ path, isZipped }) => (isZipped ? path : [])) };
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
  dlc: DlcChoices,
): BaseGame {
  const install = new Folder(path);
  const refusal = (why: string): Notice => ({
    id: 'badGamePath',
    message: `${source} points at ${install.path}. ${why}`,
  });
  const why = whyNotGame(games, path, game, mods);
  if (why) return { layers: [], notices: [refusal(why)] };
  const data = dataFolder(install, game) ?? install;
  const parts = partsOf(data, game, games, dlc);
  if (!reach) {
    const base = loaded(parts, dlc);
    return { ...base, layers: base.layers.map((layer) => ({ ...layer, followsAllLinks: true })) };
  }
  const withoutLinks = (part: string): string => resolve(realPath(path), relative(path, part));
  const isPermitted = (part: Part): boolean =>
    reach.permitsFolder(part.path, (real) => relative(real, withoutLinks(part.path)) === '');
  const strays = parts.filter((part) => !isPermitted(part));
  const isRefused = strays.some((part) => part.path === data.path);
  const base = loaded(isRefused ? [] : parts.filter((part) => !strays.includes(part)), dlc);
  const refusals = strays.map((part) =>
    refusal(
      `Its ${part.isZipped ? 'file' : 'folder'} ${part.path} is a link that leads out of it. ${howToAllow(reach)}`,
    ),
  );
  return { ...base, notices: [...refusals, ...base.notices] };
}

export function missingGame(game: Game): BaseGame {
  const message =
    `${game.title} was not found, so names that the game may define are not checked. ` +
    `Give its folder with the setting cwtools.cache.${game.id} or with --game-path.`;
  return { layers: [], notices: [{ id: 'noGame', message }] };
}
