import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import { type GameId, planWorkspace } from '../../src/engine/setup-api';
import { EXAMPLE_RULES } from '../support/bridge';
import { tempFolder, writeFiles } from '../support/files';

const SHARED = 'common/scripted_effects/shared.txt';
const mod = (folder: string, name = folder, more = '') => ({
  [`mod/${folder}.mod`]: `name = "${name}" path = "mod/${folder}" ${more}`,
  [`mod/${folder}/descriptor.mod`]: `name = "${name}"`,
  [`mod/${folder}/${SHARED}`]: `${folder} = { }`,
});
const enabled = (...folders: string[]) => ({
  'dlc_load.json': JSON.stringify({ enabled_mods: folders.map((folder) => `mod/${folder}.mod`) }),
});

/** The mod `own` in a user folder that has these files too. */
function planned(game: GameId, files: Record<string, string | Uint8Array>, playset = true) {
  const user = tempFolder({ ...mod('own'), ...files });
  const input = {
    folders: [join(user, 'mod/own')],
    storage: tempFolder(),
    overrides: { game, playset, rules: EXAMPLE_RULES },
  };
  const setup = planWorkspace(input, { machine: { steamRoots: () => [], documents: () => [] } });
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
      'launcher-v2.sqlite': 'not a database',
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
