import type { Game } from '../../setup/game';
import { extended, JOMINI_LAYOUT } from '../layouts';
import { yml, IMPERATOR } from '../localisation';

export const imperator: Game = {
  id: 'imperator',
  title: 'Imperator: Rome',
  scriptEncoding: 'utf8',
  scriptBom: true,
  localisation: yml(['localization'], IMPERATOR),
  contentRoots: [],
  layout: extended(JOMINI_LAYOUT, {
    script: ['decisions'],
    characters: ['setup/characters'],
    eventChains: ['decisions'],
    techTrees: ['common/inventions', 'common/missions'],
  }),
  footprint: {
    steamAppId: 859580,
    launcherId: 'imperator_rome',
    installFolders: ['ImperatorRome', 'Imperator'],
    userFolders: ['Imperator', 'Imperator Rome'],
    executable: 'binaries/imperator',
    hints: [],
    ownFolders: ['setup/main', 'common/military_traditions', 'common/deities'],
    typicalFolders: ['common/cultures', 'common/religions', 'common/governments', 'common/countries'],
  },
  rules: { repository: 'cwtools/cwtools-ir-config', branch: 'master' },
};
