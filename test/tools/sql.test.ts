import { spawnSync } from 'node:child_process';
import { on } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { MessageChannel, Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { SQL_TABLES } from '../../src/bridge/knowledge/sql';
import { CLI, EXAMPLE_MOD, EXAMPLE_RULES, exampleMod, served } from '../support/bridge';
import { BOM, writeFiles } from '../support/files';
import { startLsp } from '../support/lsp';
import { seededRandom } from '../support/random';
import { EVENTS, servedFixture, TECHS } from './fixture';

const fixture = servedFixture();
const rows = async (sql: string) => (await fixture.data('query_sql', { sql })).rows;
const TABLES = SQL_TABLES.split('\n').map((line) => line.match(/\w+/g)!);
const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';

test('the tables are as described', async () => {
  for (const [table, ...columns] of TABLES)
    expect((await fixture.data('query_sql', { sql: `SELECT * FROM ${table}` })).columns).toEqual(columns);
  expect((await fixture.error('query_sql', { sql: 'SELECT * FROM focuses' })).message).toContain('fields(type, id');
});

test('definitions and fields come from every layer, with constants replaced', async () => {
  expect(await rows("SELECT * FROM overrides WHERE type = 'technology' ORDER BY layer")).toEqual([
    ['technology', 'tech_lasers', 'game', 'common/technology/00_base.txt', 1, 'loses', null],
    ['technology', 'tech_lasers', 'mod', TECHS, 2, 'wins', null],
  ]);
  expect(await rows("SELECT path, value, number, operator, line FROM fields WHERE id = 'TECH_BEACON'")).toEqual([
    ['cost', 250, 250, '=', 7],
    ['icon', 'GFX_becon', null, '=', 7],
    ['prerequisites', 'tech_lasers', null, '', 7],
  ]);
  const costing = async (test: string) =>
    (await rows(`SELECT value FROM fields WHERE type = 'technology' AND path = 'cost' AND ${test} ORDER BY 1`)).flat();
  expect(await costing('value > 9')).toEqual([10, 80, 100, 250]);
  expect(await costing("value = '80'")).toEqual([80]);
  expect(await rows("SELECT line FROM fields WHERE value = 'TECH_SAILS'")).toEqual([[5]]);
});

test('uses, flags, texts, files and diagnostics', async () => {
  const unused = `SELECT id FROM definitions d WHERE layer = 'mod' AND type = 'event'
    AND NOT EXISTS (SELECT 1 FROM refs r WHERE r.type = d.type AND r.id = d.id)`;
  const joined = `SELECT d.id FROM definitions d LEFT JOIN refs r USING (type, id)
    WHERE d.layer = 'mod' AND type = 'event' AND r.line IS NULL`;
  expect(await rows(joined)).toEqual(await rows(unused));
  expect(await rows(unused)).toEqual([['lighthouse.1'], ['storm.7']]);
  expect(await rows("SELECT role, from_id, line FROM refs WHERE id = 'storm_eye' ORDER BY line")).toEqual([
    ['write', 'storm.1', 7],
    ['read', 'storm.1', 10],
  ]);
  const { references } = await fixture.data('find_references', { name: 'storm_eye' });
  expect(references.map(({ sets }: any) => sets)).toEqual([true, undefined]);
  expect(await rows("SELECT type, line FROM variables WHERE id = 'battered'")).toEqual([['planet_flag', 10]]);
  expect(await rows("SELECT text, line FROM texts WHERE language = 'french'")).toEqual([['Le dernier phare é', 2]]);
  expect(await rows('SELECT file, layer FROM files WHERE hidden')).toEqual([
    ['common/technology/01_replaced.txt', 'game'],
  ]);
  expect(await rows("SELECT file, line FROM diagnostics WHERE message LIKE '%GFX_becon%'")).toEqual([[TECHS, 7]]);
});

test('types, subtypes, the block around a definition, and how a file loads', async () => {
  expect(await rows("SELECT folder FROM types WHERE type = 'Technology'")).toEqual([['common/technology']]);
  expect(await rows("SELECT id FROM subtypes WHERE type = 'event' AND subtype = 'planet'")).toEqual([['lighthouse.3']]);
  expect(await rows("SELECT type, layer, line FROM enums WHERE id = 'por'")).toEqual([['tags', 'game', 1]]);
  expect(await rows("SELECT parent FROM definitions WHERE id = 'GFX_beacon'")).toEqual([['spriteTypes']]);
  expect(
    await rows("SELECT domain, override_mode FROM files WHERE file LIKE '%/01_replaced.txt' ORDER BY hidden"),
  ).toEqual([
    ['common/technology', 'LIOS'],
    [null, null],
  ]);
  expect(await rows("SELECT subject FROM diagnostics WHERE code = 'CW310' AND subject LIKE 'event %'")).toEqual([
    ['event lighthouse.1'],
  ]);
});

test('a long result comes in pages', async () => {
  const sql = `${ENDLESS} SELECT i FROM n LIMIT 5; -- five`;
  expect(await fixture.data('query_sql', { sql, limit: 2, cursor: 2 })).toMatchObject({
    rows: [[3], [4]],
    totalCount: 5,
    nextCursor: 4,
  });
});

test('nothing writes, and memory is bounded', async () => {
  const before = await rows('SELECT count(*) FROM definitions');
  for (const sql of [
    'DELETE FROM stored_definitions',
    'WITH a AS (SELECT 1) DELETE FROM stored_definitions',
    '/* select */ PRAGMA query_only = OFF',
    'SELECT 1; DROP VIEW definitions',
    "ATTACH 'other.db' AS other",
    'SELECT length(randomblob(900000000))',
  ])
    expect((await fixture.error('query_sql', { sql }))?.code, sql).toBe('sql_error');
  expect(await rows('SELECT count(*) FROM definitions')).toEqual(before);
});

test('a runaway query is ended, and other questions are answered meanwhile', async () => {
  let hasEnded = false;
  const runaway = fixture
    .error('query_sql', { sql: `${ENDLESS} SELECT max(i) FROM n` })
    .finally(() => (hasEnded = true));
  for (let i = 0; i < 5; i++) await fixture.data('get_diagnostics');
  expect(hasEnded).toBe(false);
  expect((await runaway).code).toBe('timeout');
  expect(await rows("SELECT count(*) FROM definitions WHERE type = 'sound'")).toEqual([[2]]);
}, 60_000);

test('after random edits, every table equals that of a fresh load', async () => {
  const random = seededRandom(19);
  const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  const some = (make: () => string) => Array.from({ length: pick([0, 1, 2, 3]) }, make).join(pick(['\n', '\r\n\r\n']));
  const n = () => pick([1, 2, 3]);
  const effect = () =>
    pick([
      `country_event = { id = r.${n()} days = @wait }`,
      `set_country_flag = flag_${n()}`,
      `if = { limit = { has_country_flag = flag_${n()} } effect_${n()} = yes }`,
      'inline_script = part',
    ]);
  const events = () =>
    `namespace = r\n${some(() => `country_event = { id = r.${n()} title = t${n()} immediate = { ${some(effect)} } }`)}`;
  const makers: Record<string, () => string> = {
    'events/a.txt': events,
    'events/b.txt': events,
    'common/scripted_effects/r.txt': () => some(() => `effect_${n()} = { ${some(effect)} }`),
    'common/scripted_variables/r.txt': () => `@wait = ${n()}`,
    'common/inline_scripts/part.txt': () => some(() => `set_country_flag = flag_${n()}`),
    'localisation/english/r_l_english.yml': () => `${BOM}l_english:\n${some(() => ` t${n()}:0 "$t${n()}$ ${n()}"`)}\n`,
  };
  const everything = async ({ tool }: Awaited<ReturnType<typeof served>>) => {
    const all: Record<string, string[]> = {};
    for (const [table] of TABLES) {
      const { data } = await tool('query_sql', { sql: `SELECT * FROM ${table}`, limit: 5000 });
      expect(data.truncated).toBeUndefined();
      all[table] = data.rows.map(String).sort();
    }
    return all;
  };

  const mod = exampleMod();
  const live = await served(mod, { args: ['--no-cache'] });
  for (let round = 0; round < 4; round++) {
    for (let edit = 0; edit < 10; edit++) {
      const path = pick(Object.keys(makers));
      if (random() < 0.2) rmSync(join(mod, path), { force: true });
      else writeFiles(mod, { [path]: makers[path]() });
      if (random() < 0.7) await live.tool('query_sql', { sql: `SELECT * FROM ${pick(TABLES)[0]}` });
    }
    const fresh = await served(mod, { args: ['--no-cache'] });
    expect(await everything(live)).toEqual(await everything(fresh));
    await fresh.stop();
  }
}, 120_000);

test('unsaved edits count, until the file is closed', async () => {
  const folder = exampleMod();
  const editor = await startLsp(folder, { args: ['--rules', EXAMPLE_RULES] });
  const sql = "SELECT value, line FROM fields WHERE id = 'lighthouse.1' AND path = 'title'";
  const titles = async () => (await editor.request('cwtools/sql', { folder, sql, limit: 9, seconds: 30 })).value.rows;
  const saved = await titles();
  await editor.open(EVENTS);
  await editor.change(EVENTS, '\ncountry_event = { id = lighthouse.1 title = typed }');
  expect(await titles()).toEqual([['typed', 2]]);
  await editor.close(EVENTS);
  expect(await titles()).toEqual(saved);
});

test('the worker sleeps on when it is woken before its answer is there', async () => {
  const { port1, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { answers: port2, answered };
  const worker = new Worker(join(CLI, '../sql-worker.cjs'), { workerData, transferList: [port2] });
  onTestFinished(async () => void (await worker.terminate()));
  worker.postMessage({ sql: 'SELECT 1', limit: 1 });
  for await (const [said] of on(worker, 'message')) {
    if (said.outcome) return expect(said.outcome.rows).toEqual([[1]]);
    if (!said.ask) continue;
    // The second wake-up finds it asleep only if it has outlasted the first.
    for (let i = 0; i < 2; i++) await expect.poll(() => Atomics.notify(answered, 0), { timeout: 30_000 }).toBe(1);
    port1.postMessage({ changed: [], revision: 0 });
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  }
});

test('the command prints text or JSON, and exits with 2 on an error', () => {
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [CLI, 'sql', EXAMPLE_MOD, ...args, '--rules', EXAMPLE_RULES, '--no-cache'], {
      encoding: 'utf8',
    });
  const sql = "SELECT id, line FROM definitions WHERE type = 'event' ORDER BY id LIMIT 1";
  const {
    columns,
    rows: [[id, line]],
  } = JSON.parse(run(sql, '--format', 'json').stdout);
  expect([columns, id]).toEqual([['id', 'line'], 'lighthouse.1']);
  expect(run(sql).stdout).toBe(`id            line\nlighthouse.1  ${line}\n`);
  expect(run('SELECT nothing FROM')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('syntax error'),
  });
}, 60_000);
