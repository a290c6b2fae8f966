import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { machineOf } from '../../src/engine/setup/planning/machine';
import { stackMods } from '../../src/engine/setup/planning/mods';
import { GAMES, KNOWN_GAMES, updateRules, whyNotGame } from '../../src/engine/setup-api';
import { corpus, hasCorpus } from '../support/corpus';
import { BOM, tempFolder, writeFiles } from '../support/files';
import { rulesServer } from '../support/rules-server';
import { hoi4, planIn } from './support';

/** A key with one value, as `reg export` writes it. */
const exported = (name: string, path: string) =>
  `${BOM}Windows Registry Editor Version 5.00\r\n\r\n[HKEY]\r\n"Other"="x"\r\n"${name}"=${JSON.stringify(path)}\r\n`;

describe('descriptors', () => {
  const text = 'Name="Café"\r\nREPLACE_PATH="history\\states/"\rreplace_path = tests\nsupported_version="1.*" # é';
  const eightBitComment = Buffer.concat([Buffer.from(text), Buffer.from([0xe9])]);
  test.each([Buffer.from(text), Buffer.from(BOM + text), eightBitComment])('encoding %#', (bytes) => {
    const { plan, supportedVersion } = planIn(tempFolder({ 'm/descriptor.mod': bytes }), ['m']);
    expect(plan.layers).toMatchObject([{ name: 'Café', replacePaths: ['history/states', 'tests'] }]);
    expect(supportedVersion).toBe('1.*');
  });

  test('an 8-bit name still links a mod to its dependency', () => {
    const home = tempFolder({
      ...hoi4('a'),
      ...hoi4('z'),
      'a/descriptor.mod': Buffer.from('name = "A" dependencies = { "Zé" }', 'latin1'),
      'z/descriptor.mod': Buffer.from('name = "Zé"', 'latin1'),
    });
    expect(planIn(home, ['a', 'z']).layers).toEqual(['workspace z', 'workspace a']);
  });

  test('metadata.json names dependencies by id', () => {
    const metadata = (fields: object) => JSON.stringify({ game_id: 'victoria3', ...fields });
    const home = tempFolder({
      'a/.metadata/metadata.json': metadata({
        name: 'A',
        relationships: [{ rel_type: 'Dependency', id: 'z.id', display_name: 'An old name', resource_type: 'mod' }],
        game_custom_data: { replace_paths: ['common/laws'] },
      }),
      'z/.metadata/metadata.json': metadata({ name: 'Z', id: 'z.id' }),
    });
    const { plan } = planIn(home, ['a', 'z']);
    expect(plan.layers).toMatchObject([{ name: 'Z' }, { name: 'A', replacePaths: ['common/laws'] }]);
  });
});

describe('dependencies', () => {
  const pair = {
    ...hoi4('base', 'name = "FC Base"'),
    'addon/descriptor.mod': 'name = "FC Addon"\ndependencies = { "FC Base" }',
    'game/common/a.txt': '',
  };
  const withGame = { settings: { game: 'hoi4', cache: { hoi4: '../game' } } };

  test.each([[['base', 'addon']], [['addon', 'base']]])('a submod lies above its parent, opened as %s', (folders) => {
    const { layers, projects, plan, said } = planIn(tempFolder(pair), folders);
    expect([projects.length, plan.game, layers]).toEqual([1, 'hoi4', ['workspace base', 'workspace addon']]);
    expect(said('missingDependency')).toEqual([]);
  });

  test.each([
    ['v1.17.*', false],
    ['2.0', false],
    ['1.16.9', true],
    ['1.9.*', true],
    ['1.*', true],
  ])('with 1.16.2 installed, a mod for %s has everything: %s', (version, isClosed) => {
    const home = tempFolder({
      ...hoi4('base', `supported_version = "${version}"`),
      'game/common/a.txt': '',
      'game/launcher-settings.json': '{ "rawVersion": "1.16.2" }',
    });
    const { plan, said } = planIn(home, ['base'], withGame);
    expect(plan.closedWorld).toBe(isClosed);
    expect(said('olderGame')).toEqual(isClosed ? [] : [expect.stringContaining('1.16 is installed')]);
  });

  test('a missing one is named, and keeps the world open', () => {
    const home = tempFolder(pair);
    const alone = planIn(home, ['addon'], withGame);
    expect(alone.said('missingDependency')).toEqual([expect.stringContaining('"FC Base", which is not loaded')]);
    expect(alone.plan.closedWorld).toBe(false);
    const given = planIn(home, ['addon'], { ...withGame, overrides: { dependencies: [join(home, 'base')] } });
    expect(given.layers).toEqual(['vanilla game', 'dependency base', 'workspace addon']);
    expect(given.plan.closedWorld).toBe(true);
  });

  test.each([
    '.local/share/Paradox Interactive/Hearts of Iron IV/mod/parent',
    '.steam/steam/steamapps/workshop/content/394360/123',
    '.steam/steam/steamapps/compatdata/394360/pfx/drive_c/users/steamuser/Documents/Paradox Interactive/Hearts of Iron IV/mod/p',
  ])('one is found in %s', (folder) => {
    const home = tempFolder({ ...pair, ...hoi4(folder, 'name = "fc base"') });
    expect(planIn(home, ['addon'], withGame).layers).toContain(`dependency ${folder}`);
    expect(planIn(home, ['addon'], { overrides: { game: 'hoi4', closedWorld: true } }).layers).toHaveLength(1);
  });

  test.each(['OneDrive/Dokumente', 'OneDrive - 公司/文档'])('one is found under %s', (documents) => {
    const mods = `${documents}/Paradox Interactive/Hearts of Iron IV/mod`;
    const needs = pair['addon/descriptor.mod'];
    const home = tempFolder({
      ...hoi4(`${mods}/p`, 'name = "FC Base"'),
      ...hoi4(`${mods}/a`, needs),
      ...hoi4('a', needs),
    });
    expect(planIn(home, [`${mods}/a`]).layers).toContain(`dependency ${mods}/p`);
    const windows = machineOf('win32', home, (key) =>
      /Shell Folders$/.test(key) ? exported('Personal', join(home, documents)) : '',
    );
    expect(planIn(home, ['a'], {}, { ...windows, steamRoots: () => [] }).layers).toContain(`dependency ${mods}/p`);
  });

  test("one is found by a launcher file's relative path", () => {
    const home = tempFolder({
      ...hoi4('user/mod/a', pair['addon/descriptor.mod']),
      ...hoi4('user/work/p', 'name = "FC Base"'),
      'user/mod/p.mod': 'name = "FC Base" path = "work/p"',
    });
    expect(planIn(home, ['user/mod/a']).layers).toContain('dependency user/work/p');
  });

  test('every mod is stacked once, cycles included, and otherwise above what it needs', () => {
    const graphs = fc.array(fc.array(fc.nat(5), { maxLength: 3 }), { minLength: 6, maxLength: 6 });
    const property = fc.property(graphs, fc.boolean(), (graph, acyclic) => {
      const needs = graph.map((others, own) => others.filter((other) => !acyclic || other > own));
      const mods = needs.map((others, own) => ({
        root: `${own}`,
        name: `${own}`,
        descriptor: { file: '', tags: [], replacePaths: [], dependencies: others.map((n) => ({ name: `${n}` })) },
      }));
      const order = stackMods(mods, [], [].values()).layers.map(({ name }) => Number(name));
      expect(order.toSorted()).toEqual([0, 1, 2, 3, 4, 5]);
      const sound = needs.every((others, own) => others.every((other) => order.indexOf(other) < order.indexOf(own)));
      expect(sound || !acyclic).toBe(true);
    });
    fc.assert(property, { seed: 11 });
  });

  test('a container gives one plan for each game, with its mods by name', () => {
    const home = tempFolder({
      ...hoi4('c/1', 'name = b'),
      ...hoi4('c/2', 'name = A'),
      'c/3/common/ship_sizes/a.txt': '',
    });
    const { projects, layers } = planIn(home, ['c']);
    expect(projects.map(({ plan }) => plan.game)).toEqual(['hoi4', 'stellaris']);
    expect(layers).toEqual(['workspace c/2', 'workspace c/1']);
  });
});

describe('the base game', () => {
  const library = (path: string) => `"libraryfolders"\n{\n"0"\n{\n"path" "${path.replaceAll('\\', '\\\\')}"\n}\n}\n`;

  test.each([
    ['linux', '.var/app/com.valvesoftware.Steam/.local/share/Steam'],
    ['darwin', 'Library/Application Support/Steam'],
    ['win32', '游戏/Steam'],
  ] as const)('is found through Steam on %s', (platform, steam) => {
    const home = tempFolder({ ...hoi4('m'), '游戏 库/steamapps/common/Hearts of Iron IV/common/a.txt': '' });
    writeFiles(home, { [`${steam}/steamapps/libraryfolders.vdf`]: library(join(home, '游戏 库')) });
    const machine = machineOf(platform, home, () => exported('InstallPath', join(home, steam)));
    const roots = [...machine.steamRoots()].filter((root) => root.startsWith(home));
    const { layers, plan } = planIn(home, ['m'], {}, { ...machine, steamRoots: () => roots });
    expect(layers).toEqual(['vanilla 游戏 库/steamapps/common/Hearts of Iron IV', 'workspace m']);
    expect(plan.closedWorld).toBe(true);
  });

  test('is found in a library whose path ends with a backslash, and in those after it', () => {
    const home = tempFolder({ ...hoi4('m'), 'E/steamapps/common/Hearts of Iron IV/common/a.txt': '' });
    const entry = (path: string, n: number) => `"${n}"\n{\n"path" ${JSON.stringify(path)}\n"label" ""\n}\n`;
    const entries = [`${join(home, 'D')}\\`, `${join(home, 'E')}\\`].map(entry).join('');
    writeFiles(home, { '.steam/steam/steamapps/libraryfolders.vdf': `"libraryfolders"\n{\n${entries}}\n` });
    expect(planIn(home, ['m']).layers[0]).toBe('vanilla E/steamapps/common/Hearts of Iron IV');
  });

  test("is found in the opened Workshop item's library", () => {
    const item = '库/steamapps/workshop/content/394360/1';
    const home = tempFolder({ ...hoi4(item), '库/steamapps/common/Hearts of Iron IV/common/a.txt': '' });
    expect(planIn(home, [item]).layers[0]).toBe('vanilla 库/steamapps/common/Hearts of Iron IV');
  });

  describe('is never a mod', () => {
    const mods = {
      ...hoi4('m'),
      'm/gfx/interface/a.dds': '',
      ...hoi4('other'),
      'meta/.metadata/metadata.json': '{ "name": "cut',
      'meta/common/a.txt': '',
      ...hoi4('repository/game'),
      'old/x.mod': 'name = x path = "mod/x"',
      'old/x/common/a.txt': '',
      'Paradox Interactive/Hearts of Iron IV/mod/bare/common/a.txt': '',
      'workshop/content/394360/1/common/a.txt': '',
    };
    const named = ['m', 'm/gfx', 'link', 'other', 'meta', 'repository', 'old/x', 'workshop/content/394360/1'];
    test.each([...named, 'Paradox Interactive/Hearts of Iron IV/mod/bare'])('%s', (folder) => {
      const home = tempFolder(mods);
      if (folder === 'link') symlinkSync(join(home, 'old/x'), join(home, 'link'), 'junction');
      const gamePath = join(home, folder);
      const inputs = [
        { settings: { 'cache.hoi4': gamePath } },
        { overrides: { gamePath } },
        { overrides: { game: 'hoi4', gamePath } },
      ];
      for (const input of inputs) {
        const { layers, plan, said } = planIn(home, ['m'], input);
        expect([layers, plan.closedWorld]).toEqual([['workspace m'], false]);
        expect(said('badGamePath')).toEqual([expect.stringMatching(/\. It .* mod\b/)]);
      }
      expect(whyNotGame(gamePath, GAMES.hoi4)).toMatch(/\bmod\b/);
    });

    test('that has no descriptor, but is in use as one', () => {
      const home = tempFolder({ ...hoi4('m'), 'bare/common/national_focus/a.txt': '' });
      const gamePath = join(home, 'bare');
      expect(planIn(home, ['bare'], { overrides: { gamePath } }).layers).toEqual(['workspace bare']);
      const { layers } = planIn(home, ['m'], { overrides: { gamePath, dependencies: [gamePath] } });
      expect(layers).toEqual(['dependency bare', 'workspace m']);
    });

    test('but may lie in one, or have had one unpacked over it', () => {
      const home = tempFolder({ ...hoi4('m'), 'm/vanilla/common/a.txt': '', ...hoi4('g'), 'g/hoi4.exe': '' });
      for (const game of ['m/vanilla', 'g']) {
        expect(planIn(home, ['m'], { overrides: { gamePath: join(home, game) } }).layers[0]).toBe(`vanilla ${game}`);
      }
    });
  });

  describe('tells the game of a new mod', () => {
    const files = {
      'new/descriptor.mod': 'name = "New"',
      'install/launcher/launcher-settings.json': '{ "gameId": "ck3" }',
      'install/game/common/a.txt': '',
      'copy/common/national_focus/a.txt': '',
    };
    const gameOf = (input: (home: string) => object, more = {}, folders = ['new']) => {
      const home = tempFolder({ ...files, ...more });
      return planIn(home, folders, input(home))
        .projects.map(({ plan }) => plan.game)
        .join();
    };
    const configured = (cache: object) => () => ({ settings: { cache } });

    test.each([
      ['install', 'ck3'],
      ['install/game', 'ck3'],
      ['copy', 'hoi4'],
    ])('given as %s', (folder, game) => {
      expect(gameOf((home) => ({ overrides: { gamePath: join(home, folder) } }))).toBe(game);
    });

    test('when it is the only one configured', () => {
      expect(gameOf(configured({ hoi4: '../copy' }))).toBe('hoi4');
      expect(gameOf(configured({ hoi4: '../copy', ck3: '../install' }))).toBe('paradox');
    });

    test('unless the mod speaks against it', () => {
      const input = configured({ hoi4: '../copy' });
      expect(gameOf(input, { 'new/common/dynasties/a.txt': '' })).toBe('paradox');
      expect(gameOf(input, { 'v/.metadata/metadata.json': '{}', 'v/events/a.txt': '' }, ['v'])).toBe('paradox');
      const parent = { 'p/descriptor.mod': 'name = p dependencies = { New }', 'p/common/ship_sizes/a.txt': '' };
      expect(gameOf(input, parent, ['new', 'p'])).toBe('stellaris');
    });
  });

  test.each(['g', 'g/game'])('has engine and DLC folders as layers, given as %s', (path) => {
    const paths = ['g/game/common/a.txt', 'g/jomini/gui/a.gui', 'g/game/dlc/one/gfx/a.dds', 'g/game/dlc/two/two.zip'];
    const home = tempFolder(Object.fromEntries([...paths, 'm/descriptor.mod'].map((file) => [file, ''])));
    const { layers } = planIn(home, ['m'], { settings: { game: 'vic3', 'cache.vic3': join(home, path) } });
    expect(layers).toEqual(['vanilla g/jomini', 'vanilla g/game', 'vanilla g/game/dlc/one', 'workspace m']);
  });

  test('is judged by its contents; an empty folder gives one message', () => {
    const home = tempFolder({ ...hoi4('m'), 'Library/Content/common/a.txt': '' });
    const input = { settings: { cache: { hoi4: `"${join(home, 'Library/Content')}"` } } };
    expect(planIn(home, ['m'], input).layers[0]).toBe('vanilla Library/Content');
    rmSync(join(home, 'Library/Content/common'), { recursive: true });
    const { said } = planIn(home, ['m'], input);
    expect([...said('badGamePath'), ...said('noGame')]).toEqual([expect.stringMatching(/cwtools.cache.hoi4.*common/)]);
  });

  test('is reported on only when it is the whole project', () => {
    const home = tempFolder({ ...hoi4('m'), 'g/hoi4.exe': '', 'g/common/a.txt': '' });
    expect(planIn(home, ['g']).plan).toMatchObject({ closedWorld: true, settings: { reportVanilla: true } });
    expect(planIn(home, ['m', 'g']).plan).toMatchObject({ closedWorld: true, settings: { reportVanilla: false } });
  });
});

describe('settings', () => {
  test("come from the mod's file, also for a subfolder", () => {
    const json = `${BOM}{ // ours
      "cwtools.localisation.languages": ["Chinese", "Turkish"], "cwtools.errors.ignore": ["cw100"],
      "cwtools.maxFileSize": "big", "editor.tabSize": 2, }`;
    const { plan, said } = planIn(tempFolder({ ...hoi4('m'), 'm/.vscode/settings.json': json }), ['m/common']);
    expect(plan.settings).toMatchObject({
      languages: ['simp_chinese'],
      ignoredCodes: ['CW100'],
      maxFileBytes: 32 << 20,
    });
    expect(said('badSetting')).toEqual([expect.stringContaining('cwtools.maxFileSize')]);
  });

  test('of any shape give a plan', () => {
    const home = tempFolder(hoi4('m'));
    const keys = `game cache cache.hoi4 rules_version rules_repository rules_revision dependencies errors errors.ignore
      localisation.languages ignore_patterns maxFileSize`.split(/\s+/);
    const values = fc.oneof(
      fc.integer(),
      fc.constantFrom('https://a:b:c/d/e', 'a\ud800', 'a\0b'),
      fc.stringMatching(/^\w*$/),
      fc.array(fc.constantFrom(1, null, 'x')),
      fc.constant({}),
    );
    const property = fc.property(fc.dictionary(fc.constantFrom(...keys), values), (settings) => {
      expect(planIn(home, ['m'], { settings }).plan.settings.languages).toEqual(['english']);
    });
    fc.assert(property, { seed: 3 });
  });

  test('local rules take the dumps beside them, replace the download and are followed', () => {
    const home = tempFolder({ ...hoi4('m'), 'r/config/a.cwt': '', 'r/script-docs/effects.log': '' });
    const { plan, remote, isStale } = planIn(home, ['m'], { settings: { rules_folder: '../r/config' } });
    expect([plan.rulesFolder, remote, isStale()]).toEqual([join(home, 'r'), undefined, false]);
    writeFiles(home, { 'r/config/a.cwt': '# changed' });
    expect(isStale()).toBe(true);
  });

  test('choose another repository only in a trusted workspace', () => {
    const home = tempFolder(hoi4('m'));
    const settings = { rules_repository: 'someone/fork', rules_revision: 'next/1.2' };
    expect(planIn(home, ['m'], { settings }).remote?.archiveUrl).toBe(
      'https://github.com/someone/fork/archive/next/1.2.tar.gz',
    );
    expect(planIn(home, ['m'], { settings, trusted: false }).remote?.label).toBe('cwtools/cwtools-hoi4-config@master');
  });
});

describe("another game's rules", () => {
  const types = (...paths: string[]) =>
    `types = {\n${paths.map((path, i) => `type[t${i}] = { path = "game/${path}" }\n`).join('')}}`;
  const files = {
    'm/descriptor.mod': '',
    'm/common/ship_sizes/a.txt': '',
    'r/a.cwt': types('common/national_focus', 'history/states'),
  };
  const mismatch = [
    expect.stringContaining('the rules of Hearts of Iron IV, which are not used for this Stellaris mod'),
  ];

  test("give way to the game's own", () => {
    const { plan, remote, said } = planIn(tempFolder(files), ['m'], { settings: { rules_folder: '../r' } });
    expect([plan.rulesFolder, remote?.label]).toEqual([undefined, expect.stringContaining('stellaris')]);
    expect(said('otherRules')).toEqual(mismatch);
  });

  test('leave no rules where nothing may be downloaded', () => {
    const home = tempFolder(files);
    for (const input of [
      { settings: { rules_folder: '../r', rules_version: 'manual' } },
      { overrides: { rules: join(home, 'r') } },
    ]) {
      const { plan, remote, said } = planIn(home, ['m'], input);
      expect([plan.rulesFolder, remote, said('noRules')]).toEqual([undefined, undefined, mismatch]);
    }
  });

  test('are recognised in a download too', async () => {
    const host = await rulesServer({ 'a.cwt': files['r/a.cwt'] });
    const [home, input] = [tempFolder(files), { settings: { rules_repository: host.repository } }];
    await updateRules(planIn(home, ['m'], input).remote!);
    const { plan, said } = planIn(home, ['m'], input);
    expect([plan.rulesFolder, said('otherRules')]).toEqual([undefined, mismatch]);
  });

  test.skipIf(!hasCorpus)(
    "are told from every game's own, in the community's rule sets",
    () => {
      const home = tempFolder({ 'm/descriptor.mod': '' });
      const sets = 'stellaris stellaris-aa stellaris-pls hoi4 eu4 eu5 ck2 ck3 ir vic2 vic3'.split(' ');
      for (const set of sets) {
        const rules_folder = corpus(`rules-${set}`);
        const users = KNOWN_GAMES.filter(
          ({ id }) =>
            planIn(home, ['m'], { settings: { game: id, rules_folder, fromWorkspace: { rules_folder } } }).rules,
        );
        expect(users.map(({ id }) => id)).toEqual([set.split('-')[0].replace(/^ir$/, 'imperator')]);
      }
    },
    60_000,
  );
});
