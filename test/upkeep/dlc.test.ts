import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import { loadLauncherDatabaseReader, planWorkspace } from '../../src/engine/setup-api';
import { readZipEntry, zipEntries } from '../../src/engine/setup/zip';
import { problemsOf } from '../support/engine';
import { tempFolder, writeFiles } from '../support/files';
import { launcherDatabase } from '../support/launcher';

const readLauncherDatabase = await loadLauncherDatabaseReader();
const LAMP = readFileSync(join(import.meta.dirname, '../../examples/focus-tree/gfx/interface/goals/coast_lamp.dds'));
const HARBOURS = 'game/dlc/dlc001_harbours/dlc001';
const zipOf = (pier: string) => zipSync({ 'common/docks/dlc.txt': strToU8(pier), 'gfx/pier.dds': LAMP });

function installed(more: Record<string, string | Uint8Array> = {}) {
  const home = tempFolder({
    'rules/a.cwt': `types = { type[dock] = { path = "game/common/docks" } }
      dock = {
        ## cardinality = 0..inf
        beside = <dock>
        ## cardinality = 0..inf
        picture = filepath
      }`,
    'game/common/docks/a.txt': 'quay = { }',
    'game/gfx/quay.dds': LAMP,
    [`${HARBOURS}.dlc`]: 'name = "Harbours" archive = "dlc/dlc001_harbours/DLC001.zip" pops_id = "harbours"',
    [`${HARBOURS}.zip`]: zipOf('pier = { }'),
    'game/dlc/dlc002_absent/dlc002.dlc': 'archive = "dlc/dlc002_absent/dlc002.zip"',
    'game/dlc/dlc003_loose/dlc003.dlc': 'path = "dlc/dlc003_loose" pops_id = "off"',
    'game/dlc/dlc003_loose/common/docks/loose.txt': 'slip = { }',
    'mod/own/descriptor.mod': 'name = "own"',
    'mod/own/common/docks/own.txt': 'own = {\n beside = pier\n picture = "gfx/pier.dds"\n picture = "gfx/no.dds"\n}',
    ...more,
  });
  const plan = (playset = false) => {
    const overrides = { game: 'eu4', rules: join(home, 'rules'), gamePath: join(home, 'game'), playset } as const;
    const input = { folders: [join(home, 'mod/own')], storage: join(home, 'storage'), overrides };
    const setup = planWorkspace(input, {
      machine: { steamRoots: () => [], documents: () => [] },
      readLauncherDatabase,
    });
    const [{ plan, notices }] = setup.projects;
    const dlc = plan.layers.filter(({ origin }) => origin === 'vanilla').slice(1);
    const lines = () => problemsOf(openEngine(plan), home).map((problem) => Number(/:(\d+) /.exec(problem)[1]));
    return {
      setup,
      plan,
      dlc,
      names: dlc.map(({ name }) => name),
      lines,
      notices: notices.filter(({ id }) => id === 'badDlc'),
    };
  };
  return { home, plan };
}

describe('zipped DLC', () => {
  test('defines names and has files, also on a start from the cache, though only its text is unpacked', () => {
    const { plan } = installed();
    const { dlc, names, lines, notices } = plan();
    expect([names, lines(), notices]).toEqual([['dlc001_harbours', 'dlc003_loose'], [4], []]);
    expect(readdirSync(dlc[0].root)).toEqual(['common']);
    const written = () => statSync(join(dlc[0].root, 'common/docks/dlc.txt')).mtimeMs;
    const first = written();
    expect([plan().lines(), written()]).toEqual([[4], first]);
  });

  test('has its pictures drawn', () => {
    const window = 'guiTypes = { windowType = { name = w iconType = { name = i spriteType = "gfx/pier.dds" } } }';
    const { home, plan } = installed({ 'mod/own/interface/a.gui': window });
    const drawing = openEngine(plan().plan).query('drawing', { file: join(home, 'mod/own/interface/a.gui') });
    expect(drawing).toMatchObject({ missingArt: [], markup: expect.stringContaining('#picture-') });
  });

  test('follows a patch, and is compared with the zip of an old game', () => {
    const { home, plan } = installed({ 'mod/own/common/docks/dlc.txt': 'pier = { }' });
    const before = plan();
    writeFiles(home, { [`${HARBOURS}.zip`]: zipOf('pier = { } mole = { }') });
    expect(before.setup.isStale()).toBe(true);
    const from = join(installed().home, 'game');
    const [{ current, old }] = openEngine(plan().plan).query('replacedTexts', { from }) as any;
    expect([current, old].map((file) => readFileSync(file, 'utf8'))).toEqual(['pier = { } mole = { }', 'pier = { }']);
    expect(() => statSync(before.dlc[0].root)).toThrow();
  });

  test('is unpacked again after its folder was deleted', () => {
    const { plan } = installed();
    rmSync(plan().dlc[0].root, { recursive: true });
    expect(plan().lines()).toEqual([4]);
  });

  test('may be built in, or have no folder of its own', () => {
    const files = (path: string) => ({
      [`game/${path}.dlc`]: `archive = "${path}.zip"`,
      [`game/${path}.zip`]: zipOf(''),
    });
    const { names } = installed({ ...files('dlc/flat'), ...files('builtin_dlc/dlc009/dlc009') }).plan();
    expect(names).toEqual(['dlc009', 'flat', 'dlc001_harbours', 'dlc003_loose']);
  });

  test.each([
    ['is damaged', zipOf('pier = { }').slice(0, 200)],
    ['has an entry outside its folder', zipSync({ '../a.txt': strToU8('a') })],
  ])('that %s gets a message, and the rest loads', (why, zip) => {
    const { names, notices, lines } = installed({ [`${HARBOURS}.zip`]: zip }).plan();
    expect([names, lines()]).toEqual([['dlc003_loose'], [2, 3, 4]]);
    expect(notices).toMatchObject([{ message: expect.stringContaining(`dlc001.zip ${why}`) }]);
  });
});

test.each([
  ['dlc_load.json', '{"enabled_mods": [], "disabled_dlcs": ["dlc/dlc001_harbours/dlc001.dlc"]}', 'dlc003_loose'],
  ['content_load.json', '{"enabledMods": [], "disabledDLC": [{"paradoxAppId": "harbours"}]}', 'dlc003_loose'],
  [
    'playsets.json',
    '{"playsets": [{"isActive": true, "orderedListMods": [], "DLC": [{"paradoxAppId": "dlc003_loose"}]}]}',
    'dlc001_harbours',
  ],
  ['launcher-v2.sqlite', await launcherDatabase(), 'dlc001_harbours'],
])('DLC that %s disables is left out of the playset alone', (name, content, left) => {
  const { plan } = installed({ [name]: content });
  expect([plan(true).names, plan().names.length]).toEqual([[left], 2]);
});

test('a zip may be stored, have a comment, or be in the Zip64 form', () => {
  const stored = Buffer.from(zipSync({ 'a\\é.txt': strToU8('text'), 'empty/': new Uint8Array() }, { level: 0 }));
  stored.writeUInt16LE(4, stored.length - 2);
  // Made by Info-ZIP's `zip -fz`.
  const long = Buffer.from(
    'UEsDBC0AAAAAAEcQIl7Hp4s7//////////8FABQAYS50eHQBABAABAAAAAAAAAAEAAAAAAAAAHRleHRQSwECHgMtAAAAAABHECJex6eLOwQAAAD/////BQAMAAAAAAABAAAApIEAAAAAYS50eHQBAAgABAAAAAAAAABQSwYGLAAAAAAAAAAeAy0AAAAAAAAAAAABAAAAAAAAAAEAAAAAAAAAPwAAAAAAAAA7AAAAAAAAAFBLBgcAAAAAegAAAAAAAAABAAAAUEsFBgAAAAABAAEAPwAAAP////8AAA==',
    'base64',
  );
  const folder = tempFolder({ 'stored.zip': Buffer.concat([stored, Buffer.from('note')]), 'long.zip': long });
  const contents = (zip: string) => zipEntries(zip).map((entry) => `${entry.path} ${readZipEntry(zip, entry)}`);
  expect(contents(join(folder, 'stored.zip'))).toEqual(['a/é.txt text']);
  expect(contents(join(folder, 'long.zip'))).toEqual(['a.txt text']);
});
