import { findGameLog, gameLog } from './game-log';
import { mergeFiles } from './merge';
import { overrides, overridesPage, replacedTexts } from './overrides';

/** What keeps a released mod alive: its overrides, the game's patches and the game's log. */
export const UPKEEP_QUERIES = { overrides, overridesPage, replacedTexts, mergeFiles, findGameLog, gameLog };
