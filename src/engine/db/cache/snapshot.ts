/** What the disk cache holds for a project: its names, and each file's facts, look-ups, references and diagnostics. */
import { resolve } from 'node:path';
import { NO_INTS } from '../../base/int-list';
import type { NamesSnapshot } from '../../base/names';
import type { ProjectPlan } from '../../base/types';
import { findRuleFiles } from '../../setup/rule-files';
import type { SourceFile } from '../../vfs/source-file';
import { stampOf, type Stamp } from '../../vfs/stamp';
import type { Database } from '../database';
import type { FileSummary } from '../summary';
import { packReports, unpackReports, type PackedReports } from './reported';
import { cachePath, readCache, writeCache } from './store';

export interface Snapshot {
  identity: string;
  /** How many names the project had after its last load from nothing. */
  freshNameCount: number;
  names: NamesSnapshot;
  /** The absolute paths of all visible files, one a line. */
  paths: string;
  /** One {@link Column} row for each. */
  rows: Float64Array;
  /** Every loaded file's lists, end to end. */
  lists: Int32Array;
  /** A list for each row. */
  reported: PackedReports;
}

const LISTS = 7;
const enum Column {
  Loaded,
  /** {@link UNTRUSTED} when the results may not be those of the bytes on disk. */
  Size,
  Modified,
  Changed,
  Unchecked,
  /** The lengths of its lists. */
  Lists,
  Width = Lists + LISTS,
}
const UNTRUSTED = -1;
/** Names are never removed, and typing leaves many behind. Past this many times the fresh count, it starts over. */
const MAX_NAME_GROWTH = 2;
const SPARE_NAMES = 50_000;

const listsOf = ({ facts, lookups, references }: FileSummary): Int32Array[] => [...facts, ...lookups, references];

export class ProjectCache {
  private readonly path: string;
  /** Undefined while the rules are too fresh for their stamps to be trusted. */
  private readonly identity?: string;

  constructor(plan: ProjectPlan, folder: string) {
    const db = JSON.stringify({
      ...plan,
      cacheFolder: undefined,
      layers: plan.layers.map((layer) => ({ ...layer, root: resolve(layer.root) })),
    });
    this.path = cachePath(folder, db);
    const rules = stampsOfRules(plan.rulesFolder);
    // The build puts a hash of the engine's source here.
    if (rules) this.identity = JSON.stringify([process.env.CWTOOLS_ENGINE_BUILD, db, rules]);
  }

  read(): Snapshot | undefined {
    const snapshot = this.identity === undefined ? undefined : (readCache(this.path) as Snapshot | undefined);
    if (!snapshot || snapshot.identity !== this.identity) return undefined;
    return snapshot.names.count <= snapshot.freshNameCount * MAX_NAME_GROWTH + SPARE_NAMES ? snapshot : undefined;
  }

  /** The project must have no work pending. */
  write(db: Database, freshNameCount: number): void {
    const { workspace, names } = db;
    const { identity } = this;
    if (identity === undefined) return;
    const files = workspace.files.filter((file) => file.visible && !file.absolute.includes('\n'));
    const rows = new Float64Array(files.length * Column.Width);
    const lists = new Int32Array(
      files.reduce((sum, file) => listsOf(db.summary(file)).reduce((n, list) => n + list.length, sum), 0),
    );
    let length = 0;
    files.forEach((file, index) => {
      if (!db.summary(file).loaded) return;
      const { stamp, buffer, content } = file;
      const isTrusted = stamp && !stamp.recent && !buffer && !db.summary(file).failure && !content?.problem;
      const own = listsOf(db.summary(file));
      const row = [
        1,
        isTrusted ? stamp.size : UNTRUSTED,
        stamp?.modified ?? 0,
        stamp?.changed ?? 0,
        db.summary(file).unchecked,
      ];
      rows.set([...row, ...own.map((list) => list.length)], index * Column.Width);
      for (const list of own) {
        lists.set(list, length);
        length += list.length;
      }
    });
    const reported = packReports(files.map((file) => db.summary(file).reported));
    const paths = files.map((file) => file.absolute).join('\n');
    const snapshot: Snapshot = { identity, freshNameCount, names: names.snapshot(), paths, rows, lists, reported };
    writeCache(this.path, snapshot);
  }
}

function stampsOfRules(folder: string | undefined): unknown[] | undefined {
  try {
    const stamps = (folder === undefined ? [] : findRuleFiles(folder)).map((path) => ({ path, ...stampOf(path) }));
    return stamps.some(({ recent }) => recent !== false) ? undefined : stamps;
  } catch {
    return undefined;
  }
}

/**
 * Gives the scanned files their cached results, those of files that have since changed or gone too: the scheduler
 * then finds what that affects as it does after any edit. Returns the files that are not as the cache knew them.
 */
export function* restore(db: Database, snapshot: Snapshot): Generator<void, Set<SourceFile>> {
  const { workspace } = db;
  const { rows, lists } = snapshot;
  const reported = unpackReports(snapshot.reported);
  const known = new Uint8Array(workspace.files.length);
  const changed = new Set<SourceFile>();
  let cursor = 0;
  const nextList = (length: number): Int32Array =>
    length === 0 ? NO_INTS : lists.subarray(cursor, (cursor += length));
  const paths = snapshot.paths === '' ? [] : snapshot.paths.split('\n');
  for (let index = 0; index < paths.length; index++) {
    const row = index * Column.Width;
    const file = workspace.find(paths[index]) ?? (workspace.place(paths[index]) as SourceFile);
    known[file.id] = 1;
    if (!file.visible || file.buffer || file.absolute !== paths[index]) changed.add(file);
    if (rows[row + Column.Loaded] === 0) continue;
    let column = row + Column.Lists;
    for (let phase = 0; phase < db.summary(file).facts.length; phase++)
      db.summary(file).facts[phase] = nextList(rows[column++]);
    for (let phase = 0; phase < db.summary(file).lookups.length; phase++)
      db.summary(file).lookups[phase] = nextList(rows[column++]);
    db.summary(file).references = nextList(rows[column]);
    db.summary(file).reported = reported.get(index) ?? db.summary(file).reported;
    db.summary(file).unchecked = rows[row + Column.Unchecked];
    db.summary(file).loaded = true;
    const stamp = stampOf(file.absolute);
    if (isAsCached(stamp, rows, row) && !file.content) file.stamp = stamp;
    else changed.add(file);
    if (index % 512 === 0) yield;
  }
  for (const file of workspace.files) if (file.visible && !known[file.id]) changed.add(file);
  return changed;
}

function isAsCached(stamp: Stamp | undefined, rows: Float64Array, row: number): boolean {
  if (!stamp || stamp.size !== rows[row + Column.Size]) return false;
  return stamp.modified === rows[row + Column.Modified] && stamp.changed === rows[row + Column.Changed];
}
