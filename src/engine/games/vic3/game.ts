import type { Game } from '../../setup/game';
import { extended, JOMINI_LAYOUT } from '../layouts';
import { yml, EVERY_LANGUAGE } from '../localisation';

export const vic3: Game = {
  id: 'vic3',
  title: 'Victoria 3',
  scriptEncoding: 'utf8',
  scriptBom: true,
  localisation: yml(['localization'], EVERY_LANGUAGE),
  contentRoots: [],
  layout: extended(JOMINI_LAYOUT, {
    techTrees: ['common/technology'],
  }),
  footprint: {
    steamAppId: 529340,
    launcherId: 'victoria3',
    usesMetadata: true,
    installFolders: ['Victoria 3'],
    userFolders: ['Victoria 3'],
    executable: 'binaries/victoria3',
    hints: ['victoria iii'],
    ownFolders: ['common/country_definitions', 'common/interest_groups', 'common/journal_entries'],
    typicalFolders: ['common/laws', 'common/production_methods', 'common/pop_types'],
  },
  dumps: { folders: ['docs', 'logs/data_types'], commands: ['script_docs', 'dump_data_types'] },
  rules: { repository: 'kaiser-chris/cwtools-vic3-config', branch: 'master' },
};
