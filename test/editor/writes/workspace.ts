import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyExample } from '../harness/workspaces';

/** The example mod, with workspace settings that try to choose what only the user may. */
export default (folder) => {
  copyExample(folder);
  const settings = {
    'cwtools.game': 'stellaris',
    'cwtools.rules_version': 'manual',
    'cwtools.rules_folder': '../rules',
    'cwtools.bridge.readOnly': false,
    'cwtools.media.ffmpegPath': 'chosen-by-the-workspace',
  };
  writeFileSync(join(folder, '.vscode/settings.json'), JSON.stringify(settings));
};
