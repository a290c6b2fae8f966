import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import { later } from '../engine/docks';
import { engineOn, isFault, problemsOf } from '../support/engine';
import { BOM, writeFiles } from '../support/files';

const FILES = {
  'rules/a.cwt': `
    types = { type[dock] = { path = "game/common/docks" } type[scripted_effect] = { path = "game/common/scripted_effects" } }
    dock = { }
    scripted_effect = { alias_name[effect] = alias_match_left[effect] }
    alias[effect:build] = <dock>
    alias[effect:wait] = int
    alias[effect:<scripted_effect>] = yes`,
  'game/common/docks/a.txt': 'pier = { }\nquay = { }\nslip = { }\nmole = { }',
  'game/common/scripted_effects/a.txt': 'expand = {\n build = pier\n wait = slip\n}',
};
const messages = ({ engine }: ReturnType<typeof engineOn>) =>
  engine.allDiagnostics().flatMap(({ diagnostics }) => diagnostics.filter(isFault).map(({ message }) => message));

describe('overrides', () => {
  test('lists what a replaced file drops and who uses it, identical copies, and who wins', () => {
    const { engine } = engineOn({
      ...FILES,
      'common/docks/a.txt': 'quay = { }',
      'common/docks/moved.txt': 'mole = { }',
      'game/common/docks/same.txt': 'jetty = { }\n',
      'common/docks/same.txt': `${BOM}jetty = { }\r\n`,
      'game/common/docks/m.txt': 'wharf = { }',
      'common/docks/b.txt': '\nwharf = { }',
    });
    expect(engine.query('overrides', undefined)).toMatchObject({
      files: [
        {
          file: 'common/docks/a.txt',
          identical: false,
          dropped: [
            { type: 'dock', id: 'pier', usedBy: [{ line: 2 }] },
            { type: 'dock', id: 'slip', usedBy: [] },
          ],
        },
        { file: 'common/docks/same.txt', identical: true, dropped: [] },
      ],
      definitions: [
        { type: 'dock', id: 'wharf', winner: { origin: 'vanilla' }, losers: [{ origin: 'workspace', line: 2 }] },
      ],
    });
  });

  const LONG = '# a line\n'.repeat(1000);
  test.each([
    ['other line ends', LONG, BOM + LONG.replaceAll('\n', '\r\n'), true],
    ['a long blank end', '# a', `# a${' '.repeat(9000)}`, true],
    ['words after a long gap', '# a', `# a${' '.repeat(9000)}b`, false],
    ['a late difference', `${LONG}# a`, `${LONG}# b`, false],
    ['nothing in it', LONG, '', false],
  ])('compares a file that has %s', (_, theirs, ours, identical) => {
    const { engine } = engineOn({ ...FILES, 'game/common/docks/b.txt': theirs, 'common/docks/b.txt': ours });
    expect(engine.query('overrides', undefined).files).toMatchObject([{ identical }]);
  });

  test('a name that is repeated as another type is dropped', () => {
    const type = (name: string) =>
      `## type_key_filter = ${name}\ntype[${name}] = { path = "game/common/boats" name_field = id }\n`;
    const { engine } = engineOn({
      'rules/a.cwt': `types = {\n${type('tug')}${type('barge')}}`,
      'game/common/boats/a.txt': 'tug = { id = ada }',
      'common/boats/a.txt': 'barge = { id = ada }',
    });
    expect(engine.query('overrides', undefined).files).toMatchObject([{ dropped: [{ type: 'tug', id: 'ada' }] }]);
  });

  test('a second answer follows edits, and changes to art that the model does not read', () => {
    const { engine, root } = engineOn({
      ...FILES,
      'common/docks/a.txt': 'quay = { }',
      'game/gfx/a.dds': 'same',
      'gfx/a.dds': 'same',
    });
    const answer = () =>
      later(() => engine.query('overrides', undefined)).files.map((each) => [each.dropped.length, each.identical]);
    expect(answer()).toEqual([
      [3, false],
      [0, true],
    ]);
    engine.setBuffer(join(root, 'common/docks/a.txt'), FILES['game/common/docks/a.txt'], true);
    writeFiles(root, { 'gfx/a.dds': 'another' });
    expect(answer()).toEqual([
      [0, true],
      [0, false],
    ]);
  });

  test.each(['gfx/a.dds', 'localisation/a_l_english.yml'])('the game may gain and lose a hidden %s', (path) => {
    const text = `${BOM}l_english:\n`;
    const { engine, folder } = engineOn({ ...FILES, [path]: text, [`game/${path.replace('/a', '/b')}`]: text });
    const count = () =>
      later(() => {
        engine.refresh();
        return engine.query('overrides', undefined).files.length;
      });
    expect(count()).toBe(0);
    writeFiles(folder, { [`game/${path}`]: text });
    expect(count()).toBe(1);
    rmSync(join(folder, 'game', path));
    expect(count()).toBe(0);
  });

  test.each([
    ['ck3', 'localization', { winner: { origin: 'vanilla' }, losers: [{ origin: 'workspace', line: 3 }] }],
    ['stellaris', 'localisation', { winner: { origin: 'workspace', line: 3 }, losers: [{ origin: 'vanilla' }] }],
  ] as const)('compares the localisation keys of %s, by language and letter case', (game, folder, plain) => {
    const texts = (language: string, ...keys: string[]) =>
      `${BOM}l_${language}:\n${keys.map((key) => ` ${key}:0 "x"\n`).join('')}`;
    const files = {
      ...FILES,
      [`game/${folder}/a_l_english.yml`]: texts('english', 'plain', 'replaced', 'CASE', 'foreign'),
      [`${folder}/z_l_english.yml`]: texts('english', 'case', 'plain', 'twice', 'twice'),
      [`${folder}/z_l_french.yml`]: texts('french', 'foreign'),
      [`${folder}/replace/z_l_english.yml`]: texts('english', 'replaced'),
    };
    expect(engineOn(files, { game }).engine.query('overrides', undefined).definitions).toMatchObject([
      { type: 'localisation', language: 'english', id: 'plain', ...plain },
      { id: 'replaced', winner: { origin: 'workspace' }, losers: [{ origin: 'vanilla', line: 3 }] },
    ]);
  });

  test('a drop is reported while it lasts, also on an empty file, and a missing name gives it as the cause', () => {
    const opened = engineOn({ ...FILES, 'common/scripted_effects/b.txt': 'own = { build = slip build = boom }' });
    const { engine, root, folder, problems } = opened;
    const after = (change: () => void) => {
      change();
      engine.refresh();
      expect(engine.allDiagnostics()).toEqual(openEngine(engine.plan).allDiagnostics());
      return problems();
    };
    expect(problems()).toEqual(['common/scripted_effects/b.txt:1 CW240']);
    expect(after(() => writeFiles(root, { 'common/docks/a.txt': '' }))[0]).toBe('common/docks/a.txt:1 CW380');
    expect(messages(opened)).toEqual([
      'This file replaces another and drops the dock "pier", which is still used',
      expect.stringMatching(/^"slip".*defined in game's common\/docks\/a.txt, which a mod replaces$/),
      expect.not.stringContaining('replaces'),
    ]);
    after(() => writeFiles(folder, { 'game/common/docks/a.txt': 'pier = { } boom = { }' }));
    expect(messages(opened).map((message) => message.includes('replaces'))).toEqual([true, false, true]);
    expect(after(() => writeFiles(root, { 'common/docks/b.txt': 'pier = { }' }))).not.toContain(
      'common/docks/a.txt:1 CW380',
    );
    expect(after(() => rmSync(join(root, 'common/docks'), { recursive: true }))).toHaveLength(1);
  });

  test('what replace_path drops is reported on the descriptor', () => {
    const { engine, root } = engineOn({ ...FILES, 'descriptor.mod': 'replace_path = "common/docks"' });
    const [game, mod] = engine.plan.layers;
    const hiding = openEngine({ ...engine.plan, layers: [game, { ...mod, replacePaths: ['common/docks'] }] });
    expect(problemsOf(hiding, root)).toEqual(['descriptor.mod:1 CW380']);
    expect(hiding.query('overrides', undefined).files).toMatchObject([
      { by: 'mod', winner: undefined, dropped: { length: 4 } },
    ]);
  });
});
