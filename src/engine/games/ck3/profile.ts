import { JOMINI } from '../families';
import type { GameProfile } from '../profile';
import { CK3_CORRECTIONS } from './corrections';
import { ck3 } from './game';
import { JOMINI_LINTS } from '../jomini/lints';
import { circlesAmongBlocks } from '../../lints/script/prerequisite-circles';
import { ck3ImpliedNames } from './lints/implied-names';
import { openBranches } from './lints/open-branches';
import { parameters } from './lints/parameters';
import { families } from '../../lints/script/families';

export const ck3Profile: GameProfile = {
  game: ck3,
  dialect: {
    ...JOMINI,
    overrides: {
      usual: 'last',
      localisation: 'first',
      replaceFolders: 'outermostWins',
      folders: {
        events: 'error',
        gui: 'first',
        'common/on_action': 'merge',
        'history/provinces': 'merge',
        'history/characters': 'error',
      },
    },
  },
  corrections: CK3_CORRECTIONS,
  lints: [
    families,
    ...JOMINI_LINTS,
    ck3ImpliedNames,
    openBranches,
    parameters,
    circlesAmongBlocks('common/lifestyle_perks', 'parent'),
  ],
};
