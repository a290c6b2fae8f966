import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Parser } from 'tar/parse';
import { isRuleFile } from '../detection/rule-sets';
import { leavesItsFolder } from '../reach';

const MAX_UNPACKED_MB = 256;
const MAX_FILES = 20_000;
/** Rules, the games' dumps and the licence. Programs and links are left out. */
const WANTED = /\.(cwt|log|json)$|\/(licen[cs]e[^/]*|data_types\w*\.txt)$/i;

interface Entry {
  path: string;
  modified?: Date;
  chunks: Buffer[];
}

function readEntries(tar: Buffer): Promise<Entry[]> {
  const entries: Entry[] = [];
  return new Promise((resolve, reject) => {
    const parser = new Parser({ strict: true });
    parser.on('error', reject).on('end', () => resolve(entries));
    parser.on('entry', (entry) => {
      const chunks: Buffer[] = [];
      if (entry.type === 'File') entries.push({ path: entry.path, modified: entry.mtime, chunks });
      entry.on('data', (chunk: Buffer) => chunks.push(chunk));
    });
    parser.end(tar);
  });
}

/** Unpacks a repository's `.tar.gz` without its top folder, and returns the date of its revision. */
export async function unpackRules(archive: Buffer, folder: string): Promise<string | undefined> {
  const entries = await promisify(gunzip)(archive, { maxOutputLength: MAX_UNPACKED_MB * 2 ** 20 })
    .then(readEntries)
    .catch(({ code, message }: NodeJS.ErrnoException) => {
      const problem = code === 'ERR_BUFFER_TOO_LARGE' ? `unpacks to more than ${MAX_UNPACKED_MB} MB` : undefined;
      throw new Error(`the archive ${problem ?? `is damaged (${message})`}`);
    });
  const escaping = entries.find(({ path }) => leavesItsFolder(path));
  if (escaping) throw new Error(`the archive has an entry outside its folder: ${JSON.stringify(escaping.path)}`);
  const wanted = entries.filter(({ path }) => WANTED.test(path));
  if (wanted.length > MAX_FILES) throw new Error(`the archive has more than ${MAX_FILES} files`);
  const rules = wanted.find(({ path }) => isRuleFile(path));
  if (!rules) throw new Error('the archive holds no .cwt file');
  for (const { path, chunks } of wanted) {
    const file = join(folder, path.slice(path.indexOf('/') + 1));
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, chunks);
  }
  return rules.modified?.toISOString();
}
