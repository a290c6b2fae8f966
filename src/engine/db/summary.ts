import { NO_INTS } from '../base/int-list';
import type { Diagnostic, TextEdit } from '../base/types';
import type { LocalisationTable } from '../syntax/localisation';

/** The steps that a file goes through. Each may read what earlier steps found in any file. */
export const enum Phase {
  /** Definitions, complex enums and localisation keys. */
  Define,
  /** Subtypes and value sets. */
  Collect,
  Check,
  /** What follows from the checks of all files together, such as the flow of scopes. It reads facts, not script. */
  Link,
}
export const PHASES = [Phase.Define, Phase.Collect, Phase.Check, Phase.Link] as const;

/** A project's caches. Each adds to those before it. */
export const enum CacheLevel {
  /** The game as it is with no mod, which serves all its mods. */
  Game,
  /** The mod and its dependencies, and those files of the game whose results they change. */
  Mod,
  /** The few files that have been done again since. */
  Recent,
}

/** A diagnostic that one file's check found, perhaps in another file. It gets its words when it is shown. */
export interface Reported extends Pick<Diagnostic, 'range' | 'severity' | 'code' | 'related'> {
  /** Plain data, in the shape that the code's definition takes. */
  args: object;
  /** Those of its quick fix. */
  edits?: TextEdit[];
  /** The absolute path of that other file. */
  in?: string;
  /** A comment hides it. */
  suppressed?: boolean;
}

/** What the entries of a file gave. A file has up to tens of thousands, and a keystroke changes one. */
export interface EntryResults {
  table: LocalisationTable;
  /** For each entry: how many references went unchecked, or -1 when it has a diagnostic. */
  outcomes: Int32Array;
  references: Int32Array;
  lookups: Int32Array;
}

/** All that is kept of a file's analysis once its text is dropped. */
export class FileSummary {
  /** By phase: what it adds to the index, and the names that it looked up there. */
  readonly facts: Int32Array[] = [NO_INTS, NO_INTS, NO_INTS, NO_INTS];
  readonly lookups: Int32Array[] = [NO_INTS, NO_INTS, NO_INTS, NO_INTS];
  /** Set, name and offset of everything that it refers to. */
  references: Int32Array = NO_INTS;
  reported: readonly Reported[] = [];
  unchecked = 0;
  /** Of a localisation file. Dropped when the index changes for anything that it looked up. */
  entryResults?: EntryResults = undefined;
  /** What was thrown while working on it. It is then never shown as clean. */
  failure?: string = undefined;
  /** False when it lies outside the folders that the game reads, or in a language that is not needed. */
  loaded = false;
  /** Of a file that a higher layer hides: the folded names that it would define, and maybe a few more. */
  hiddenNames?: Int32Array = undefined;
  /** The first cache that has it as it is, so that those after it need not. */
  cachedIn: CacheLevel = CacheLevel.Recent;
  /** Of the game's art and sound, a cache lists only the files that have come, gone or been hidden. */
  wasTouched = false;
}
