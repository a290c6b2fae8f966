import { CLAUSEWITZ } from '../families';
import type { GameProfile } from '../profile';
import { CLAUSEWITZ_WORDS } from '../vocabularies';
import { CK2_CORRECTIONS } from './corrections';
import { ck2 } from './game';
import { luaDefines } from '../../lints/script/lua-defines';
import { coloursAndIcons } from '../../lints/localisation/colours';
import { families } from '../../lints/script/families';

export const ck2Profile: GameProfile = {
  game: ck2,
  dialect: {
    ...CLAUSEWITZ,
    vocabulary: { ...CLAUSEWITZ_WORDS, clearScope: 'clear_event_target' },
    escapesWideText: true,
    idShapes: { 'enum[provinces]': 'integer' },
  },
  corrections: CK2_CORRECTIONS,
  lints: [luaDefines, coloursAndIcons(), families],
};
