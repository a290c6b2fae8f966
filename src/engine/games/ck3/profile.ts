import { JOMINI } from '../families';
import type { GameProfile } from '../profile';
import { ck3 } from './game';

export const ck3Profile: GameProfile = {
  game: ck3,
  dialect: JOMINI,
  lints: [],
};
