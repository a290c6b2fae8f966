import { CLAUSEWITZ } from '../families';
import type { GameProfile } from '../profile';
import { ck2 } from './game';

export const ck2Profile: GameProfile = {
  game: ck2,
  dialect: { ...CLAUSEWITZ, escapesWideText: true, idShapes: { 'enum[provinces]': 'integer' } },
  lints: [],
};
