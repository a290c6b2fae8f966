import type { Game } from '../../setup/game';
import { CLAUSEWITZ_LAYOUT, extended } from '../layouts';
import { yml, WITHOUT_TURKISH } from '../localisation';

export const hoi4: Game = {
  id: 'hoi4',
  title: 'Hearts of Iron IV',
  scriptEncoding: 'utf8',
  localisation: yml(['localisation'], WITHOUT_TURKISH),
  contentRoots: [],
  layout: extended(CLAUSEWITZ_LAYOUT, {
    scriptedTexts: ['common/scripted_localisation', 'common/scripted_loc'],
    eventChains: ['common/decisions'],
    techTrees: ['common/technologies', 'common/national_focus'],
  }),
  footprint: {
    steamAppId: 394360,
    launcherId: 'hoi4',
    installFolders: ['Hearts of Iron IV'],
    userFolders: ['Hearts of Iron IV'],
    executable: 'hoi4',
    modOrder: 'lastFileName',
    hints: ['hearts of iron', 'national focus', 'national focuses', 'strategic region'],
    ownFolders: [
      'common/national_focus',
      'history/states',
      'map/strategicregions',
      'common/ai_strategy_plans',
      'common/country_leader',
      'common/unit_leader',
    ],
    typicalFolders: ['common/ideas', 'common/units'],
  },
  dumps: { folders: ['documentation'] },
  rules: { repository: 'cwtools/cwtools-hoi4-config', branch: 'master' },
};
