import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needsOf } from '../../src/lsp/sql/needs';
import { exampleMod, served } from '../support/bridge';
import { writeFiles } from '../support/files';

const BY_PATH = "SELECT path, count(*) FROM fields WHERE type = 'event' GROUP BY path";

async function servedWith(files: Record<string, string>) {
  const mod = exampleMod();
  writeFiles(mod, files);
  const { tool } = await served(mod, { args: ['--no-cache'] });
  return { mod, rows: async (sql: string) => (await tool('query_sql', { sql, limit: 5000 })).data.rows };
}

test.each([
  [BY_PATH, 'event', 'groups'],
  ["select * from Fields f where number > 1 and f.TYPE == 'Event' and path = 'a or b';", 'event', 'seeks'],
  ["SELECT * FROM fields WHERE type = 'event' AND (path = 'a' OR path = 'b')", 'event', undefined],
  ["SELECT path FROM fields WHERE type = 'event' AND id = 'a.1' GROUP BY path", 'event', undefined],
  ["SELECT * FROM refs WHERE from_type = 'event' AND type = 'trait'", 'trait', undefined],
  ["SELECT id FROM definitions WHERE type = 'it''s' LIMIT 1", "it's", undefined],
])('%s reads one type', (sql, type, byPath) => {
  const needs = needsOf(sql);
  expect([needs.type, needs.byPath]).toEqual([type, byPath]);
});

test.each([
  "SELECT * FROM fields WHERE type = 'event' AND number = 1 OR number = 2",
  "SELECT * FROM fields WHERE NOT type = 'event'",
  "SELECT * FROM fields WHERE NOT (number = 1 AND type = 'event' AND line = 1)",
  "SELECT * FROM fields WHERE number BETWEEN 0 AND type = 'event'",
  "SELECT * FROM fields WHERE CASE WHEN 1 AND type = 'event' AND 1 THEN 0 ELSE 1 END",
  "SELECT * FROM fields WHERE type = 'event' || '_chain'",
  "SELECT * FROM fields WHERE value = ' AND type = ''event'' AND '",
  "SELECT * FROM fields WHERE 1 -- AND type = 'event'",
  "SELECT count(*) FILTER (WHERE type = 'event') FROM fields",
  "SELECT count(*) FROM fields WHERE 1 HAVING 1 AND type = 'event'",
  "SELECT (SELECT count(*) FROM definitions) FROM fields WHERE type = 'event'",
  "SELECT * FROM fields a JOIN definitions b USING (id) WHERE a.type = 'event'",
  "SELECT * FROM definitions WHERE type = 'event' AND (type, id, parent, layer, file) IN subtypes",
])('%s may read any type', (sql) => expect(needsOf(sql).type).toBeUndefined());

test('a query about one type leaves out nothing that a later one needs', async () => {
  const { rows } = await servedWith({});
  expect(await rows("SELECT count(*) FROM definitions WHERE type = 'EVENT'")).toEqual([[3]]);
  expect(await rows("SELECT count(*) FROM definitions WHERE type = 'nothing'")).toEqual([[0]]);
  expect(await rows("SELECT DISTINCT file FROM definitions WHERE type = 'scripted_trigger'")).toEqual([
    ['common/scripted_triggers/lighthouse_triggers.txt'],
  ]);
  expect(await rows('SELECT count(DISTINCT file) FROM definitions')).toEqual([[4]]);
});

test('references that are filled in type by type equal those filled in at once, also after edits', async () => {
  const event = (flag: string, lead: string = '') =>
    `${lead}country_event = { id = a.1\n immediate = { set_country_flag = ${flag}\n country_event = { id = a.1 } } }`;
  const edited = {
    'events/a.txt': event('late', 'country_event = { id = a.0 immediate = { set_country_flag = early } }\n'),
  };
  const ofType = (type: string) => `SELECT * FROM refs WHERE type = '${type}' ORDER BY file, line, id`;
  const queries = [ofType('country_flag'), ofType('EVENT'), ofType('scripted_trigger'), 'SELECT * FROM refs'];
  const whole = await servedWith(edited);
  await whole.rows('SELECT * FROM refs');

  const { mod, rows } = await servedWith({ 'events/a.txt': event('first') });
  expect((await rows(ofType('country_flag'))).flat()).toContain('first');
  expect((await rows(ofType('event'))).flat()).toContain('a.1');
  writeFiles(mod, edited);
  const sorted = (all: unknown[]) => all.map(String).sort();
  for (const sql of [...queries, ...queries]) {
    const expected = sorted(await whole.rows(sql));
    expect(expected, sql).not.toEqual([]);
    expect(sorted(await rows(sql)), sql).toEqual(expected);
  }
});

test('fields that are kept by path equal those that are not, also after edits', async () => {
  const { mod, rows } = await servedWith({
    'common/scripted_variables/a.txt': '@wait = 5',
    'events/a.txt':
      'country_event = { id = a.1 TITLE = a.1.name\n\ttrigger = { age > @wait age < 1e3 age = 0.50 } tags = { a b } }',
  });
  const seek = (path: string) => `SELECT * FROM fields WHERE type = 'event' AND path = '${path}'`;
  const queries = [BY_PATH, ...['title', 'trigger.age', 'tags'].map(seek), `${seek('trigger.age')} AND value = '5'`];
  const values = async () => (await rows(seek('trigger.age'))).map((row: unknown[]) => row[3]);
  const compare = async () => {
    for (const sql of queries) expect(await rows(sql), sql).toEqual(await rows(`SELECT * FROM (${sql})`));
  };
  await rows(BY_PATH);
  expect(await values()).toEqual([5, '1e3', 0.5]);
  // No table has had a row of this file.
  writeFiles(mod, { 'common/scripted_variables/a.txt': '@wait = 60' });
  expect(await values()).toEqual([60, '1e3', 0.5]);
  await compare();
  writeFiles(mod, { 'events/b.txt': 'country_event = { id = b.1 trigger = { age = 7 } }' });
  await compare();
  rmSync(join(mod, 'events/a.txt'));
  await compare();
  expect(await values()).toEqual([7]);
});

test('a type with too many fields to keep is counted in full', async () => {
  const { rows } = await servedWith({
    'events/a.txt': `country_event = { id = a.1 tags = { ${'a '.repeat(260_000)}} }`,
  });
  for (let i = 0; i < 2; i++) expect(await rows(BY_PATH)).toContainEqual(['tags', 260_000]);
});
