import { CLAUSEWITZ } from '../families';
import type { GameProfile } from '../profile';
import { eu4 } from './game';

export const eu4Profile: GameProfile = {
  game: eu4,
  dialect: {
    ...CLAUSEWITZ,
    escapesWideText: true,
    thisWords: ['hidden_effect', 'hidden_trigger', 'and', 'or', 'nor', 'not'],
    hasRootFrom: false,
    checksCalls: true,
    idShapes: { ...CLAUSEWITZ.idShapes, '<province_id>': 'integer' },
  },
  lints: [],
};
