import { CLAUSEWITZ } from '../families';
import type { GameProfile } from '../profile';
import { paradox } from './game';

export const paradoxProfile: GameProfile = {
  game: paradox,
  dialect: CLAUSEWITZ,
  lints: [],
};
