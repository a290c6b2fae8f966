/** File summaries as the disk cache holds them: a row for each file, and all their lists in one array. */
import { NO_INTS } from '../../base/int-list';
import { isMedia } from '../../vfs/game-copy';
import type { SourceFile } from '../../vfs/source-file';
import { stampOf } from '../../vfs/stamp';
import type { Database } from '../database';
import { type FileSummary, PHASES } from '../summary';
import { type PackedReports, packReports, unpackReports } from './reported';

export interface Snapshot {
  /** Absolute paths, one a line. */
  paths: string;
  /** One {@link Column} row for each. */
  rows: Float64Array;
  /** Every loaded file's facts and look-ups, end to end. */
  lists: Int32Array;
  /** Apart from those, since only queries read them. */
  references: Int32Array;
  /** A list for each row. */
  reported: PackedReports;
  mediaChecksum?: number;
}

const enum State {
  /** Gone, or overridden by a higher layer. */
  Hidden,
  NotLoaded,
  Loaded,
  /** Its results may not be those of the bytes on disk. */
  Untrusted,
}

const LISTS = 8;
const enum Column {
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

const listsOf = ({ facts, lookups }: FileSummary): Int32Array[] => [...facts, ...lookups];
const pathsOf = ({ paths }: Snapshot): string[] => (paths === '' ? [] : paths.split('\n'));
const isOfGame = (file: SourceFile): boolean => file.layer.origin === 'vanilla';
const isGameMedia = (file: SourceFile): boolean => file.kind === 'asset' && isOfGame(file) && isMedia(file.key);

function stateOf({ visible, stamp, buffer, content }: SourceFile, { loaded, failure }: FileSummary): State {
  if (!loaded) return visible ? State.NotLoaded : State.Hidden;
  return stamp && !stamp.recent && !buffer && !failure && !content?.problem ? State.Loaded : State.Untrusted;
}

/** Of every file that is not inherited from the game's snapshot. No work may be pending. */
export function takeSnapshot(db: Database): Snapshot {
  const isListed = (file: SourceFile): boolean =>
    isGameMedia(file) ? db.summary(file).wasTouched : (file.visible || isOfGame(file)) && !db.summary(file).isInherited;
  const files = db.workspace.files.filter((file) => isListed(file) && !file.absolute.includes('\n'));
  const summaries = files.map((file) => db.summary(file));
  const rows = new Float64Array(files.length * Column.Width);
  const lists = joined(summaries.flatMap(listsOf));
  const references = joined(summaries.map((summary) => summary.references));
  let [listsEnd, referencesEnd] = [0, 0];
  summaries.forEach((summary, index) => {
    const { size = 0, modified = 0, changed = 0 } = files[index].stamp ?? {};
    const row = [stateOf(files[index], summary), size, modified, changed, summary.unchecked];
    row.push(referencesEnd, (referencesEnd += summary.references.length), listsEnd);
    for (const list of listsOf(summary)) row.push((listsEnd += list.length));
    rows.set(row, index * Column.Width);
  });
  const reported = packReports(summaries.map((summary) => summary.reported));
  return {
    paths: files.map((file) => file.absolute).join('\n'),
    rows,
    lists,
    references,
    reported,
    mediaChecksum: db.workspace.gameMedia.checksum,
  };
}

function joined(lists: readonly Int32Array[]): Int32Array {
  const all = new Int32Array(lists.reduce((sum, list) => sum + list.length, 0));
  let end = 0;
  for (const list of lists) {
    if (list.length > 0) all.set(list, end);
    end += list.length;
  }
  return all;
}

/** Whether the game on disk still has the files of its snapshot, and no others. */
export function* isGameUnchanged({ workspace }: Database, snapshot: Snapshot): Generator<void, boolean> {
  if (snapshot.mediaChecksum !== workspace.gameMedia.checksum) return false;
  let unseen = workspace.files.filter((file) => isOfGame(file) && file.onDisk && !isGameMedia(file)).length;
  for (const [index, path] of pathsOf(snapshot).entries()) {
    const file = workspace.find(path);
    // Victoria II keeps its mods inside the game's folder.
    if (file && !isOfGame(file)) continue;
    const row = index * Column.Width;
    if (!file?.onDisk || (snapshot.rows[row + Column.State] >= State.Loaded && !hasStamp(file, snapshot.rows, row)))
      return false;
    if (--unseen % 512 === 0) yield;
  }
  return unseen === 0;
}

/**
 * Gives the scanned files their cached results, those of files that have since changed or gone too: the scheduler
 * then finds what that affects as it does after any edit. So a mod that is new to a cached game is an edit of it.
 * Returns the files that are not as the snapshots knew them.
 */
export function* restore(db: Database, own?: Snapshot, game?: Snapshot): Generator<void, Set<SourceFile>> {
  const { workspace } = db;
  const known = new Set<SourceFile>();
  const changed = new Set<SourceFile>();
  for (const snapshot of [own, game].filter((each) => each !== undefined)) {
    const { rows } = snapshot;
    const reported = unpackReports(snapshot.reported);
    for (const [index, path] of pathsOf(snapshot).entries()) {
      const file = workspace.find(path) ?? workspace.place(path);
      if (!file || known.has(file) || (snapshot === game && !isOfGame(file))) continue;
      known.add(file);
      const summary = db.summary(file);
      const row = index * Column.Width;
      const state: State = rows[row + Column.State];
      summary.isInherited = snapshot === game;
      summary.wasTouched = !summary.isInherited;
      if (file.visible === (state === State.Hidden) || file.buffer || file.absolute !== path) changed.add(file);
      if (state < State.Loaded) continue;
      unpack(snapshot, row, summary);
      summary.reported = reported.get(index) ?? summary.reported;
      if (state === State.Untrusted || file.content || !hasStamp(file, rows, row)) changed.add(file);
      if (index % 512 === 0) yield;
    }
  }
  for (const file of workspace.files) if (file.visible !== isGameMedia(file) && !known.has(file)) changed.add(file);
  return changed;
}

function unpack({ rows, lists, references }: Snapshot, row: number, summary: FileSummary): void {
  let column = row + Column.Lists;
  const next = (): Int32Array =>
    rows[column] === rows[++column] ? NO_INTS : lists.subarray(rows[column - 1], rows[column]);
  for (const phase of PHASES) summary.facts[phase] = next();
  for (const phase of PHASES) summary.lookups[phase] = next();
  summary.references = references.subarray(rows[row + Column.ReferencesStart], rows[row + Column.ReferencesEnd]);
  summary.unchecked = rows[row + Column.Unchecked];
  summary.loaded = true;
}

function hasStamp(file: SourceFile, rows: Float64Array, row: number): boolean {
  const stamp = (file.stamp ??= stampOf(file.absolute));
  if (!stamp || stamp.size !== rows[row + Column.Size]) return false;
  return stamp.modified === rows[row + Column.Modified] && stamp.changed === rows[row + Column.Changed];
}
