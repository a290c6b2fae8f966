import type { GameCatalogue } from '../catalogue';
import type { Folder } from './folder';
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
export function installedGame(folder: Folder, games: GameCatalogue): GameId | undefined {
  const launcher = folder.json('launcher-settings.json') ?? folder.json('launcher/launcher-settings.json');
  const game =
    games.named(launcher?.gameId) ??
    games.known.find(({ footprint: { executable } }) => folder.file(executable) ?? folder.file(`${executable}.exe`));
  return game && dataFolder(folder, game) ? game.id : undefined;
}
