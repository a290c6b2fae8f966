/** A bundle of its own: SQLite loads only for a playset. It works on a copy in memory, so it takes no lock. */
import initSqlJs, { type Database, type ParamsObject } from 'sql.js';
import type { LauncherDatabaseReader, LauncherList } from './launcher';

/** Undefined unless it is a plain table, since a view could run for ever. */
function rowsOf(database: Database, table: string, ...columns: string[]): ParamsObject[] | undefined {
  const plain = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name = ?";
  if (database.exec(plain, [table]).length === 0) return undefined;
  const statement = database.prepare(`SELECT * FROM ${table}`);
  if (columns.some((column) => !statement.getColumnNames().includes(column))) return undefined;
  const rows: ParamsObject[] = [];
  while (statement.step()) rows.push(statement.getAsObject());
  return rows;
}

const isSet = (value: unknown): boolean => Number(value) === 1 || value === 'true';
/** Older launchers wrote it as padded hexadecimal text. */
const placeOf = ({ position }: ParamsObject): number =>
  typeof position === 'string' ? parseInt(position, 16) : Number(position);

function activePlayset(database: Database): LauncherList {
  const playsets = rowsOf(database, 'playsets', 'id', 'isActive');
  const members = rowsOf(database, 'playsets_mods', 'playsetId', 'modId', 'enabled', 'position');
  const mods = rowsOf(database, 'mods', 'id', 'gameRegistryId', 'dirPath');
  if (!playsets || !members || !mods) throw new Error('it has an unknown layout');
  const active = playsets.find(({ isActive, isRemoved }) => isSet(isActive) && !isSet(isRemoved));
  if (!active) throw new Error('no playset in it is active');
  const byId = new Map(mods.map((mod) => [mod.id, mod]));
  const enabled = members.filter(({ playsetId, enabled }) => playsetId === active.id && isSet(enabled));
  const dlc = rowsOf(database, 'playsets_dlcs', 'playsetId', 'dlcId', 'enabled') ?? [];
  return {
    mods: enabled
      .sort((a, b) => placeOf(a) - placeOf(b))
      .map(({ modId }) => {
        const { gameRegistryId, dirPath, archivePath, displayName } = byId.get(modId) ?? {};
        return String(gameRegistryId || dirPath || archivePath || displayName || modId);
      }),
    disabledDlc: dlc.flatMap(({ playsetId, dlcId, enabled }) =>
      playsetId === active.id && !isSet(enabled) ? String(dlcId) : [],
    ),
  };
}

export async function launcherDatabaseReader(): Promise<LauncherDatabaseReader> {
  const sqlite = await initSqlJs();
  return (bytes) => {
    const database = new sqlite.Database(bytes);
    try {
      return activePlayset(database);
    } finally {
      database.close();
    }
  };
}
