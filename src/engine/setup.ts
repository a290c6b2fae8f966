/** What can be known without a model: games, detection, settings, layers and rule downloads. It loads quickly. */
export { GAMES } from './games/catalogue';
export type { Detection, ProjectKind } from './games/detection-result';
export type { Game, GameId } from './games/game';
export type { Notice, Overrides, RulesInfo, SetupInput, UserSettings } from './games/settings-shape';
