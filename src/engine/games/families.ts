/** What the games of one engine have in common. */
import type { Dialect, Strategy } from '../schema/dialect';
import { JOMINI_WORDS } from './vocabularies';

export const CLAUSEWITZ: Dialect = {
  defaultScopes: '',
  thisWords: [],
  repeatsScopeWords: true,
  hasRootFrom: true,
  followsEventTargets: true,
  variablePrefixes: ['variable:from:', 'variable:'],
  variablesNeedPrefix: false,
  variablesHoldScopes: false,
  jomini: false,
  comparesWithScopes: false,
  checksCalls: false,
  checksModifierScopes: false,
  generatedModifiers: [],
  overrides: { usual: 'unknown', localisation: 'unknown', replaceFolders: 'unknown', folders: {} },
  vocabulary: {},
  escapesWideText: false,
  hasTextCommands: true,
  idShapes: { 'enum[country_tags]': 'tag', 'enum[country_tag]': 'tag', 'enum[provinces]': 'integer' },
};

export const JOMINI: Dialect = {
  ...CLAUSEWITZ,
  followsEventTargets: false,
  triggerValuePrefix: '',
  jomini: true,
  checksCalls: true,
  variablesNeedPrefix: true,
  vocabulary: JOMINI_WORDS,
  checksModifierScopes: true,
  idShapes: { 'enum[country_tags]': 'tag' },
};

/** `each('job_*', 'add mult')` gives `job_add` and `job_mult`. */
export const each = (pattern: string, parts: string): string[] =>
  parts.split(' ').map((part) => pattern.replace('*', part));

/** `folders('first', 'common/*', 'a b')` gives that strategy to `common/a` and `common/b`. */
export const folders = (strategy: Strategy, pattern: string, parts: string): Record<string, Strategy> =>
  Object.fromEntries(each(pattern, parts).map((path) => [path, strategy]));
