import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { openChecker, openEngine } from '../../src/engine/api';
import { MAX_CACHE_FILES } from '../../src/engine/db/cache/store';
import { CacheLevel } from '../../src/engine/db/summary';
import type { LiveEngine } from '../../src/engine/live-engine';
import { bodiesIn } from '../../src/engine/model/flow/steps';
import { engineOn, problemsOf } from '../support/engine';
import { tempFolder, writeFiles } from '../support/files';
import { checkOnce, DOCK_RULES, later, stateOf } from './docks';

function cached() {
  const { engine, root, folder } = engineOn({
    'rules/a.cwt': DOCK_RULES,
    'events/a.txt': 'country_event = { id = n.1 is_triggered_only = yes set_flag = a }',
  });
  const settings = { ...engine.plan.settings, ignoredCodes: ['CW107'] };
  const plan = { ...engine.plan, settings, cacheFolder: join(folder, 'cache') };
  const run = () => later(() => checkOnce(plan));
  return { root, folder, plan, run, problems: () => problemsOf(run().engine, root), path: join(root, 'events/a.txt') };
}

const saved = ({ cacheFolder }, names = readdirSync(cacheFolder)) =>
  names.map((name) => readFileSync(join(cacheFolder, name), 'latin1'));

const filesRead = (engine) =>
  (engine as LiveEngine).project.workspace.files.filter(({ content }) => content).map(({ path }) => path);

test('an unchanged mod is answered without reading it or the rules', () => {
  const { run } = cached();
  const [first, second] = [run(), run()];
  expect(second.state).toEqual(first.state);
  expect([(second.engine as LiveEngine).project.rules.files, filesRead(second.engine)]).toEqual([[], []]);
});

test.each([[{ ignoredCodes: ['CW262'] }], [{ ignoredFiles: ['a.txt'] }]])('hiding by %j keeps the cache', (hidden) => {
  const { engine, root, folder } = engineOn({
    'rules/a.cwt': DOCK_RULES,
    'game/events/game.txt': 'country_event = { id = g.1 is_triggered_only = yes }',
    'events/a.txt': 'country_event = { id = n.1 is_triggered_only = yes set_flog = a }',
  });
  const run = (settings: object) => {
    const plan = { ...engine.plan, settings: { ...engine.plan.settings, ...settings }, cacheFolder: join(folder, 'c') };
    const opened = later(() => checkOnce(plan)).engine;
    return { read: filesRead(opened), problems: problemsOf(opened, root) };
  };
  expect(run(hidden).problems).toEqual([]);
  expect(run({})).toEqual({ read: [], problems: ['events/a.txt:1 CW262'] });
  expect(run(hidden)).toEqual({ read: [], problems: [] });
  expect(readdirSync(join(folder, 'c'))).toHaveLength(2);
});

test('an edit that keeps the size and the modification time is noticed', async () => {
  const { run, problems, path } = cached();
  utimesSync(path, 1_000_000, 1_000_000);
  const { ctimeMs } = statSync(path);
  run();
  await vi.waitUntil(() => Date.now() > ctimeMs + 50);
  writeFileSync(path, readFileSync(path, 'utf8').replace('set_flag', 'set_flog'));
  utimesSync(path, 1_000_000, 1_000_000);
  expect(problems()).toEqual(['events/a.txt:1 CW262']);
});

test('the stamp of a file that was read within a clock tick of being written is not trusted', () => {
  const { plan, run, path } = cached();
  const engine = later(() => openEngine(plan));
  const clock = vi.spyOn(Date, 'now').mockReturnValue(statSync(path).ctimeMs + 1);
  engine.summary();
  engine.saveCache();
  clock.mockRestore();
  expect(readdirSync(plan.cacheFolder)).toHaveLength(1);
  expect(filesRead(run().engine)).toEqual(['events/a.txt']);
});

test('unsaved text is not kept', () => {
  const { plan, problems, path } = cached();
  later(() => {
    const engine = openEngine(plan);
    engine.setBuffer(path, 'country_event = {', true);
    engine.summary();
    engine.saveCache();
  });
  expect(problems()).toEqual([]);
});

test('a change of rules is followed', () => {
  const { run, problems, folder } = cached();
  run();
  writeFiles(folder, { 'rules/a.cwt': DOCK_RULES.replace('effect:set_flag', 'effect:raise_flag') });
  expect(problems()).toEqual(['events/a.txt:1 CW262']);
});

test('a cut or garbled cache is rebuilt in silence', () => {
  const { plan, run } = cached();
  const { state } = run();
  const path = join(plan.cacheFolder, readdirSync(plan.cacheFolder)[0]);
  const whole = readFileSync(path);
  const property = fc.property(fc.nat(whole.length - 1), fc.boolean(), (at, cuts) => {
    writeFileSync(path, cuts ? whole.subarray(0, at) : Buffer.from(whole).fill(whole[at] ^ 0x55, at, at + 1));
    const rebuilt = run();
    expect([rebuilt.state, filesRead(rebuilt.engine)]).toEqual([state, ['events/a.txt']]);
    expect(filesRead(run().engine)).toEqual([]);
  });
  fc.assert(property, { seed: 3, numRuns: 20 });
});

test('of two windows, the one that saves last may be out of date', () => {
  const { plan, root, problems } = cached();
  later(() => {
    const [first, second] = [openEngine(plan), openEngine(plan)];
    first.summary();
    writeFiles(root, { 'events/b.txt': 'country_event = { id = n.2 is_triggered_only = yes nonsense = 1 }' });
    second.summary();
    second.saveCache();
    first.saveCache();
  });
  expect(problems()).toEqual(['events/b.txt:1 CW262']);
});

test('only so many projects are kept', () => {
  const cacheFolder = tempFolder(Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`${i}.bin`, 'old'])));
  const { plan } = cached();
  later(() => checkOnce({ ...plan, cacheFolder }));
  expect(readdirSync(cacheFolder)).toHaveLength(MAX_CACHE_FILES);
});

test('a value set that the rules name only inside a block is known after a start from the cache', () => {
  const text = (name: string) => `\uFEFFl_english:\n ${name}:0 "$my_score$"\n`;
  const { engine, root, folder } = engineOn({
    'rules/a.cwt': 'types = { type[dock] = { path = common/docks } }\ndock = { score = { name = value_set[score] } }',
    'game/common/docks/none.txt': '',
    'common/docks/a.txt': 'first = { score = { name = my_score } }',
    'localisation/a_l_english.yml': text('before'),
  });
  const problems = () =>
    problemsOf(later(() => checkOnce({ ...engine.plan, cacheFolder: join(folder, 'cache') })).engine, root);
  expect(problems()).toEqual([]);
  writeFiles(root, { 'localisation/a_l_english.yml': text('after') });
  expect(problems()).toEqual([]);
});

function twoMods() {
  const { engine, folder } = engineOn({
    'rules/a.cwt': DOCK_RULES,
    'game/common/docks/a.txt': 'ant = { }',
    'game/events/ant.txt': 'country_event = { id = g.1 home = { build = ant } }',
    'game/events/bee.txt': 'country_event = { id = g.2 home = { build = bee } }',
    'events/a.txt': 'country_event = { id = n.1 is_triggered_only = yes home = { build = ant } }',
  });
  writeFiles(folder, { 'other/common/docks/b.txt': 'bee = { }' });
  const [game, mod] = engine.plan.layers;
  const plan = { ...engine.plan, cacheFolder: join(folder, 'cache') };
  const other = { ...plan, layers: [game, { ...mod, root: join(folder, 'other') }] };
  return { folder, plan, other };
}

test('a game is analysed once, and a second mod redoes only the files of the game that it affects', () => {
  const { plan, other } = twoMods();
  later(() => checkOnce(plan));
  const { engine, state } = later(() => checkOnce(other));
  const { project } = engine as LiveEngine;
  const redone = project.loadedFiles().filter((file) => project.summary(file).cachedIn !== CacheLevel.Game);
  expect(redone.map(({ path }) => path).sort()).toEqual(['common/docks/b.txt', 'events/bee.txt']);
  expect(state).toEqual(stateOf(openEngine({ ...other, cacheFolder: undefined })));
  expect(readdirSync(plan.cacheFolder)).toHaveLength(3);
  expect(later(() => checkOnce(other)).state).toEqual(state);
  expect(later(() => checkOnce(plan)).state).toEqual(stateOf(openEngine({ ...plan, cacheFolder: undefined })));
});

test.each([
  ['changed', { 'game/common/docks/a.txt': 'renamed = { }' }],
  ['added', { 'game/common/docks/c.txt': 'cow = { }' }],
])('after a patch in which a file is %s, the cache of the game is made anew for every mod', (_, patch) => {
  const { folder, plan, other } = twoMods();
  for (const each of [plan, other]) later(() => checkOnce(each));
  writeFiles(folder, patch);
  for (const each of [plan, other, plan]) {
    const { engine, state } = later(() => checkOnce(each));
    expect(state).toEqual(stateOf(openEngine({ ...each, cacheFolder: undefined })));
    const { project } = engine as LiveEngine;
    expect(project.summary(project.workspace.find(join(folder, Object.keys(patch)[0]))).cachedIn).toBe(CacheLevel.Game);
  }
});

test('the files that refer to a name are found in every layer, the mod first, and follow edits', () => {
  const { folder, plan } = twoMods();
  const { engine } = later(() => checkOnce(plan));
  const { project } = engine as LiveEngine;
  const referrers = (name: string) => project.referrers(project.names.id(name)).map(({ path }) => path);
  expect(referrers('ant')).toEqual(['events/a.txt', 'events/ant.txt']);
  engine.setBuffer(join(folder, 'mod/events/0.txt'), 'country_event = { id = n.2 home = { build = ANT } }', true);
  engine.summary();
  expect(referrers('ant')).toEqual(['events/0.txt', 'events/a.txt', 'events/ant.txt']);
});

test("the game's art counts, in every start, as it comes, goes and is hidden", () => {
  const { engine, root, folder } = engineOn({
    'rules/a.cwt': 'types = { type[dock] = { path = common/docks } }\ndock = { icon = filepath }',
    'game/common/docks/none.txt': '',
    'game/gfx/Docks/ant.dds': '',
    'game/gfx/other/kept.dds': '',
    'common/docks/a.txt': 'a = { icon = gfx/Docks/ant.dds }\nb = { icon = gfx/Docks/bee.dds }',
  });
  const [game, mod] = engine.plan.layers;
  const run = (replacePaths: string[] = []) => {
    const plan = { ...engine.plan, layers: [game, { ...mod, replacePaths }], cacheFolder: join(folder, 'cache') };
    return later(() => checkOnce(plan)).engine as LiveEngine;
  };
  const wrongLines = (opened: LiveEngine) => problemsOf(opened, root).map((problem) => /:(\d)/.exec(problem)[1]);
  expect([wrongLines(run()), wrongLines(run())]).toEqual([['2'], ['2']]);
  expect(run().project.workspace.files.filter(({ kind }) => kind === 'asset')).toEqual([]);
  expect(wrongLines(run(['gfx/docks']))).toEqual(['1', '2']);

  const live = run();
  writeFiles(folder, { 'game/gfx/Docks/bee.dds': '' });
  later(() => live.refresh());
  expect(wrongLines(live)).toEqual([]);
  live.saveCache();
  rmSync(join(folder, 'game/gfx/Docks/bee.dds'));
  expect(wrongLines(run())).toEqual(['2']);
  rmSync(join(folder, 'game/gfx/Docks/ant.dds'));
  expect(wrongLines(run())).toEqual(['1', '2']);
});

function manyEvents() {
  const event = (n: number, body = '') => `country_event = { id = n.${n} is_triggered_only = yes ${body} }`;
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`events/${n}.txt`, event(n)]));
  const { engine, root, folder } = engineOn({
    'rules/a.cwt': DOCK_RULES,
    'game/common/docks/a.txt': 'ant = { }',
    'game/events/ant.txt': 'country_event = { id = g.1 home = { build = ant } }',
    ...files,
  });
  return { event, root, plan: { ...engine.plan, cacheFolder: join(folder, 'cache') } };
}

test("a few changes are saved beside the mod's cache, which stays as it is", () => {
  const { event, root, plan } = manyEvents();
  later(() => checkOnce(plan));
  const before = saved(plan);
  writeFiles(root, { 'events/3.txt': event(3, 'set_flog = a') });
  rmSync(join(root, 'events/4.txt'));
  const { state } = later(() => checkOnce(plan));
  expect(saved(plan)).toEqual(expect.arrayContaining(before));
  expect(saved(plan)).toHaveLength(before.length + 1);
  const again = later(() => checkOnce(plan));
  expect([again.state, filesRead(again.engine)]).toEqual([state, []]);
  expect(problemsOf(again.engine, root)).toEqual(['events/3.txt:1 CW262']);
});

test("a window whose mod's cache was replaced writes it whole at its next save", () => {
  const { event, root, plan } = manyEvents();
  later(() => checkOnce(plan));
  const engine = later(() => openEngine(plan));
  later(() => engine.summary());
  const isMods = (path) => readFileSync(path, 'latin1').includes('events/39.txt');
  rmSync(
    readdirSync(plan.cacheFolder)
      .map((name) => join(plan.cacheFolder, name))
      .find(isMods),
  );
  later(() => checkOnce(plan));
  writeFiles(root, { 'events/3.txt': event(3, 'set_flog = a') });
  later(() => {
    engine.refresh();
    engine.summary();
    engine.saveCache();
  });
  const again = later(() => checkOnce(plan));
  expect([problemsOf(again.engine, root), filesRead(again.engine)]).toEqual([['events/3.txt:1 CW262'], []]);
});

test("damage anywhere in a mod's cache spares the game's", () => {
  const { plan, other } = twoMods();
  later(() => checkOnce(plan));
  const before = readdirSync(plan.cacheFolder);
  const { state } = later(() => checkOnce(other));
  const path = join(
    plan.cacheFolder,
    readdirSync(plan.cacheFolder).find((name) => !before.includes(name)),
  );
  const [whole, others] = [readFileSync(path), saved(plan, before)];
  const property = fc.property(fc.nat(19), (twentieth) => {
    const at = Math.floor((whole.length * twentieth) / 20);
    writeFileSync(path, Buffer.from(whole).fill(whole[at] ^ 0x55, at, at + 1));
    expect(later(() => checkOnce(other)).state).toEqual(state);
    expect(saved(plan, before)).toEqual(others);
  });
  fc.assert(property, { seed: 5, numRuns: 20 });
});

test('a game that is opened by itself keeps its cache when one of its files is edited', () => {
  const { folder, plan } = twoMods();
  const alone = { ...plan, layers: plan.layers.slice(0, 1) };
  const { engine } = later(() => checkOnce(alone));
  const before = saved(plan);
  engine.setBuffer(join(folder, 'game/common/docks/a.txt'), 'bee = { }', true);
  engine.summary();
  engine.saveCache();
  expect(saved(plan)).toEqual(expect.arrayContaining(before));
  expect(saved(plan)).toHaveLength(before.length + 1);
});

test('the flow in a reported file of the game is known from the first load on', () => {
  const { folder, plan } = twoMods();
  writeFiles(folder, { 'game/events/cow.txt': 'country_event = { id = g.3 call = g.3 }' });
  const settings = { ...plan.settings, reportVanilla: true };
  const { project } = later(() => checkOnce({ ...plan, settings })).engine as LiveEngine;
  const file = project.workspace.find(join(folder, 'game/events/cow.txt'));
  expect(bodiesIn(project, file).map((body) => body.file === file)).toEqual([true]);
});

test('reports and editors share a cache, in any order and through any changes', () => {
  const body = fc.constantFrom('', 'set_flag = a', 'clear_flag = a', 'call = n.1', 'home = { build = ant }', 'odd = 1');
  const change = fc.oneof(
    fc.record({ n: fc.nat(44), body: fc.option(body) }),
    fc.record({ dock: fc.constantFrom('ant = { }', 'bee = { }', null) }),
  );
  const run = fc.record({ changes: fc.array(change, { maxLength: 4 }), isReport: fc.boolean() });
  const property = fc.property(fc.array(run, { minLength: 3, maxLength: 6 }), (runs) => {
    const { event, root, plan } = manyEvents();
    for (const { changes, isReport } of runs) {
      for (const each of changes) {
        const [path, text] =
          'dock' in each
            ? ['common/docks/a.txt', each.dock]
            : [`events/${each.n}.txt`, each.body === null ? null : event(each.n, each.body)];
        if (text === null) rmSync(join(root, path), { force: true });
        else writeFiles(root, { [path]: text });
      }
      const fresh = stateOf(openEngine({ ...plan, cacheFolder: undefined }));
      later(() => {
        if (!isReport) return expect(checkOnce(plan).state).toEqual(fresh);
        const checker = openChecker(plan);
        expect([checker.allDiagnostics(), checker.summary()]).toEqual([fresh.diagnostics, fresh.summary]);
        checker.saveCache();
      });
    }
  });
  fc.assert(property, { seed: 4, numRuns: 12 });
});

function cachedOnce(files: Record<string, string>) {
  const { engine, root, folder } = engineOn({ 'rules/a.cwt': DOCK_RULES, ...files });
  const plan = { ...engine.plan, cacheFolder: join(folder, 'cache') };
  later(() => checkOnce(plan));
  return { root, folder, plan };
}

test('a start from the cache reads only the hidden file of the game that has a missing name', () => {
  const { root, plan } = cachedOnce({
    'game/common/docks/a.txt': 'ant = { }',
    'game/common/docks/b.txt': 'bee = { }',
    'common/docks/a.txt': '',
    'common/docks/b.txt': '',
  });
  writeFiles(root, { 'events/a.txt': 'country_event = { id = n.1 is_triggered_only = yes home = { build = bee } }' });
  const opened = later(() => openEngine(plan)) as LiveEngine;
  const read = vi.spyOn(opened.project, 'tree');
  const [{ message }] = later(() => opened.diagnostics(join(root, 'events/a.txt'))).filter(
    ({ code }) => code === 'CW240',
  );
  expect(message).toContain('common/docks/b.txt');
  const hidden = read.mock.calls.filter(([file]) => !file.visible).map(([file]) => file.path);
  expect(hidden).toEqual(['common/docks/b.txt']);
});

test('a dropped definition is found though many hidden files have its name as something else', () => {
  const hiding = (name: string, text: string) => [
    [`game/common/docks/${name}.txt`, text],
    [`common/docks/${name}.txt`, ''],
  ];
  const others = Array.from({ length: 70 }, (_, n) => hiding(`a${n}`, `dock${n} = { berth = bee }`));
  const { engine, folder } = engineOn({
    'rules/a.cwt': DOCK_RULES,
    'events/a.txt': 'country_event = { id = n.1 is_triggered_only = yes home = { build = bee } }',
    ...Object.fromEntries([...others.flat(), ...hiding('z', 'bee = { }')]),
  });
  const { state } = later(() => checkOnce({ ...engine.plan, cacheFolder: join(folder, 'cache') }));
  expect(JSON.stringify(state.diagnostics)).toContain('common/docks/z.txt');
  expect(state.diagnostics).toEqual(engine.allDiagnostics());
});

test('a hidden file that is found changed in the middle of a check still explains what is missing', () => {
  const { root, folder, plan } = cachedOnce({
    'game/common/docks/a.txt': 'ant = { } bee = { }',
    'common/docks/a.txt': '',
    'events/a.txt': '',
  });
  const opened = later(() => checkOnce(plan)).engine;
  writeFiles(folder, { 'game/common/docks/a.txt': 'ant = { } bee = { } cow = { }' });
  const path = join(root, 'events/a.txt');
  opened.setBuffer(path, 'country_event = { id = n.1 home = { build = ant build = bee } }', true);
  opened.summary();
  const messages = opened.diagnostics(path).flatMap(({ code, message }) => (code === 'CW240' ? [message] : []));
  expect(messages).toEqual(Array(2).fill(expect.stringContaining('common/docks/a.txt')));
});
