import { CLAUSEWITZ } from '../families';
import type { GameProfile } from '../profile';
import { vic2 } from './game';

export const vic2Profile: GameProfile = {
  game: vic2,
  dialect: { ...CLAUSEWITZ, hasTextCommands: false, followsEventTargets: false },
  lints: [],
};
