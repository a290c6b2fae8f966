import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { COAST, FOCUSES, RULES } from '../../drawings/support';

export default function (folder: string) {
  const files = {
    ...COAST,
    [FOCUSES]: COAST[FOCUSES].replaceAll('\n', '\r\n'),
    'descriptor.mod': 'name = "Coast"',
    '../rules/focuses.cwt': RULES,
    '.vscode/settings.json': JSON.stringify({
      'cwtools.game': 'hoi4',
      'cwtools.rules_version': 'manual',
      'cwtools.rules_folder': '../rules',
    }),
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return { settings: { 'workbench.colorTheme': 'Default Dark Modern', 'files.autoSave': 'off' } };
}
