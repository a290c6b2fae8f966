/** Zipped mods and DLC, which are unpacked once so that their files can be opened and compared like any others. */
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFolder, stampOf, statOf } from '../detection/folder';
import { readZipEntry, zipEntries } from '../zip';

const MAX_MB = 512;
const TEXT = /\.(txt|gui|gfx|sfx|asset|map|shader|fxh|yml|csv|lua|settings)$/i;

/** Of a DLC only these are unpacked. Its art and sound stay in the zip. */
export const isDlcText = (path: string): boolean => TEXT.test(path);

const hash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);

/** The folder under `archives` that holds the wanted files of a zip. Throws why there is none. */
export function unpacked(zip: string, archives: string, isWanted: (path: string) => boolean = () => true): string {
  const stats = statOf(zip);
  if (!stats?.isFile()) throw new Error(`there is no file ${zip}`);
  const versions = join(archives, hash(zip));
  const version = hash(stampOf([stats]));
  const folder = join(versions, version);
  // A mark, and not a renamed folder: two windows may unpack at once, and Windows refuses to rename what it is scanning.
  const mark = `${folder}.complete`;
  if (statOf(mark) && isFolder(folder)) return folder;
  const entries = zipEntries(zip).filter(({ path }) => isWanted(path));
  if (entries.reduce((sum, { size }) => sum + size, 0) > MAX_MB * 2 ** 20)
    throw new Error(`${zip} unpacks to more than ${MAX_MB} MB`);
  rmSync(mark, { force: true });
  mkdirSync(folder, { recursive: true });
  for (const old of readdirSync(versions).filter((name) => !name.startsWith(version)))
    rmSync(join(versions, old), { recursive: true, force: true });
  for (const entry of entries) {
    const file = join(folder, entry.path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, readZipEntry(zip, entry));
  }
  writeFileSync(mark, '');
  return folder;
}
