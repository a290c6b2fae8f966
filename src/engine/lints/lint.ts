/**
 * A lint is a check that is code and not a rule. Its file declares its codes with `diagnostic` and exports a `Lint`,
 * which a game's profile lists. `script/empty-branches.ts` is a short one to copy.
 */
import type { Project } from '../resolve/project';
import type { TypeDefinition } from '../schema/types';
import type { SourceFile } from '../vfs/source-file';
import type { OwnSet } from './declared-names';
import type { DiagnosticKind } from './diagnostic';
import type { Report } from './report';
import type { Statement } from './statement';
import type { CheckView, Definition, FactView, RulesView, Use } from './view';

/** Type names, or a test of what the rules say about a type. */
export type Types = readonly string[] | ((type: TypeDefinition) => boolean);

/** What the shared pass over a file found for one lint, in the file's order. */
export interface Found {
  statements: Statement[];
  definitions: Definition[];
  uses: Use[];
}

/** A file that is checked as text. Other files must be read only through the look-ups that `Database` records. */
export interface TextSource {
  project: Project;
  file: SourceFile;
  report: Report;
}

export interface Lint {
  reports: readonly DiagnosticKind[];
  /** It runs only when the game and every dependency are loaded. With `alone`, a missing dependency does not stop it. */
  needsGame?: boolean | 'alone';
  /** It runs only on the files in or beneath these, such as `common/technology`. */
  folders?: readonly string[];
  /** It finds the statements with these keys, at any depth and in any letter case. */
  keys?: readonly string[] | ((rules: RulesView) => readonly string[]);
  /** It finds the definitions of these types. */
  definitionsOf?: Types;
  /** It finds the keys and values that the rules resolve to a name of these types. */
  usesOf?: Types;
  /** The types that it may ask `isUsed` about. */
  tracksUsesOf?: Types;
  /** By folder: says what the checks of other files need to know of a file. It runs on every layer, before any check. */
  facts?: Readonly<Record<string, (view: FactView) => void>>;
  /** Fills sets with what the first group of each pattern finds in the base game's localisation files. */
  learnsFromTexts?: readonly [OwnSet, RegExp][];
  /** By type: the texts that it knows the game to derive from an id, with `*` for the id. A rename takes them along. */
  impliedTexts?: Readonly<Record<string, string[]>>;
  /** A lint that names keys or types is called only for a file in which some are found. */
  check?(view: CheckView, found: Found): void;
  /** For each localised text, which starts at `start` and has a character for each byte. It may read no other entry. */
  checkText?(source: TextSource, text: string, start: number): void;
  /** For the map's `definition.csv`, and for defines in Lua. */
  checkTable?(source: TextSource): void;
}
