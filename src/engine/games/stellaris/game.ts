import type { Game } from '../../setup/game';
import { CLAUSEWITZ_LAYOUT, extended } from '../layouts';
import { yml, WITHOUT_TURKISH } from '../localisation';

export const stellaris: Game = {
  id: 'stellaris',
  title: 'Stellaris',
  scriptEncoding: 'utf8',
  localisation: yml(['localisation', 'localisation_synced'], WITHOUT_TURKISH),
  contentRoots: [],
  layout: extended(CLAUSEWITZ_LAYOUT, {
    script: ['prescripted_countries'],
    scriptedTexts: ['common/scripted_loc'],
    callables: ['common/scripted_modifiers', 'common/script_values'],
    eventChains: ['common/decisions'],
    techTrees: ['common/technology'],
  }),
  footprint: {
    steamAppId: 281990,
    launcherId: 'stellaris',
    installFolders: ['Stellaris'],
    userFolders: ['Stellaris'],
    executable: 'stellaris',
    hints: ['solar system', 'megastructure', 'megastructures', 'pop faction', 'starbase'],
    ownFolders: [
      'common/solar_system_initializers',
      'common/megastructures',
      'common/pop_faction_types',
      'common/starbase_buildings',
      'common/ship_sizes',
      'common/planet_classes',
      'common/star_classes',
      'common/ascension_perks',
      'common/component_templates',
      'common/pop_jobs',
      'prescripted_countries',
    ],
    typicalFolders: ['map/star_classes', 'common/edicts', 'common/districts'],
  },
  dumps: { folders: ['logs/script_documentation'], commands: [] },
  rules: { repository: 'Aa728848/cwtools-stellaris-config', branch: 'master' },
};
