import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { copyExample } from '../harness/workspaces';
import { FILES, FOCUS_RULES } from './mod';

export default function (folder: string) {
  copyExample(folder);
  for (const [path, text] of Object.entries({ ...FILES, '../rules/focuses.cwt': FOCUS_RULES })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return { settings: { 'files.simpleDialog.enable': true, 'workbench.colorTheme': 'Default Dark Modern' } };
}
