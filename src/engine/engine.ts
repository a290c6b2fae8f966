import type {
  Diagnostic,
  EditVerdict,
  FileChange,
  FileDiagnostics,
  FileState,
  Hidden,
  Progress,
  ProjectPlan,
  Summary,
} from './base/types';
import type { EditOutcome, EditRequest } from './ide/edits/request';
import type { TableSource } from './ide/sql/table-source';
import type { QueryName, QueryParams, QueryResult } from './ide/table';
import type { EditorBuffer } from './vfs/editor-buffer';

/** Checks one project, in steps that the caller drives. */
export interface Checker {
  readonly plan: ProjectPlan;
  /** What the first load is doing; undefined once it has ended. */
  readonly loading: Progress | undefined;
  /** It has loaded, and no change waits for its check. */
  readonly isCurrent: boolean;
  /** Works for about this long. Returns true when nothing is left to do. Open files come first. */
  work(milliseconds: number): boolean;
  /** Every file that has diagnostics, sorted by path. Finishes pending work first, as does {@link Checker.summary}. */
  allDiagnostics(): FileDiagnostics[];
  /** Like {@link Checker.allDiagnostics}, but a file's list is not cut short. */
  everyDiagnostic(): FileDiagnostics[];
  summary(): Summary;
  /** {@link Checker.everyDiagnostic}, and hints about the unused names that no check follows. It reads every layer. */
  withEveryUnusedName(): FileDiagnostics[];
  /** Writes the disk cache, if the plan has one and anything changed. Never throws. */
  saveCache(): void;
}

/** One project's live model. Changes only mark work, and {@link Checker.work} does it. */
export interface Engine extends Checker {
  /** An editor's text for a file. Call it again after each update of the buffer, which engines may share. */
  followBuffer(file: string, buffer: EditorBuffer): void;
  /** Like {@link Engine.followBuffer}, with a buffer that the engine keeps for itself. */
  setBuffer(file: string, text: string, dirty: boolean): void;
  closeBuffer(file: string): void;
  /**
   * Compares these files or folders with the disk and, unless `alone`, every layer. It also tries again whatever could
   * not be read. It needs no watcher, but see {@link Engine.watch}.
   */
  refresh(paths?: readonly string[], alone?: boolean): void;
  /** The part of a refresh that the rules depend on: the game, which teaches some, and the dependencies. True if it found work. */
  refreshLowerLayers(): boolean;
  /**
   * While it is on, a refresh skips those files of a large layer for which the system has reported no change. Turn it off
   * before dropping the engine, which its watchers would keep alive.
   */
  watch(isOn: boolean): void;
  /** A small part of a refresh, for quiet moments: failed reads, the game and dependencies. True if it found work. */
  sweep(): boolean;
  /** Rules that could not be read now can be, or the game that taught some has changed. That takes a new engine. */
  readonly isOutdated: boolean;

  /** Current for this file: it first does whatever pending work the answer needs, a whole load included. */
  diagnostics(file: string): Diagnostic[];
  /**
   * Undefined until this file's own check has run; other files' checks may still add to it. While the game's rules are
   * learned, an open file gets its syntax errors.
   */
  diagnosticsSoFar(file: string): Diagnostic[] | undefined;
  /** All definitions are known, so a query that needs no more is answered without waiting for the rest of the load. */
  readonly isIndexed: boolean;
  /** Changes which codes and files are hidden. Nothing is checked again. */
  hide(hidden: Hidden): void;
  fileState(file: string): FileState;
  /** Files whose diagnostics may differ from when this was last called. */
  takeChangedFiles(): string[];
  /** Works out an edit of the given bytes. It waits for no work, and changes nothing. */
  planEdit(request: EditRequest): EditOutcome;
  /** Judges changes together, and leaves both the disk and the model as they were. */
  judge(changes: readonly FileChange[]): EditVerdict;

  /** The rows for a new SQL database. */
  openTables(): TableSource;
  query<Q extends QueryName>(name: Q, params: QueryParams<Q>): QueryResult<Q>;
}
