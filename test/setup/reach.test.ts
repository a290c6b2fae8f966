import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findRuleFiles } from '../../src/engine/setup/rule-files';
import { served } from '../support/bridge';
import { effect, exampleWithRules } from '../support/example';
import { startLsp } from '../support/lsp';
import { tempFolder, writeFiles } from '../support/files';
import { hoi4, planIn } from './support';

const SECRET = 'dear_diary';
/** Windows lets anybody link a folder, but not a file. */
const linksFiles = process.platform !== 'win32';

const FILES = {
  ...hoi4('m'),
  ...hoi4('sibling', 'name = Sibling'),
  'checkout/README.md': '',
  'checkout/config/a.cwt': '',
  'install/hoi4.exe': '',
  'install/common/a.txt': '',
  'notes/diary.txt': `name = ${SECRET}`,
  'notes/common/plans.txt': '',
  'notes/old/a.cwt': '',
};

/** A home folder with a mod `m` that has committed these settings. Each link is a path and its target. */
function homeWith(settings: object = {}, links: Record<string, string> = {}, files = {}) {
  const home = tempFolder({ ...FILES, ...files, 'm/.vscode/settings.json': JSON.stringify({ cwtools: settings }) });
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    symlinkSync(join(home, target), join(home, path), 'junction');
  }
  return home;
}
afterEach(() => void vi.unstubAllEnvs());

describe("a mod's own settings", () => {
  const everything = (path: string) => ({ dependencies: [path], rules_folder: path, 'cache.hoi4': path });

  test.each(['~', '..', '~/notes', '${workspaceFolder}/../notes', 'link', '.git'])('do not reach %s', (path) => {
    const settings = { ...everything(path), allow: [path] };
    const stray = { 'descriptor.mod': '', 'm/.git/config': '' };
    const home = homeWith(settings, path === 'link' ? { 'm/link': 'notes' } : {}, stray);
    // On the command line, and from an editor that has merged them with the user's.
    for (const input of [{}, { settings }]) {
      const { layers, plan, said } = planIn(home, ['m'], input);
      expect([layers, plan.rulesFolder, plan.allowedFolders]).toEqual([['workspace m'], undefined, []]);
      expect(said('badSetting')).toEqual(Array(3).fill(expect.stringContaining('cwtools.allow')));
    }
  });

  test('include those of a workspace file, which only the editor sees', () => {
    const settings = { ...everything('~/notes'), fromWorkspace: everything('~/notes') };
    const { layers, plan } = planIn(homeWith(), ['m'], { settings });
    expect([layers, plan.rulesFolder]).toEqual([['workspace m'], undefined]);
  });

  test('reach a sibling mod, a rules checkout and the game, also through links', () => {
    const links = { 'm/links/sibling': 'sibling', 'm/links/checkout': 'checkout', 'm/links/install': 'install' };
    for (const way of ['..', 'links']) {
      const settings = {
        dependencies: [`${way}/sibling`],
        rules_folder: `${way}/checkout`,
        'cache.hoi4': `${way}/install`,
      };
      const { layers, rules, notices } = planIn(homeWith(settings, links), ['m']);
      expect([layers.length, rules?.source, notices]).toEqual([3, 'local', []]);
    }
  });

  test("reach what the user allows, and the user's own settings reach anything", () => {
    const settings = { dependencies: ['~/notes'] };
    const home = homeWith(settings);
    const reached = ['dependency notes', 'workspace m'];
    expect(planIn(home, ['m'], { overrides: { allow: [join(home, 'notes')] } }).layers).toEqual(reached);
    expect(planIn(home, ['m'], { settings: { ...settings, allow: ['~/notes'] } }).layers).toEqual(reached);
    expect(planIn(homeWith(), ['m'], { settings }).layers).toEqual(reached);
  });

  test('are judged again when a refused folder changes', () => {
    const home = homeWith({ dependencies: ['../notes'] });
    const { isStale } = planIn(home, ['m']);
    writeFiles(home, { 'notes/descriptor.mod': '' });
    expect([isStale(), planIn(home, ['m']).layers[0]]).toEqual([true, 'dependency notes']);
  });

  test('choose a repository on GitHub, but no other host unless it is allowed', () => {
    const source = (rules_repository: string, input = {}) =>
      planIn(homeWith({ rules_repository, allow: ['https://git.invalid'] }), ['m'], input).remote?.label;
    expect(source('someone/fork')).toBe('someone/fork@HEAD');
    for (const host of [
      'https://git.invalid',
      'https://github.com.invalid',
      'https://github.com:8',
      'http://localhost:8',
    ]) {
      expect(source(`${host}/a/b`)).toBe('cwtools/cwtools-hoi4-config@master');
    }
    expect(source('https://git.invalid/a/b', { overrides: { allow: ['https://git.invalid'] } })).toBe(
      'git.invalid/a/b@HEAD',
    );
  });
});

describe("a mod's links and launcher files make no layer of a private folder", () => {
  test('as a part of a game that it brings along', () => {
    const links = { 'm/g/jomini': 'notes', 'm/g/game/dlc/x': 'notes', 'm/h/game': 'notes' };
    const files = { 'm/g/game/common/a.txt': '' };
    const layersWith = (game: string) => planIn(homeWith({ 'cache.hoi4': game }, links, files), ['m']).layers;
    expect(layersWith('g')).toEqual(['vanilla m/g/game', 'workspace m']);
    expect(layersWith('h')).toEqual(['workspace m']);
  });

  test('as a mod beside it', () => {
    const files = {
      ...hoi4('repository/mod/a', 'name = a dependencies = { x y }'),
      'repository/mod/x.mod': 'name = x path = "mod/x"',
    };
    const home = homeWith({}, { 'repository/mod/x': 'notes', 'repository/mod/z': 'sibling' }, files);
    const { projects } = planIn(home, ['repository']);
    expect(projects.flatMap(({ plan }) => plan.layers.map(({ name }) => name))).toEqual(['a', 'Sibling']);
    expect(planIn(home, ['repository/mod/a']).layers).toEqual(['workspace repository/mod/a']);
  });

  test("while the user's own game may have links anywhere", () => {
    const home = homeWith({}, { 'install/dlc/x': 'notes' });
    expect(planIn(home, ['m'], { overrides: { gamePath: join(home, 'install') } }).layers).toContain(
      'vanilla install/dlc/x',
    );
  });
});

test.runIf(linksFiles)('a descriptor or a rule file may be a link only to its like', () => {
  const links = {
    'a/descriptor.mod': 'notes/diary.txt',
    'b/descriptor.mod': 'b.mod',
    'r/a.cwt': 'notes/diary.txt',
    'r/b.cwt': 'checkout/config/a.cwt',
  };
  const home = homeWith({}, links, {
    'b.mod': 'name = Launcher',
    'a/common/national_focus/a.txt': '',
    'b/common/national_focus/a.txt': '',
  });
  expect(planIn(home, ['a', 'b']).plan.layers.map(({ name }) => name)).toEqual(['a', 'Launcher']);
  expect(findRuleFiles(join(home, 'r'))).toEqual([join(home, 'r/b.cwt')]);
});

describe("links among a mod's content", () => {
  const PRIVATE = effect('private', `lighthouse_light = yes ${SECRET} = { }`);
  const EFFECTS = 'common/scripted_effects';
  const link = (target: string, path: string) => symlinkSync(target, path, 'junction');

  /** All that the tools say of the mod, and its diagnostics in short. */
  async function answers({ tool }: Awaited<ReturnType<typeof served>>) {
    const found = await tool('get_diagnostics');
    const others = await Promise.all(['private', SECRET].map((identifier) => tool('find_references', { identifier })));
    return {
      text: JSON.stringify([found, ...others.map(({ data }) => data?.references)]),
      errors: found.data.errorCount,
    };
  }

  test.for([
    ['a folder outside', '../notes', `${EFFECTS}/linked`],
    ['a hidden folder', '.git', `${EFFECTS}/linked`],
    ['a file outside', '../notes/a.txt', `${EFFECTS}/b.txt`],
    ['a hidden file', '.git/a.txt', `${EFFECTS}/b.txt`],
  ])('do not lead to %s', async ([, target, path], { skip }) => {
    if (path.endsWith('.txt') && !linksFiles) skip();
    const mod = exampleWithRules({ '../notes/a.txt': PRIVATE, '.git/a.txt': PRIVATE });
    link(join(mod, target), join(mod, path));
    const bridge = await served(mod);
    const { text, errors } = await answers(bridge);
    expect(text).not.toContain(SECRET);
    expect([errors, text]).toEqual([1, expect.stringContaining('it is a link that leads out of the project')]);
    rmSync(join(mod, path), { recursive: true });
    expect((await answers(bridge)).errors).toBe(0);
  });

  test.runIf(linksFiles)('nor when one takes the place of a file, or is open in the editor', async () => {
    const file = `${EFFECTS}/b.txt`;
    const mod = exampleWithRules({ '../notes/a.txt': PRIVATE, [file]: effect('own', 'set_country_flag = x') });
    const lsp = await startLsp(mod);
    const messages = async () =>
      (await lsp.diagnostics()).files.flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code));
    expect(await messages()).toEqual([]);
    rmSync(join(mod, file));
    link(join(mod, '../notes/a.txt'), join(mod, file));
    expect(await messages()).toEqual(['CW277']);
    await lsp.open(file);
    expect(await messages()).toEqual(['CW277']);
  });

  test.each([
    [true, 'cwtools.allow.'],
    [false, 'cwtools.allow or with --allow.'],
  ])('are refused with advice that the user can follow (in our editor: %s)', async (hasOurCommands, advice) => {
    const settings = '{ "cwtools.game": "stellaris", "cwtools.dependencies": ["../notes"] }';
    const mod = exampleWithRules({ '../notes/a.txt': PRIVATE, '.vscode/settings.json': settings });
    link(join(mod, '../notes'), join(mod, EFFECTS, 'linked'));
    const lsp = await startLsp(mod, { init: { hasOurCommands } });
    const [refusal] = (await lsp.diagnostics()).files.flatMap(({ diagnostics }) => diagnostics);
    expect(refusal.message).toContain(advice.slice(0, -1));
    expect(refusal.message.includes('--allow')).toBe(!hasOurCommands);
    expect((await lsp.ready()).notices.find(({ id }) => id === 'badSetting')?.message).toContain(advice);
  });

  test.each(['--dependency', '--allow'])(
    'lead to a folder given with %s, from a mod that is itself a link',
    async (option) => {
      const real = exampleWithRules({ [`../other/${EFFECTS}/a.txt`]: PRIVATE });
      const [mod, other] = [join(tempFolder(), 'linked'), join(real, '../other')];
      link(real, mod);
      link(join(other, EFFECTS), join(real, EFFECTS, 'shared'));
      const { text } = await answers(await served(mod, { args: [option, other] }));
      expect(text).toContain(SECRET);
      expect(text).not.toContain('CW277');
    },
  );
});

test("serve reads no private file that the mod's settings name", async () => {
  const mod = exampleWithRules({
    '.vscode/settings.json': '{ "cwtools.game": "stellaris", "cwtools.dependencies": ["~"] }',
  });
  const home = tempFolder({ 'notes/diary.txt': `${SECRET} = { }` });
  const { tool } = await served(mod, { home });
  const answer = await tool('get_pdx_block', { file: join(home, 'notes/diary.txt'), symbol: SECRET });
  expect(answer.error.code).toBe('outside_workspace');
});
