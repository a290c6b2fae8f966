/** What the contents of a folder give away. */
import type { GameCatalogue } from '../catalogue';
import type { Folder } from './folder';

const LOCALISATION_FOLDERS = ['localisation', 'localisation_synced', 'localization'];
const CONTENT_FOLDERS = [
  ...['common', 'events', 'history', 'map', 'map_data', 'prescripted_countries', 'interface', 'gfx', 'gui'],
  ...['decisions', 'setup', ...LOCALISATION_FOLDERS],
];

const SCRIPT = /\.(txt|gui|gfx|asset)$/i;
/** Any project has YAML and CSV files, so these count only where the games keep them. */
const LOCALISATION = /\.(ya?ml|csv)$/i;
const ENTRIES_PER_FOLDER = 64;

type SomeGames = Pick<GameCatalogue, 'known'>;

const rootNames = (games: SomeGames): string[] => games.known.flatMap((game) => game.contentRoots);
const markers = (games: SomeGames): string[] => [
  ...new Set(games.known.flatMap(({ footprint }) => [...footprint.ownFolders, ...footprint.typicalFolders])),
];
const present = (folder: Folder, paths: string[]): string[] => paths.filter((path) => folder.folder(path));

export const contentFolders = (folder: Folder): string[] => present(folder, CONTENT_FOLDERS);
export const contentRoots = (folder: Folder, games: GameCatalogue): string[] => present(folder, rootNames(games));

/** Whether a mod could keep game files in a top-level folder of this name. */
export const isContentName = (name: string, games: SomeGames): boolean =>
  [CONTENT_FOLDERS, rootNames(games), markers(games)].some((names) => names.includes(name.toLowerCase()));

export const hasContent = (folder: Folder, games: GameCatalogue): boolean =>
  folder.folders.some(({ name }) => isContentName(name, games));

/** Whether a file that a game would load lies in this subfolder, or up to two levels below it. */
export function hasPayload(mod: Folder, path: string): boolean {
  const payload = LOCALISATION_FOLDERS.includes(path) ? LOCALISATION : SCRIPT;
  const search = (folder: Folder, depth: number): boolean =>
    folder.files.some((file) => payload.test(file)) ||
    (depth > 0 && folder.folders.slice(0, ENTRIES_PER_FOLDER).some((child) => search(child, depth - 1)));
  const start = mod.folder(path);
  return start !== undefined && search(start, 2);
}

/** The folders here that are typical of some game and are not empty. */
export const markerFolders = (folder: Folder, games: GameCatalogue): string[] =>
  markers(games).filter((path) => hasPayload(folder, path));
