import { JOMINI } from '../families';
import type { GameProfile } from '../profile';
import { vic3 } from './game';

export const vic3Profile: GameProfile = {
  game: vic3,
  dialect: JOMINI,
  lints: [],
};
