import type { Game } from '../../setup/game';
import { JOMINI_LAYOUT } from '../layouts';
import { yml, IMPERATOR } from '../localisation';

export const ck3: Game = {
  id: 'ck3',
  title: 'Crusader Kings III',
  scriptEncoding: 'utf8',
  scriptBom: true,
  localisation: yml(['localization'], [...IMPERATOR, 'korean', 'polish', 'japanese']),
  contentRoots: [],
  layout: JOMINI_LAYOUT,
  footprint: {
    steamAppId: 1158310,
    launcherId: 'ck3',
    installFolders: ['Crusader Kings III'],
    userFolders: ['Crusader Kings III'],
    executable: 'binaries/ck3',
    hints: ['crusader kings 3'],
    ownFolders: [
      'common/culture',
      'common/religion',
      'common/lifestyles',
      'common/lifestyle_perks',
      'common/travel',
      'common/schemes',
      'common/court_positions',
    ],
    typicalFolders: ['common/dynasties', 'common/landed_titles', 'history/characters', 'history/titles'],
  },
  dumps: { folders: ['logs', 'logs/data_types'], commands: ['script_docs', 'dump_data_types'] },
  rules: { repository: 'cwtools/cwtools-ck3-config', branch: 'master' },
};
