import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CLI, homeEnv } from '../support/bridge';
import { engineOn } from '../support/engine';

const GAME_FILE = 'game/common/deeds/été 1.txt';
const FILES = {
  'rules/a.cwt': `
types = { type[deed] = { path = common/deeds } }
deed = { effect = { alias_name[effect] = alias_match_left[effect] } }
alias[effect:add_toll] = int`,
  'rules/effects.log': '## pitch_tent\nPitches one\n**Supported Scopes**: none\n',
  'rules/triggers.log': '',
  [GAME_FILE]: 'g = { effect = {\nset_weary = yes\nset_weary = no\n} }',
  'common/deeds/a.txt': 'a = { effect = {\nadd_toll = 1\npitch_tent = yes\nset_weary = yes\n\n} }',
};

test('hover, completion and the rule book say where a rule came from', () => {
  const { engine, root, folder } = engineOn(FILES, { game: 'vic3' });
  const at = (line: number) => ({ file: join(root, 'common/deeds/a.txt'), position: { line, character: 0 } });
  const hover = (line: number) => engine.query('hover', at(line))?.markdown;
  expect(hover(1)).toContain('From the rules: [a.cwt:4](file:');
  expect(hover(2)).toContain("From the game's own documentation");
  expect(hover(3)).toContain(`script: [common/deeds/été 1.txt:2](${pathToFileURL(join(folder, GAME_FILE))}#L2)`);

  const offered = JSON.stringify(engine.query('completion', at(4)));
  expect(offered).toContain("Learned from the game's script: common/deeds/été 1.txt:2");

  const facts = (name: string) =>
    (engine.query('findRules', { category: 'effect', name, offset: 0, limit: 1 }) as any).items[0];
  expect(facts('add_toll')).toMatchObject({ origin: 'cwt', sourceFile: join(folder, 'rules/a.cwt') });
  expect(facts('pitch_tent')).toMatchObject({ origin: 'dump', sourceFile: undefined, sourceLine: undefined });
  expect(facts('set_weary')).toMatchObject({
    origin: 'learned',
    sourceFile: undefined,
    example: { file: join(folder, GAME_FILE), line: 2 },
  });
});

test('`learned` writes rules that need no game, and says so when there is none to learn from', async () => {
  const { root, folder } = engineOn(FILES);
  const out = join(folder, 'learned.cwt');
  const args = [CLI, 'learned', root, '--game', 'vic3', '--rules', join(folder, 'rules'), '--out', out];
  const run = (...more: string[]) =>
    promisify(execFile)(process.execPath, [...args, ...more], { env: homeEnv(folder) });
  await expect(run()).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining('Nothing was learned') });
  await run('--game-path', join(folder, 'game'));

  const unknown = (more: object) =>
    engineOn({ ...FILES, [GAME_FILE]: '', ...more }, { game: 'vic3' })
      .problems()
      .filter((problem) => problem.startsWith('common/deeds/a.txt:4'));
  expect(unknown({})).toHaveLength(1);
  expect(unknown({ 'rules/learned.cwt': readFileSync(out) })).toEqual([]);
});
