/** The plain data that goes into and comes out of the engine. Paths are absolute unless a field says otherwise. */
import type { Range } from './lines';

export type { Position, Range } from './lines';

/** `paradox` is a mod whose game is unknown. */
export type GameId = 'stellaris' | 'hoi4' | 'eu4' | 'eu5' | 'ck2' | 'ck3' | 'imperator' | 'vic2' | 'vic3' | 'paradox';

export type Severity = 'error' | 'warning' | 'info' | 'hint';

export interface Location {
  file: string;
  range: Range;
}

export interface Diagnostic {
  range: Range;
  severity: Severity;
  code: string;
  message: string;
  /** The mod's own words that it is about. With the code, they identify the fault wherever it moves. */
  subject: string[];
  /** An editor fades the range instead of underlining it. */
  fades?: boolean;
  related?: (Location & { message: string })[];
  /** What a quick fix needs, so that nobody parses the message. */
  fix?: FixHint;
}

export type FixHint =
  | { kind: 'replace'; text: string }
  | { kind: 'addField'; key: string; block: boolean }
  | { kind: 'addLocalisation'; key: string; language: string }
  | { kind: 'addBom' }
  | { kind: 'edits'; title: string; edits: TextEdit[] };

export interface TextEdit {
  range: Range;
  text: string;
}

export interface FileEdit {
  file: string;
  /** The file has to be created first. */
  isNew?: boolean;
  edits: TextEdit[];
}

export interface FileDiagnostics {
  file: string;
  diagnostics: Diagnostic[];
}

export type Origin = 'workspace' | 'dependency' | 'vanilla';

/** One root of content: the base game, a DLC folder or a mod. */
export interface Layer {
  root: string;
  name: string;
  origin: Origin;
  /** Logical folders or files of lower layers that this one hides. */
  replacePaths: readonly string[];
  /** The user's own install of the game, whose links no mod has made. */
  followsAllLinks?: boolean;
  /** A DLC's zip. `root` has its text files, and the rest is read from here. */
  archive?: string;
  /** It is enabled in the launcher, but no opened mod builds on it. */
  isOnlyInPlayset?: boolean;
}

/** What the user has chosen not to see. It applies when diagnostics are shown, so no analysis depends on it. */
export interface Hidden {
  /** In upper case. */
  ignoredCodes: readonly string[];
  /** Base names of files that are loaded but not reported on. */
  ignoredFiles: readonly string[];
}

/** The user's choices about what is loaded and reported. */
export interface CheckSettings extends Hidden {
  /** Header names without `l_`, all known to the game; never empty. */
  languages: readonly string[];
  /** Globs of absolute paths that are not loaded at all. */
  ignorePatterns: readonly string[];
  reportVanilla: boolean;
  maxFileBytes: number;
}

/** A file in which the game documents its script. */
export interface DumpFile {
  path: string;
  /** The installed version of the game wrote it. */
  isCurrent: boolean;
  /** Of its content, unless it comes with the rules. Stellaris writes the same dump anew at every start. */
  digest?: string;
}

/** Everything that one engine needs. To change any of it but what is {@link Hidden}, open a new engine. */
export interface ProjectPlan {
  game: GameId;
  /** Lowest first. Those of origin `workspace` are reported on. */
  layers: readonly Layer[];
  /** Those of the workspace's mods, found while planning. */
  descriptorFaults?: FileDiagnostics[];
  /** Where links may lead, besides the layers. */
  allowedFolders?: readonly string[];
  /** The user has our editor and no command line, so advice names no flags. */
  inEditor?: boolean;
  /** Searched recursively for `.cwt` and `.log` files. */
  rulesFolder?: string;
  /** Those of the install and of the user's folder. The rules may have their own. */
  dumps?: DumpFile[];
  /** The workspace is a rule set: `.cwt` files are what is checked. */
  rulesOnly?: boolean;
  /** The layers are all there is, so every unresolved name is wrong. False while the game or a dependency is missing. */
  closedWorld: boolean;
  settings: CheckSettings;
  cacheFolder?: string;
}

export interface Progress {
  step: 'scanning' | 'indexing' | 'checking';
  done: number;
  total: number;
}

export interface Summary {
  /** Files that are reported on. */
  files: number;
  errors: number;
  warnings: number;
  infos: number;
  hints: number;
  /** Diagnostics hidden by a setting or a comment, by code. */
  suppressed: Record<string, number>;
  /** References that only the missing game or dependency could confirm. */
  unchecked: number;
}

/** Proposed content for a file: text, exact bytes, or `null` for a deletion. */
export interface FileChange {
  file: string;
  content: string | Uint8Array | null;
}

export interface EditVerdict {
  /** Over the whole project. A diagnostic that only moved is in neither list. */
  added: FileDiagnostics[];
  removed: FileDiagnostics[];
  /** Everything that each changed file would have, in the order given. */
  files: FileDiagnostics[];
}

/** Which text of a file counts. In a `conflict`, buffer and disk have both changed, and the buffer counts. */
export type TextSource = 'disk' | 'buffer' | 'conflict';

export interface FileState {
  /** `unknown`: no such file in any layer. `skipped`: it exists but is not checked, for `reason`. */
  status: 'checked' | 'skipped' | 'unknown';
  reason?: string;
  source: TextSource;
  unchecked: number;
}
