import type { Footprint, Game, GameId, LocalisationFormat } from '../setup/game';

const WESTERN = ['english', 'french', 'german', 'spanish'];
const IMPERATOR = [...WESTERN, 'russian', 'simp_chinese'];
const EVERY_LANGUAGE = [...IMPERATOR, 'polish', 'braz_por', 'japanese', 'korean', 'turkish'];
const WITHOUT_TURKISH = EVERY_LANGUAGE.filter((language) => language !== 'turkish');

const yml = (folders: string[], languages: string[]): LocalisationFormat => ({
  format: 'yml',
  encoding: 'utf8',
  folders,
  languages,
});

const CSV: LocalisationFormat = {
  format: 'csv',
  encoding: 'windows-1252',
  folders: ['localisation'],
  languages: ['english', 'french', 'german', '', 'spanish'],
};

export const GAMES: Readonly<Record<GameId, Game>> = {
  stellaris: {
    id: 'stellaris',
    title: 'Stellaris',
    scriptEncoding: 'utf8',
    localisation: yml(['localisation', 'localisation_synced'], WITHOUT_TURKISH),
    contentRoots: [],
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
    rules: { repository: 'Aa728848/cwtools-stellaris-config', branch: 'master' },
  },
  hoi4: {
    id: 'hoi4',
    title: 'Hearts of Iron IV',
    scriptEncoding: 'utf8',
    localisation: yml(['localisation'], WITHOUT_TURKISH),
    contentRoots: [],
    footprint: {
      steamAppId: 394360,
      launcherId: 'hoi4',
      installFolders: ['Hearts of Iron IV'],
      userFolders: ['Hearts of Iron IV'],
      executable: 'hoi4',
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
    rules: { repository: 'cwtools/cwtools-hoi4-config', branch: 'master' },
  },
  eu4: {
    id: 'eu4',
    title: 'Europa Universalis IV',
    scriptEncoding: 'windows-1252',
    localisation: yml(['localisation'], WESTERN),
    contentRoots: [],
    footprint: {
      steamAppId: 236850,
      launcherId: 'eu4',
      installFolders: ['Europa Universalis IV'],
      userFolders: ['Europa Universalis IV'],
      executable: 'eu4',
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
  },
  eu5: {
    id: 'eu5',
    title: 'Europa Universalis V',
    scriptEncoding: 'utf8',
    scriptBom: true,
    localisation: yml(['localization'], EVERY_LANGUAGE),
    contentRoots: ['in_game', 'main_menu', 'loading_screen'],
    footprint: {
      steamAppId: 3450310,
      launcherId: 'eu5',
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
    rules: { repository: 'kaiser-chris/cwtools-eu5-config', branch: 'main' },
  },
  ck2: {
    id: 'ck2',
    title: 'Crusader Kings II',
    scriptEncoding: 'windows-1252',
    localisation: CSV,
    contentRoots: [],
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
  },
  ck3: {
    id: 'ck3',
    title: 'Crusader Kings III',
    scriptEncoding: 'utf8',
    scriptBom: true,
    localisation: yml(['localization'], [...IMPERATOR, 'korean', 'polish', 'japanese']),
    contentRoots: [],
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
    rules: { repository: 'cwtools/cwtools-ck3-config', branch: 'master' },
  },
  imperator: {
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
  },
  vic2: {
    id: 'vic2',
    title: 'Victoria II',
    scriptEncoding: 'windows-1252',
    localisation: CSV,
    contentRoots: [],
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
  },
  vic3: {
    id: 'vic3',
    title: 'Victoria 3',
    scriptEncoding: 'utf8',
    scriptBom: true,
    localisation: yml(['localization'], EVERY_LANGUAGE),
    contentRoots: [],
    footprint: {
      steamAppId: 529340,
      launcherId: 'victoria3',
      installFolders: ['Victoria 3'],
      userFolders: ['Victoria 3'],
      executable: 'binaries/victoria3',
      hints: ['victoria iii'],
      ownFolders: ['common/country_definitions', 'common/interest_groups', 'common/journal_entries'],
      typicalFolders: ['common/laws', 'common/production_methods', 'common/pop_types'],
    },
    rules: { repository: 'kaiser-chris/cwtools-vic3-config', branch: 'master' },
  },
  paradox: {
    id: 'paradox',
    title: 'Unknown Paradox game',
    scriptEncoding: 'utf8',
    localisation: yml(['localisation', 'localisation_synced', 'localization'], EVERY_LANGUAGE),
    contentRoots: [],
  },
};

export type KnownGame = Game & { footprint: Footprint };

/** The nine games, without the unknown one. */
export const KNOWN_GAMES = Object.values(GAMES).filter((game): game is KnownGame => game.footprint !== undefined);

/** The game that has this id, ours or its launcher's, in any letter case. */
export function gameNamed(name: unknown): Game | undefined {
  const id = String(name).toLowerCase();
  return Object.values(GAMES).find((game) => game.id === id || game.footprint?.launcherId === id);
}
