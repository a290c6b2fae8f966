import { JOMINI } from '../families';
import type { GameProfile } from '../profile';
import { imperator } from './game';
import { JOMINI_LINTS } from '../jomini/lints';
import { circlesInsideBlocks } from '../../lints/script/prerequisite-circles';

export const imperatorProfile: GameProfile = {
  game: imperator,
  dialect: {
    ...JOMINI,
    variablesNeedPrefix: false,
    defaultScopes:
      'value bool flag color country character province combat unit pop family party religion culture job ' +
      'culture_group area state subunit governorship region',
    overrides: {
      usual: 'last',
      localisation: 'first',
      replaceFolders: 'win',
      folders: { events: 'error', gui: 'first', 'common/on_action': 'merge', setup: 'unknown' },
    },
  },
  lints: [
    ...JOMINI_LINTS,
    circlesInsideBlocks('common/missions', 'requires'),
    circlesInsideBlocks('common/inventions', 'requires'),
  ],
};
