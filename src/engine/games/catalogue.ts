import type { Game, GameId, LocalisationFormat } from './game';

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
  },
  hoi4: {
    id: 'hoi4',
    title: 'Hearts of Iron IV',
    scriptEncoding: 'utf8',
    localisation: yml(['localisation'], WITHOUT_TURKISH),
    contentRoots: [],
  },
  eu4: {
    id: 'eu4',
    title: 'Europa Universalis IV',
    scriptEncoding: 'windows-1252',
    localisation: yml(['localisation'], WESTERN),
    contentRoots: [],
  },
  eu5: {
    id: 'eu5',
    title: 'Europa Universalis V',
    scriptEncoding: 'utf8',
    localisation: yml(['localization'], EVERY_LANGUAGE),
    contentRoots: ['in_game', 'main_menu', 'loading_screen'],
  },
  ck2: {
    id: 'ck2',
    title: 'Crusader Kings II',
    scriptEncoding: 'windows-1252',
    localisation: CSV,
    contentRoots: [],
  },
  ck3: {
    id: 'ck3',
    title: 'Crusader Kings III',
    scriptEncoding: 'utf8',
    localisation: yml(['localization'], [...IMPERATOR, 'korean', 'polish', 'japanese']),
    contentRoots: [],
  },
  imperator: {
    id: 'imperator',
    title: 'Imperator: Rome',
    scriptEncoding: 'utf8',
    localisation: yml(['localization'], IMPERATOR),
    contentRoots: [],
  },
  vic2: {
    id: 'vic2',
    title: 'Victoria II',
    scriptEncoding: 'windows-1252',
    localisation: CSV,
    contentRoots: [],
  },
  vic3: {
    id: 'vic3',
    title: 'Victoria 3',
    scriptEncoding: 'utf8',
    localisation: yml(['localization'], EVERY_LANGUAGE),
    contentRoots: [],
  },
  paradox: {
    id: 'paradox',
    title: 'Unknown Paradox game',
    scriptEncoding: 'utf8',
    localisation: yml(['localisation', 'localisation_synced', 'localization'], EVERY_LANGUAGE),
    contentRoots: [],
  },
};
