import type { Game } from '../../setup/game';
import { CLAUSEWITZ_LAYOUT, extended } from '../layouts';
import { CSV } from '../localisation';

export const vic2: Game = {
  id: 'vic2',
  title: 'Victoria II',
  scriptEncoding: 'windows-1252',
  localisation: CSV,
  contentRoots: [],
  layout: extended(CLAUSEWITZ_LAYOUT, {
    script: ['decisions', 'inventions', 'technologies'],
    eventChains: ['decisions'],
    techTrees: ['inventions', 'technologies'],
  }),
  footprint: {
    steamAppId: 42960,
    launcherId: 'victoria2',
    installFolders: ['Victoria 2', 'Victoria II'],
    userFolders: ['Victoria II', 'Victoria 2'],
    executable: 'v2game',
    hints: [],
    ownFolders: ['poptypes', 'inventions', 'technologies'],
    typicalFolders: ['common/countries', 'history/countries', 'history/provinces', 'units'],
  },
  rules: { repository: 'cwtools/cwtools-vic2-config', branch: 'master' },
};
