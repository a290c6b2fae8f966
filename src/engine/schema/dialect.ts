import type { Dump } from './logs';
import type { Vocabulary } from './vocabulary';

/** The spelling that every id of some kind has, in the base game too. */
export type IdShape = 'tag' | 'integer';

/**
 * What a game does with two definitions of one name. With `error` it complains or keeps both. With `wholeFile` only a
 * file of the same path overrides. With `prefix` a repeat needs `REPLACE:` or `INJECT:`, and is otherwise rejected.
 */
export type Strategy = 'first' | 'last' | 'merge' | 'error' | 'wholeFile' | 'prefix' | 'unknown';

interface OverrideRules {
  usual: Strategy;
  /** For keys outside `replace` folders. */
  localisation: Strategy;
  /** With `outermostWins`, `replace/english` also beats `english/replace`. */
  replaceFolders: 'win' | 'outermostWins' | 'unknown';
  /** By folder, its subfolders included. A last step such as `*.gfx` limits it to one extension. */
  folders: Readonly<Record<string, Strategy>>;
  /** The paths in which `INJECT:` acts as `REPLACE:`. */
  injectionReplaces?: RegExp;
}

/** A file that the game writes and the rules ship, with the words of its texts' `[commands]`. */
export interface CommandDump {
  file: string;
  /** A link leads to another scope, and any other word ends a command. */
  read: (bytes: Buffer) => { word: string; isLink: boolean }[];
}

/** A dump of triggers, effects and modifiers in a format of the game's own. */
export interface ScriptDump {
  file: string;
  read: (bytes: Buffer) => Partial<Dump>;
}

/** How a game's script differs beyond what its rules say. */
export interface Dialect {
  /** Scope names for rules without a `scopes.cwt`. A `/` joins synonyms. */
  defaultScopes: string;
  /** Words that name the current scope, besides THIS. */
  thisWords: readonly string[];
  /** FROMFROM and PREVPREV, up to four. */
  repeatsScopeWords: boolean;
  /** ROOT_FROM and its repeats. */
  hasRootFrom: boolean;
  /** Whether links after `event_target:x` are followed. */
  followsEventTargets: boolean;
  variablePrefixes: readonly string[];
  /** A variable is read only as `var:name`, so a bare word is never one. */
  variablesNeedPrefix: boolean;
  /** A variable may hold a scope, so `name = { }` can be a change of scope. */
  variablesHoldScopes: boolean;
  /** What precedes a comparable trigger that is read as a number; undefined where that is not possible. */
  triggerValuePrefix?: string;
  /** Script values, formulas, and logs that name the scope which an iterator enters. */
  jomini: boolean;
  /** A `value_field` on a comparison also takes a scope to compare with. */
  comparesWithScopes: boolean;
  inlineScriptsFolder?: string;
  /** Its `@` constants are visible in every file. */
  constantsFolder?: string;
  /** Scripted effects and triggers are checked again with the arguments of each call. */
  checksCalls: boolean;
  /** An event target that some way to an event lacks is reported on that event, as the original CWTools does. */
  reportsTargetsOnEvents?: boolean;
  /** Off where a category says where a modifier acts, not where it may be written. */
  checksModifierScopes: boolean;
  /** Modifiers that the game makes from definitions without the rules saying so. */
  generatedModifiers: readonly string[];
  overrides: OverrideRules;
  vocabulary: Vocabulary;
  idShapes: Readonly<Record<string, IdShape>>;
  /** Community patches add Chinese to the game, by writing each character after a control byte. */
  escapesWideText: boolean;
  /** Whether square brackets in a text hold a command. */
  hasTextCommands: boolean;
  commandDump?: CommandDump;
  scriptDump?: ScriptDump;
}
