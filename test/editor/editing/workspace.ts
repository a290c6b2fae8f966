import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { copyExample } from '../harness/workspaces';

export default (folder, scratch) => {
  copyExample(folder);
  const files = {
    [join(scratch, 'Stellaris/common/scripted_effects/00_game.txt')]:
      'lighthouse_pay_out = {\n\tadd_resource = { energy = 50 }\n}\n',
    [join(scratch, 'Stellaris/events/game.txt')]: '',
    [join(folder, 'common/scripted_effects/old.txt')]: Buffer.from(
      '# caf\xe9\nold = { set_country_flag = lighthouse_lit }\n',
      'latin1',
    ),
  };
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
  return { settings: { 'cwtools.cache.stellaris': join(scratch, 'Stellaris'), 'editor.stickyScroll.enabled': false } };
};
