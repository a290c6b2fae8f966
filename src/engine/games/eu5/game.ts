import type { Game } from '../../setup/game';
import { extended, JOMINI_LAYOUT } from '../layouts';
import { yml, EVERY_LANGUAGE } from '../localisation';

export const eu5: Game = {
  id: 'eu5',
  title: 'Europa Universalis V',
  scriptEncoding: 'utf8',
  scriptBom: true,
  localisation: yml(['localization'], EVERY_LANGUAGE),
  contentRoots: ['in_game', 'main_menu', 'loading_screen'],
  layout: extended(JOMINI_LAYOUT, {
    techTrees: ['common/advances', 'common/missions'],
  }),
  footprint: {
    steamAppId: 3450310,
    launcherId: 'eu5',
    usesMetadata: true,
    installFolders: ['Europa Universalis V'],
    userFolders: ['Europa Universalis V'],
    executable: 'binaries/eu5',
    hints: ['europa universalis 5'],
    ownFolders: ['in_game', 'main_menu', 'loading_screen', 'common/advances'],
    typicalFolders: [
      'common/countries',
      'common/country_tags',
      'common/governments',
      'common/laws',
      'common/situations',
    ],
  },
  dumps: { folders: ['docs', 'logs/data_types'], commands: ['script_docs', 'dump_data_types'] },
  rules: { repository: 'DragonKnightOfBreeze/cwtools-eu5-config', branch: 'HEAD' },
};
