import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { copyExample } from '../harness/workspaces';

/** The example mod in a user folder's `mod`, with two files that replace the game's, and the game's next version. */
export default (folder) => {
  const mod = join(folder, 'user/mod/lighthouse');
  copyExample(mod);
  const effects = 'common/scripted_effects';
  const files = {
    [`game/${effects}/harbour.txt`]: 'moor = { }\nsail = { }\n',
    [`game/${effects}/tides.txt`]: '@tide = 1\n',
    [`game/${effects}/voyage.txt`]: 'voyage = { sail = yes }\n',
    [`next/${effects}/harbour.txt`]: 'anchor = { }\nmoor = { }\nsail = { }\n',
    [`next/${effects}/tides.txt`]: '@tide = 3\n',
    [`next/${effects}/voyage.txt`]: 'voyage = { sail = yes }\n',
    [`user/mod/lighthouse/${effects}/harbour.txt`]: 'moor = { }\n',
    [`user/mod/lighthouse/${effects}/tides.txt`]: '@tide = 2\n',
    'user/logs/error.log': '',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return { open: mod, settings: { 'cwtools.cache.stellaris': join(folder, 'game') } };
};
