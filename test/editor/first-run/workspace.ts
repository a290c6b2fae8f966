import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** A mod with a mistake and no settings, and in the home folder the rules and the game, which nothing points at. */
export default function (folder: string, scratch: string) {
  cpSync('examples/mod', folder, { recursive: true });
  rmSync(join(folder, '.vscode'), { recursive: true });
  appendFileSync(join(folder, 'common/scripted_effects/lighthouse_effects.txt'), '\nslip = { set_contry_flag = a }\n');
  // Only Stellaris has these folders, so they tell the game.
  for (const name of ['megastructures', 'ship_sizes']) {
    mkdirSync(join(folder, 'common', name));
    writeFileSync(join(folder, 'common', name, 'lighthouse.txt'), '# None yet.\n');
  }
  cpSync('examples/rules', join(scratch, 'home/Downloads/stellaris-rules/config'), { recursive: true });
  const game = join(scratch, 'home/Games/Stellaris');
  for (const name of ['common/megastructures', 'common/ship_sizes', 'events', 'localisation']) {
    mkdirSync(join(game, name), { recursive: true });
  }
  writeFileSync(join(game, 'launcher-settings.json'), '{ "gameId": "stellaris" }');
  return { settings: { 'cwtools.rules_version': undefined } };
}
