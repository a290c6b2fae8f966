/** What can be known without a model: games, detection, settings, layers and rule downloads. It loads quickly. */
export { GAMES, KNOWN_GAMES } from './games/catalogue';
export type { Detection, ProjectKind } from './setup/detection/detection';
export { isFolder, isObject, isWithin, statOf } from './setup/detection/folder';
export type { Game, GameId } from './setup/game';
export { detectProject } from './setup/planning/detect-project';
export type { Notice, Overrides, RulesInfo, SetupInput, UserSettings } from './setup/planning/input';
export { readWorkspaceSettings, SETTINGS_FILE } from './setup/planning/settings';
export { defaultStorage } from './setup/planning/storage';
export { planWorkspace, type ProjectSetup, type WorkspaceSetup } from './setup/planning/plan';
export { isDownloadDue, type RemoteRules } from './setup/downloads/store';
export { updateRules } from './setup/downloads/update';
