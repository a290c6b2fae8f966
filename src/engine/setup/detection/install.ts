import type { GameCatalogue } from '../catalogue';
import { realPath } from '../reach';
import { isContentName } from './content';
import { readDescriptor } from './descriptor';
import { Folder } from './folder';
import type { GameId } from '../../base/types';
import type { Game } from '../game';

/** Where an install keeps `common`: the Microsoft Store puts everything under `Content`. */
const DATA_FOLDERS = ['game', '', 'Content/game', 'Content'];

/** The folder of an install that holds the game's script. An install is judged by its contents, not its name. */
export function dataFolder(install: Folder, game: Game): Folder | undefined {
  return DATA_FOLDERS.map((path) => (path ? install.folder(path) : install)).find((folder) =>
    ['common', ...game.contentRoots.map((root) => `${root}/common`)].some((path) => folder?.folder(path)),
  );
}

/** The game that is installed in this folder, going by its launcher settings or its program. */
function installedGame(folder: Folder, games: GameCatalogue): GameId | undefined {
  const launcher = folder.json('launcher-settings.json') ?? folder.json('launcher/launcher-settings.json');
  const game =
    games.named(launcher?.gameId) ??
    games.known.find(({ footprint: { executable } }) => folder.file(executable) ?? folder.file(`${executable}.exe`));
  return game && dataFolder(folder, game) ? game.id : undefined;
}

/** As {@link installedGame}, but also for the install's `game` folder. */
export function installedAround(folder: Folder, games: GameCatalogue): GameId | undefined {
  const above = folder.name.toLowerCase() === 'game' ? folder.parent : undefined;
  return installedGame(folder, games) ?? (above && installedGame(above, games));
}

/** The game of the Steam Workshop item that this folder is. */
export function workshopGame(folder: Folder, games: GameCatalogue): GameId | undefined {
  const appId = /[\\/]workshop[\\/]content[\\/](\d+)[\\/][^\\/]+$/i.exec(folder.path)?.[1];
  return games.known.find(({ footprint }) => footprint.steamAppId === Number(appId))?.id;
}

/** Whether a folder lies where a launcher looks for mods: in the user's `mod` folder, or in that of an older game. */
function isAmongMods({ parent }: Folder, games: GameCatalogue): boolean {
  const owner = parent?.name.toLowerCase() === 'mod' ? parent.parent : undefined;
  if (!owner) return false;
  return owner.parent?.name.toLowerCase() === 'paradox interactive' || installedGame(owner, games) !== undefined;
}

/**
 * The mod that this folder is, or among whose content it lies. A copy of the game has the same folders as a mod, so only
 * a descriptor or the folder's place can tell.
 */
export function modAround(folder: Folder, games: GameCatalogue): Folder | undefined {
  const isMod = (root: Folder): boolean =>
    !installedAround(root, games) &&
    Boolean(readDescriptor(root) ?? workshopGame(root, games) ?? isAmongMods(root, games));
  if (isMod(folder) || isMod(new Folder(realPath(folder.path)))) return folder;
  for (let inner = folder; inner.parent; inner = inner.parent) {
    if (isContentName(inner.name, games) && isMod(inner.parent)) return inner.parent;
  }
  return undefined;
}
