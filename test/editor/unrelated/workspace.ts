import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export default function (folder: string) {
  mkdirSync(join(folder, 'docs'));
  writeFileSync(join(folder, 'docs/notes.txt'), 'a = b\n');
  writeFileSync(join(folder, 'config.yml'), 'services: {}\n');
}
