/** What can be known without a model: games, detection, settings, layers and rule downloads. It loads quickly. */
export { GAMES, KNOWN_GAMES } from './games/catalogue';
export type { Detection, ProjectKind } from './games/detection';
export { isFolder, isObject, isWithin, statOf } from './games/folder';
export type { Game, GameId } from './games/game';
export { detectProject } from './planning/detect-project';
export type { Notice, Overrides, RulesInfo, SetupInput, UserSettings } from './planning/input';
export { readWorkspaceSettings, SETTINGS_FILE } from './planning/settings';
export { defaultStorage } from './planning/storage';
export { planWorkspace, type ProjectSetup, type WorkspaceSetup } from './planning/plan';
export { isDownloadDue, type RemoteRules } from './downloads/store';
export { updateRules } from './downloads/update';
