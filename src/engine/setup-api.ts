/** What can be known without a model: games, detection, settings, layers and rule downloads. It loads quickly. */
import { GAMES } from './games/catalogue';
import { GameCatalogue } from './setup/catalogue';
import { whyNotGame as whyNotAmong } from './setup/planning/base-game';
import { detectProject as detectAmong } from './setup/planning/detect-project';
import { planWorkspace as planAmong } from './setup/planning/plan';

const games = new GameCatalogue(GAMES);

export { GAMES };
export const KNOWN_GAMES = games.known;
export const detectProject = detectAmong.bind(undefined, games);
export const whyNotGame = whyNotAmong.bind(undefined, games);
export const planWorkspace = planAmong.bind(undefined, games);

export { isInFolders, isWithin } from './base/paths';
export type { GameId } from './base/types';
export type { Detection } from './setup/detection/detection';
export { isObject, statOf } from './setup/detection/folder';
export type { Game } from './setup/game';
export type { Notice, Overrides, RulesInfo, SetupInput, UserSettings } from './setup/planning/input';
export { type LauncherDatabaseReader, loadLauncherDatabaseReader } from './setup/planning/launcher';
export { SETTINGS_FILE } from './setup/planning/settings';
export type { ProjectSetup, WorkspaceSetup } from './setup/planning/plan';
export { isDownloadDue, type RemoteRules } from './setup/downloads/store';
export { type ArchiveRequest, fetchArchive } from './setup/downloads/fetch-archive';
export { type UpdateOptions, updateRules } from './setup/downloads/update';
