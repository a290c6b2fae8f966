import { JOMINI } from '../families';
import type { GameProfile } from '../profile';
import { eu5 } from './game';

export const eu5Profile: GameProfile = {
  game: eu5,
  dialect: JOMINI,
  lints: [],
};
