import type { Game } from '../../setup/game';
import { CLAUSEWITZ_LAYOUT, extended } from '../layouts';
import { yml, WESTERN } from '../localisation';

export const eu4: Game = {
  id: 'eu4',
  title: 'Europa Universalis IV',
  scriptEncoding: 'windows-1252',
  localisation: yml(['localisation'], WESTERN),
  contentRoots: [],
  layout: extended(CLAUSEWITZ_LAYOUT, {
    script: ['decisions', 'missions', 'customizable_localization'],
    scriptedTexts: ['customizable_localization'],
    eventChains: ['decisions'],
    techTrees: ['common/technologies', 'missions'],
  }),
  footprint: {
    steamAppId: 236850,
    launcherId: 'eu4',
    installFolders: ['Europa Universalis IV'],
    userFolders: ['Europa Universalis IV'],
    executable: 'eu4',
    modOrder: 'firstName',
    hints: ['europa universalis 4'],
    ownFolders: ['missions', 'common/advisortypes', 'common/tradenodes', 'common/ruler_personalities'],
    typicalFolders: [
      'common/countries',
      'common/country_tags',
      'common/governments',
      'common/religions',
      'history/provinces',
    ],
  },
  rules: { repository: 'cwtools/cwtools-eu4-config', branch: 'master' },
};
