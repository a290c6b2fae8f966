import { JOMINI } from '../families';
import type { GameProfile } from '../profile';
import { eu5 } from './game';
import { JOMINI_LINTS } from '../jomini/lints';
import { circlesAmongBlocks } from '../../lints/script/prerequisite-circles';

export const eu5Profile: GameProfile = {
  game: eu5,
  dialect: {
    ...JOMINI,
    overrides: {
      usual: 'prefix',
      localisation: 'first',
      replaceFolders: 'win',
      folders: {
        events: 'first',
        gui: 'first',
        'common/on_action': 'merge',
        'common/defines': 'last',
        'setup/start': 'merge',
      },
      injectionReplaces: /common\/scripted_(effects|triggers)\//,
    },
  },
  lints: [...JOMINI_LINTS, circlesAmongBlocks('common/advances', 'requires')],
};
