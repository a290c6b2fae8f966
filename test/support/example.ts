import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder, writeFiles } from './files';

/** A copy of the example mod with these files added, beside a copy of its rules. Returns the mod's folder. */
export function exampleWithRules(files: Record<string, string | Uint8Array> = {}, parent = '') {
  const root = join(tempFolder(), parent);
  cpSync('examples', root, { recursive: true });
  writeFiles(join(root, 'mod'), files);
  return join(root, 'mod');
}

/** A scripted effect of three lines, with the body on the second. */
export const effect = (name: string, body: string) => `${name} = {\n\t${body}\n}\n`;
export const TYPO = 'set_contry_flag = x';
