import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyExample } from '../harness/workspaces';

export default function (folder: string, scratch: string) {
  copyExample(folder);
  cpSync(folder, join(scratch, 'added'), { recursive: true });
  mkdirSync(join(scratch, 'notes'));
  const open = join(scratch, 'all.code-workspace');
  const settings = { 'cwtools.game': 'stellaris', 'cwtools.rules_folder': join(scratch, 'rules') };
  writeFileSync(open, JSON.stringify({ folders: [{ path: folder }, { path: 'notes' }], settings }));
  return { open, suiteId: 'tboby.cwtools-vscode' };
}
