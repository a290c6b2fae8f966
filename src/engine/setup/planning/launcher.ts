/**
 * What the launcher has enabled. Its database has the playset as it is chosen, and a JSON list has what it last handed
 * to the game, which other mod managers write too. The newest that can be read counts.
 */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Folder, isObject, statOf, type JsonObject } from '../detection/folder';

export interface LauncherList {
  /** `.mod` files, folders or zips, in the launcher's order. */
  mods: string[];
  disabledDlc: string[];
}

/** Throws why the bytes give no playset. */
export type LauncherDatabaseReader = (bytes: Uint8Array) => LauncherList;

export interface LauncherChoice {
  list?: LauncherList & { user: Folder; file: string };
  /** Why each newer file was passed over. */
  faults: string[];
  /** The files that decide it. */
  inputs: string[];
  /** The database would have been read, had there been a reader. */
  needsDatabaseReader?: boolean;
}

const DATABASE = 'launcher-v2.sqlite';
/** While one of these has content, the database's own file is not the whole truth. */
const JOURNALS = ['-journal', '-wal'];
const MAX_DATABASE_MB = 128;

const items = (value: unknown): unknown[] | undefined => (Array.isArray(value) ? value : undefined);
const objects = (value: unknown): JsonObject[] | undefined => items(value)?.filter(isObject);

const LISTS: Record<string, (json: JsonObject) => Partial<Record<keyof LauncherList, unknown[]>>> = {
  'dlc_load.json': (json) => ({ mods: items(json.enabled_mods), disabledDlc: items(json.disabled_dlcs) }),
  'content_load.json': (json) => ({
    mods: objects(json.enabledMods)?.map(({ path }) => path),
    disabledDlc: objects(json.disabledDLC)?.map(({ paradoxAppId }) => paradoxAppId),
  }),
  'playsets.json': (json) => {
    const active = objects(json.playsets)?.find(({ isActive }) => isActive);
    return {
      mods: objects(active?.orderedListMods)?.flatMap(({ isEnabled, path }) => (isEnabled ? [path] : [])),
      disabledDlc: objects(active?.DLC)?.flatMap(({ isEnabled, paradoxAppId }) => (isEnabled ? [] : [paradoxAppId])),
    };
  },
};

function readList(user: Folder, name: string): LauncherList {
  const { mods, disabledDlc = [] } = LISTS[name](user.json(name) ?? {});
  if (!mods) throw new Error('it is broken, or has an unknown layout');
  const texts = (values: unknown[]): string[] => values.filter((value) => typeof value === 'string');
  return { mods: texts(mods), disabledDlc: texts(disabledDlc) };
}

function databaseBytes(file: string): Buffer {
  const locked = 'the launcher has locked it; close the launcher';
  if (JOURNALS.some((ending) => statOf(file + ending)?.size)) throw new Error(locked);
  if ((statOf(file)?.size ?? 0) > MAX_DATABASE_MB * 2 ** 20) throw new Error(`it has more than ${MAX_DATABASE_MB} MB`);
  try {
    return readFileSync(file);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'EBUSY' ? new Error(locked) : error;
  }
}

export function readLauncher(userFolders: string[], readDatabase?: LauncherDatabaseReader): LauncherChoice {
  const sources = userFolders.flatMap((path) =>
    [...Object.keys(LISTS), DATABASE].map((name) => {
      const file = resolve(path, name);
      return { user: new Folder(path), name, file, stats: statOf(file) };
    }),
  );
  const journals = userFolders.flatMap((path) => JOURNALS.map((ending) => resolve(path, DATABASE + ending)));
  const choice: LauncherChoice = { faults: [], inputs: [...sources.map(({ file }) => file), ...journals] };
  const present = sources.filter(({ stats }) => stats?.isFile());
  for (const { user, name, file } of present.sort((a, b) => b.stats!.mtimeMs - a.stats!.mtimeMs)) {
    try {
      const list = name === DATABASE ? readDatabase?.(databaseBytes(file)) : readList(user, name);
      if (list) return { ...choice, list: { ...list, user, file } };
      choice.needsDatabaseReader = true;
    } catch (error) {
      choice.faults.push(`${file} cannot be used (${(error as Error).message})`);
    }
  }
  return choice;
}

/** Never rejects: if SQLite does not load, the reader says so. */
export const loadLauncherDatabaseReader = (): Promise<LauncherDatabaseReader> =>
  import('./launcher-database')
    .then((module) => module.launcherDatabaseReader())
    .catch((error: Error) => () => {
      throw error;
    });
