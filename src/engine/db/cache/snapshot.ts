/** File summaries as the disk cache holds them: a row for each file, and all their lists in one array. */
import { NO_INTS } from '../../base/int-list';
import { isMedia } from '../../vfs/game-copy';
import type { SourceFile } from '../../vfs/source-file';
import { stampOf } from '../../vfs/stamp';
import type { Database } from '../database';
import { CacheLevel, type FileSummary, Phase } from '../summary';
import { type PackedReports, packReports, unpackReports } from './reported';
import { Concatenation } from './store';

/** Enough to tell which files have changed, and to report on a project in which none has. */
export interface FileTable extends PackedReports {
  /** Absolute paths in UTF-8, one a line. */
  paths: Uint8Array;
  /** One {@link Column} row for each. */
  rows: Float64Array;
  mediaChecksum?: number;
}

export interface Snapshot {
  table: FileTable;
  /** Every file's facts and look-ups. Only new work needs them. */
  lists: Concatenation<Int32Array>;
  /** Apart from those, since only queries read them. */
  references: Concatenation<Int32Array>;
}

/** Gives a summary the lists of the file in a row of a table. */
export type ListSource = (index: number, summary: FileSummary) => void;

const enum State {
  /** Nothing depends on its content. */
  Unread,
  Read,
  /** Its results may not be those of the bytes on disk. */
  Untrusted,
}

const LISTS = 9;
const enum Column {
  /** 0 when it is gone, or overridden by a higher layer. */
  IsVisible,
  State,
  Size,
  Modified,
  Changed,
  Unchecked,
  ReferencesStart,
  ReferencesEnd,
  /** Where its first list starts, and then where each ends. */
  Lists,
  Width = Lists + 1 + LISTS,
}

const listsOf = ({ facts, lookups, hiddenNames = NO_INTS }: FileSummary): Int32Array[] => [
  ...facts,
  ...lookups,
  hiddenNames,
];
const isOfGame = (file: SourceFile): boolean => file.layer.origin === 'vanilla';
const isGameMedia = (file: SourceFile): boolean => file.kind === 'asset' && isOfGame(file) && isMedia(file.key);

function stateOf(file: SourceFile, { loaded, failure }: FileSummary): State {
  const { visible, stamp, buffer, content } = file;
  const isHiddenScript = !visible && file.exists && file.kind === 'script' && (stamp ?? buffer) !== undefined;
  if (!loaded && !isHiddenScript) return State.Unread;
  return stamp && !stamp.recent && !buffer && !failure && !content?.problem ? State.Read : State.Untrusted;
}

/** The files that a cache of this level must hold, since no cache before it has them as they are. */
export function filesFor(db: Database, level: CacheLevel): SourceFile[] {
  return db.workspace.files.filter((file) => {
    const { cachedIn, wasTouched } = db.summary(file);
    if (cachedIn < level || file.absolute.includes('\n')) return false;
    return isGameMedia(file) ? wasTouched : file.exists || isOfGame(file) || level === CacheLevel.Recent;
  });
}

/** No work may be pending. */
export function takeSnapshot(db: Database, files: readonly SourceFile[]): Snapshot {
  const summaries = files.map((file) => db.summary(file));
  const rows = new Float64Array(files.length * Column.Width);
  const lists: Int32Array[] = [];
  let [listsEnd, referencesEnd] = [0, 0];
  summaries.forEach((summary, index) => {
    const file = files[index];
    const { size = 0, modified = 0, changed = 0 } = file.stamp ?? {};
    const row = [Number(file.visible), stateOf(file, summary), size, modified, changed, summary.unchecked];
    row.push(referencesEnd, (referencesEnd += summary.references.length), listsEnd);
    for (const list of listsOf(summary)) {
      row.push((listsEnd += list.length));
      if (list.length > 0) lists.push(list);
    }
    rows.set(row, index * Column.Width);
  });
  const table = {
    paths: Buffer.from(files.map((file) => file.absolute).join('\n')),
    rows,
    ...packReports(summaries.map((summary) => summary.reported)),
    mediaChecksum: db.workspace.gameMedia.checksum,
  };
  return {
    table,
    lists: new Concatenation([NO_INTS, ...lists]),
    references: new Concatenation([NO_INTS, ...summaries.map((each) => each.references)]),
  };
}

/** A cache's table, with the scanned file that each row is about. */
export class CachedFiles {
  private readonly paths: string[];
  private readonly files: (SourceFile | undefined)[] = [];
  /** The rows that no later cache overrules. */
  private taken: number[] = [];

  constructor(
    private readonly db: Database,
    private readonly table: FileTable,
    private readonly level: CacheLevel,
  ) {
    this.paths = table.paths.length === 0 ? [] : new TextDecoder().decode(table.paths).split('\n');
  }

  /** Whether the game on disk still has these files, and no others. */
  *isWholeGame(): Generator<void, boolean> {
    const { workspace } = this.db;
    const { rows, mediaChecksum } = this.table;
    if (mediaChecksum !== workspace.gameMedia.checksum) return false;
    let unseen = workspace.files.filter((file) => isOfGame(file) && file.onDisk && !isGameMedia(file)).length;
    for (let index = 0; index < this.paths.length; index++) {
      const file = this.fileOf(index);
      // Victoria II keeps its mods inside the game's folder.
      if (file && !isOfGame(file)) continue;
      const row = index * Column.Width;
      if (!file?.onDisk || (rows[row + Column.State] !== State.Unread && !hasStamp(file, rows, row))) return false;
      if (--unseen % 512 === 0) yield;
    }
    return unseen === 0;
  }

  /** Takes the rows of the files that are not `known` yet, and adds to `changed` those that differ from their row. */
  *compare(known: Set<SourceFile>, changed: Set<SourceFile>): Generator<void> {
    const { rows } = this.table;
    this.taken = [];
    for (let index = 0; index < this.paths.length; index++) {
      const file = this.fileOf(index);
      if (!file || known.has(file) || (this.level === CacheLevel.Game && !isOfGame(file))) continue;
      known.add(file);
      this.taken.push(index);
      const row = index * Column.Width;
      const state: State = rows[row + Column.State];
      const isOther = file.visible !== (rows[row + Column.IsVisible] === 1) || file.absolute !== this.paths[index];
      const isStale =
        state === State.Untrusted || (state === State.Read && (file.content || !hasStamp(file, rows, row)));
      if (isOther || isStale || file.buffer) changed.add(file);
      if (index % 512 === 0) yield;
    }
  }

  /** Gives the taken files their results, and with `giveLists` also what further work needs. */
  restore(giveLists?: ListSource): void {
    const { rows } = this.table;
    const reported = unpackReports(this.table);
    for (const index of this.taken) {
      const summary = this.db.summary(this.files[index] as SourceFile);
      const row = index * Column.Width;
      summary.cachedIn = this.level;
      summary.wasTouched = this.level !== CacheLevel.Game;
      if (rows[row + Column.State] === State.Unread) continue;
      summary.loaded = rows[row + Column.IsVisible] === 1;
      summary.unchecked = rows[row + Column.Unchecked];
      summary.reported = reported.get(index) ?? summary.reported;
      giveLists?.(index, summary);
    }
  }

  private fileOf(index: number): SourceFile | undefined {
    return (this.files[index] ??= this.find(this.paths[index], this.files[index - 1]));
  }

  /** The rows are in the order of the last scan, so nearly every file follows the one before, which spares a look-up. */
  private find(path: string, previous: SourceFile | undefined): SourceFile | undefined {
    const { workspace } = this.db;
    const next = previous && workspace.files.at(previous.id + 1);
    return next?.absolute === path ? next : (workspace.find(path) ?? workspace.place(path));
  }
}

/**
 * The files that are not as these caches knew them. They get their cached results all the same, and the scheduler then
 * finds what that affects as it does after any edit. So a mod that is new to a cached game is an edit of it.
 */
export function* changedFiles(db: Database, caches: readonly CachedFiles[]): Generator<void, Set<SourceFile>> {
  const known = new Set<SourceFile>();
  const changed = new Set<SourceFile>();
  for (const cache of caches.toReversed()) yield* cache.compare(known, changed);
  for (const file of db.workspace.files) {
    if (!known.has(file) && (isGameMedia(file) ? !file.visible : file.exists)) changed.add(file);
  }
  return changed;
}

/** Takes the arrays of a snapshot as they are read back. */
export function listsFromDisk({ rows }: FileTable, lists: Int32Array, references: Int32Array): ListSource {
  let column = 0;
  const next = (ints: Int32Array): Int32Array =>
    rows[column] === rows[++column] ? NO_INTS : ints.subarray(rows[column - 1], rows[column]);
  return (index, summary) => {
    column = index * Column.Width + Column.ReferencesStart;
    summary.references = next(references);
    column = index * Column.Width + Column.Lists;
    if (rows[column] === rows[column + LISTS]) return;
    for (let phase = Phase.Define; phase <= Phase.Link; phase++) summary.facts[phase] = next(lists);
    for (let phase = Phase.Define; phase <= Phase.Link; phase++) summary.lookups[phase] = next(lists);
    summary.hiddenNames = next(lists);
  };
}

/** Takes the summaries that a snapshot was made of. */
export function listsFromMemory(summaries: readonly FileSummary[]): ListSource {
  return (index, summary) => {
    const { facts, lookups, references, hiddenNames } = summaries[index];
    Object.assign(summary, { facts, lookups, references, hiddenNames });
  };
}

function hasStamp(file: SourceFile, rows: Float64Array, row: number): boolean {
  const stamp = (file.stamp ??= stampOf(file.absolute));
  if (!stamp || stamp.size !== rows[row + Column.Size]) return false;
  return stamp.modified === rows[row + Column.Modified] && stamp.changed === rows[row + Column.Changed];
}
