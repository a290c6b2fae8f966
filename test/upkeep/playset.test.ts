import { execFile } from 'node:child_process';
import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { promisify } from 'node:util';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import { type GameId, loadLauncherDatabaseReader, planWorkspace } from '../../src/engine/setup-api';
import { CLI, EXAMPLE_RULES, homeEnv } from '../support/bridge';
import { tempFolder, writeFiles } from '../support/files';
import { launcherDatabase } from '../support/launcher';

const readLauncherDatabase = await loadLauncherDatabaseReader();

const SHARED = 'common/scripted_effects/shared.txt';
const mod = (folder: string, name = folder, more = '') => ({
  [`mod/${folder}.mod`]: `name = "${name}" path = "mod/${folder}" ${more}`,
  [`mod/${folder}/descriptor.mod`]: `name = "${name}"`,
  [`mod/${folder}/${SHARED}`]: `${folder} = { }`,
});
const enabled = (...folders: string[]) => ({
  'dlc_load.json': JSON.stringify({ enabled_mods: folders.map((folder) => `mod/${folder}.mod`) }),
});

/** The mod `own` in a user folder that has these files too, each newer than the one before. */
function planned(game: GameId, files: Record<string, string | Uint8Array>, playset = true) {
  const user = tempFolder({ ...mod('own'), ...files });
  Object.keys(files).forEach((file, index) => utimesSync(join(user, file), 1e9, 1e9 + 10 * index));
  const input = {
    folders: [join(user, 'mod/own')],
    storage: tempFolder(),
    overrides: { game, playset, rules: EXAMPLE_RULES },
  };
  const setup = planWorkspace(input, { machine: { steamRoots: () => [], documents: () => [] }, readLauncherDatabase });
  const [{ plan, notices }] = setup.projects;
  const messages = notices.filter(({ id }) => id === 'playset').map(({ message }) => message);
  return { user, setup, plan, messages, order: plan.layers.map(({ name }) => name).join(' ') };
}

describe('a playset', () => {
  const three = { ...mod('z', 'B'), ...mod('a', 'A'), ...mod('off'), ...enabled('z', 'own', 'a') };

  test.each([
    ['stellaris', 'B own A'],
    ['hoi4', 'A own B'],
    ['eu4', 'own B A'],
  ] as const)('of %s loads as %s', (game, order) => expect(planned(game, three).order).toBe(order));

  test('is loaded only on request, and again when the launcher changes it', () => {
    expect(planned('stellaris', three, false).order).toBe('own');
    const { user, setup } = planned('stellaris', three);
    expect(setup.isStale()).toBe(false);
    writeFiles(user, enabled('a'));
    expect(setup.isStale()).toBe(true);
  });

  test('of HOI4 has a mod above its dependency', () => {
    const files = { ...three, ...mod('a', 'A', 'dependencies = { "B" }') };
    expect(planned('hoi4', files).order).toBe('B A own');
  });

  test('of Victoria 3 or EU5 names folders', () => {
    const content = { enabledMods: [{ path: 'mod/own' }, { path: 'mod/a' }] };
    expect(planned('vic3', { ...mod('a'), 'content_load.json': JSON.stringify(content) }).order).toBe('own a');
    const orderedListMods = [{ path: 'mod/a', isEnabled: true }, { path: 'mod/b' }];
    const playsets = [{ orderedListMods: [] }, { isActive: true, orderedListMods }];
    expect(planned('eu5', { ...mod('a'), ...mod('b'), 'playsets.json': JSON.stringify({ playsets }) }).order).toBe(
      'a own',
    );
  });

  test('shows who wins and whose change is lost', () => {
    const { files } = openEngine(planned('stellaris', three).plan).query('overrides', undefined);
    expect(files.map(({ by, loser, dropped }) => `${by} > ${loser.layer}: ${dropped[0].id}`)).toEqual([
      'A > own: own',
      'A > B: z',
    ]);
  });

  test("is never taken for the game's patch", () => {
    const { plan } = planned('stellaris', three);
    const game = { root: tempFolder({ [SHARED]: '' }), name: 'game', origin: 'vanilla' as const, replacePaths: [] };
    const texts = openEngine({ ...plan, layers: [game, ...plan.layers] }).query('replacedTexts', {});
    expect(texts).toMatchObject([{ current: join(game.root, SHARED) }]);
  });

  test('loads zipped mods, and says why it leaves one out', () => {
    const zip = (path: string) => zipSync({ 'descriptor.mod': strToU8('name = "x"'), [path]: strToU8('x = { }') });
    const zipped = (name: string, bytes: Uint8Array) => ({
      [`mod/${name}.mod`]: `name = "${name}" archive = "mod/${name}.zip"`,
      [`mod/${name}.zip`]: bytes,
    });
    const { order, messages, plan } = planned('stellaris', {
      ...zipped('good', zip(SHARED)),
      ...zipped('cut', zip(SHARED).slice(0, 90)),
      ...zipped('stray', zip('../../outside.txt')),
      ...enabled('good', 'cut', 'stray', 'absent'),
    });
    expect(order).toBe('good own');
    expect(openEngine(plan).query('overrides', undefined).files).toMatchObject([{ loser: { layer: 'good' } }]);
    expect(messages).toEqual([
      expect.stringContaining('cut.zip is damaged'),
      expect.stringContaining('stray.zip has an entry outside its folder'),
      expect.stringContaining('absent.mod is not loaded: there is no such file'),
    ]);
  });

  test.each([
    [{}, 'has no list of enabled mods'],
    [{ 'dlc_load.json': '{"mods": 1' }, 'has an unknown layout'],
  ])('that cannot be read leaves the mod loaded', (files, why) => {
    expect(planned('stellaris', files)).toMatchObject({ order: 'own', messages: [expect.stringContaining(why)] });
  });
});

describe("the launcher's database", async () => {
  const DATABASE = 'launcher-v2.sqlite';
  const mods = { ...mod('a'), ...mod('b'), ...mod('off'), ...mod('listed') };
  const chosen = await launcherDatabase();
  const list = enabled('listed');

  test('gives the active playset, unless the list that the game was given is newer', () => {
    expect(planned('stellaris', { ...mods, ...list, [DATABASE]: chosen })).toMatchObject({
      order: 'b a own',
      messages: [],
    });
    expect(planned('stellaris', { ...mods, [DATABASE]: chosen, ...list }).order).toBe('listed own');
  });

  test('of an old launcher has hexadecimal positions, and no DLC', async () => {
    const old = await launcherDatabase(`
      DROP TABLE playsets_dlcs; DELETE FROM playsets WHERE isRemoved; ALTER TABLE playsets DROP COLUMN isRemoved;
      DROP TABLE playsets_mods; CREATE TABLE playsets_mods (playsetId, modId, enabled, position varchar);
      INSERT INTO playsets_mods VALUES ('now', 'b', 1, '0000001010'), ('now', 'a', 1, '000000100a')`);
    expect(planned('stellaris', { ...mods, [DATABASE]: old }).order).toBe('a b own');
  });

  const endless = 'WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT id FROM r) SELECT id, 1 isActive FROM r';
  test.each([
    ['not a database', { [DATABASE]: 'text '.repeat(100) }],
    ['malformed', { [DATABASE]: chosen.slice(0, 5000) }],
    ['unknown layout', { [DATABASE]: await launcherDatabase('ALTER TABLE playsets_mods RENAME position TO rank') }],
    [
      'unknown layout',
      { [DATABASE]: await launcherDatabase(`DROP TABLE playsets; CREATE VIEW playsets AS ${endless}`) },
    ],
    ['no playset in it is active', { [DATABASE]: await launcherDatabase('UPDATE playsets SET isActive = 0') }],
    ['locked', { [DATABASE]: chosen, [`${DATABASE}-journal`]: 'pages' }],
  ])('that is of no use says "%s", and the rest still loads', (why, files) => {
    const messages = [expect.stringMatching(`${DATABASE} cannot be used .*${why}`)];
    expect(planned('stellaris', { ...mods, ...list, ...files })).toMatchObject({ order: 'listed own', messages });
    expect(planned('stellaris', { ...mods, ...files })).toMatchObject({ order: 'own', messages });
  });

  test('is read again when its lock ends', () => {
    const { user, setup } = planned('stellaris', { [DATABASE]: chosen, [`${DATABASE}-wal`]: 'pages' });
    rmSync(join(user, `${DATABASE}-wal`));
    expect(setup.isStale()).toBe(true);
  });

  test.each([
    ['overrides', 'own replaces the file of b'],
    ['check', "The playset's mod mod/a.mod is not loaded"],
  ])('is read, and left as it is, by the command %s', async (command, said) => {
    const user = tempFolder({ ...mod('own'), ...mod('b'), [DATABASE]: chosen });
    const args = [CLI, command, join(user, 'mod/own'), '--game', 'stellaris', '--rules', EXAMPLE_RULES, '--playset'];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env: homeEnv(tempFolder()) });
    expect(stdout + stderr).toContain(said);
    expect(readFileSync(join(user, DATABASE)).equals(chosen)).toBe(true);
  });
});
