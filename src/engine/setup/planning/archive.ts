/** Zipped mods, which are unpacked once so that their files can be opened and compared like any others. */
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync, type Unzipped } from 'fflate';
import { isFolder, stampOf, statOf } from '../detection/folder';
import { leavesItsFolder } from '../reach';

const MAX_MB = 512;
const MAX_FILES = 50_000;

function entriesOf(zip: string): Unzipped {
  let [size, files] = [0, 0];
  let refusal: string | undefined;
  let entries: Unzipped;
  try {
    entries = unzipSync(readFileSync(zip), {
      filter({ name, originalSize }) {
        if (leavesItsFolder(name)) refusal = `has an entry outside its folder, ${JSON.stringify(name)}`;
        if ((size += originalSize) > MAX_MB * 2 ** 20 || ++files > MAX_FILES)
          refusal ??= `unpacks to more than ${MAX_MB} MB or ${MAX_FILES} files`;
        return !refusal && !/[\\/]$/.test(name);
      },
    });
  } catch (error) {
    throw new Error(`${zip} is damaged or cannot be read (${(error as Error).message})`, { cause: error });
  }
  if (refusal) throw new Error(`${zip} ${refusal}`);
  return entries;
}

/** The folder under `archives` that holds a zip's files. Throws why there is none. */
export function unpackedMod(zip: string, archives: string): string {
  const stats = statOf(zip);
  if (!stats?.isFile()) throw new Error(`there is no file ${zip}`);
  if (stats.size > MAX_MB * 2 ** 20) throw new Error(`${zip} has more than ${MAX_MB} MB`);
  const hash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);
  const versions = join(archives, hash(zip));
  const folder = join(versions, hash(stampOf([stats])));
  if (isFolder(folder)) return folder;
  const entries = entriesOf(zip);
  rmSync(versions, { recursive: true, force: true });
  mkdirSync(versions, { recursive: true });
  const partial = mkdtempSync(join(versions, 'partial-'));
  for (const [name, bytes] of Object.entries(entries)) {
    const file = join(partial, name.replaceAll('\\', '/'));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes);
  }
  renameSync(partial, folder);
  return folder;
}
