import type { Game } from '../../setup/game';
import { CLAUSEWITZ_LAYOUT, extended } from '../layouts';
import { CSV } from '../localisation';

export const ck2: Game = {
  id: 'ck2',
  title: 'Crusader Kings II',
  scriptEncoding: 'windows-1252',
  localisation: CSV,
  contentRoots: [],
  layout: extended(CLAUSEWITZ_LAYOUT, {
    script: ['decisions', 'localisation/customizable_localisation'],
    scriptedTexts: ['localisation/customizable_localisation'],
    eventChains: ['decisions'],
  }),
  footprint: {
    steamAppId: 203770,
    launcherId: 'ck2',
    installFolders: ['Crusader Kings II'],
    userFolders: ['Crusader Kings II'],
    executable: 'ck2',
    hints: ['crusader kings 2'],
    ownFolders: ['common/job_actions', 'common/societies', 'common/minor_titles'],
    typicalFolders: [
      'common/dynasties',
      'common/landed_titles',
      'common/religions',
      'history/characters',
      'history/titles',
    ],
  },
  rules: { repository: 'cwtools/cwtools-ck2-config', branch: 'master' },
};
