import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** Every file's bytes and every folder, so that a stray temporary file or an empty folder shows too. */
export function snapshot(root: string) {
  return Object.fromEntries(
    readdirSync(root, { recursive: true, withFileTypes: true }).map((item) => {
      const path = join(item.parentPath, item.name);
      return [relative(root, path), item.isFile() ? readFileSync(path, 'latin1') : 'not a file'];
    }),
  );
}
