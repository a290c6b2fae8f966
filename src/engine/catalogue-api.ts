/** The little that the command line needs to read its options, before it knows what else to load. */
export type { GameId } from './base/types';
export { GAMES } from './games/catalogue';
export { isFolder } from './setup/detection/folder';
export type { Overrides } from './setup/planning/input';
export { cacheFolder } from './setup/planning/storage';
export { isHostAddress } from './setup/reach';
