import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** Downloads are allowed here, but none starts until the spec has named its own server. */
export default function (folder: string) {
  cpSync('examples/mod', folder, { recursive: true });
  rmSync(join(folder, '.vscode'), { recursive: true });
  const unset = ['CWTOOLS_OFFLINE', 'http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [
    name,
    name.toUpperCase(),
  ]);
  return {
    settings: { 'cwtools.game': 'stellaris' },
    env: Object.fromEntries(unset.map((name) => [name, undefined])),
  };
}
