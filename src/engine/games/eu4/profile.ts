import { CLAUSEWITZ } from '../families';
import type { GameProfile } from '../profile';
import { CLAUSEWITZ_WORDS } from '../vocabularies';
import { EU4_CORRECTIONS } from './corrections';
import { eu4 } from './game';
import { circlesInsideBlocks } from '../../lints/script/prerequisite-circles';
import { missionDiagrams } from './mission-diagram';
import { luaDefines } from '../../lints/script/lua-defines';
import { coloursAndIcons } from '../../lints/localisation/colours';

export const eu4Profile: GameProfile = {
  game: eu4,
  diagrams: [missionDiagrams],
  dialect: {
    ...CLAUSEWITZ,
    vocabulary: CLAUSEWITZ_WORDS,
    escapesWideText: true,
    thisWords: ['hidden_effect', 'hidden_trigger', 'and', 'or', 'nor', 'not'],
    hasRootFrom: false,
    checksCalls: true,
    idShapes: { ...CLAUSEWITZ.idShapes, '<province_id>': 'integer' },
    overrides: {
      usual: 'unknown',
      localisation: 'unknown',
      replaceFolders: 'unknown',
      folders: { events: 'error', 'common/on_actions': 'merge', 'common/defines': 'last' },
    },
  },
  corrections: EU4_CORRECTIONS,
  lints: [luaDefines, coloursAndIcons(), circlesInsideBlocks('missions', 'required_missions')],
};
