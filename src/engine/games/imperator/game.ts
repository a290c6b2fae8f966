import type { Game } from '../../setup/game';
import { yml, IMPERATOR } from '../localisation';

export const imperator: Game = {
  id: 'imperator',
  title: 'Imperator: Rome',
  scriptEncoding: 'utf8',
  scriptBom: true,
  localisation: yml(['localization'], IMPERATOR),
  contentRoots: [],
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
