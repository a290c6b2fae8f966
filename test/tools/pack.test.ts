import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import initSqlJs from 'sql.js';
import { expect, test } from 'vitest';
import { exampleMod, readJson, served } from '../support/bridge';
import { tempFolder } from '../support/files';

const DATABASE = '.cwtools/project/knowledge/knowledge.sqlite';

async function rows(file: string, sql: string) {
  const database = new (await initSqlJs()).Database(readFileSync(file));
  return database.exec(sql)[0]?.values;
}

test('initialize_project writes the pack, keeps the instructions, and is audited and undone like any write', async () => {
  const mod = exampleMod();
  const bridge = await served(mod);
  const first = await bridge.tool('initialize_project');
  expect(first).toMatchObject({ status: 'success', data: { databasePath: DATABASE, instructionsCreated: true } });
  expect(await rows(join(mod, DATABASE), 'SELECT source_id, target_id, line FROM event_edges')).toEqual([
    ['lighthouse.1', 'lighthouse.2', 20],
    ['lighthouse.2', 'lighthouse.3', 39],
  ]);
  expect(await rows(join(mod, DATABASE), "SELECT symbol_id FROM definition_subtypes WHERE subtype = 'planet'")).toEqual(
    [['lighthouse.3']],
  );
  expect(readJson(join(mod, first.data.manifestPath))).toMatchObject({
    schemaVersion: 7,
    status: 'ready',
    counts: { definitions: 7 },
  });
  expect(readJson(join(mod, first.data.profilePath))).toMatchObject({
    schemaVersion: 4,
    projectName: 'The Last Lighthouse',
  });

  writeFileSync(join(mod, 'CWTOOLS.md'), 'Mine');
  expect((await bridge.tool('initialize_project', { domains: ['events'] })).data).toMatchObject({
    instructionsCreated: false,
    manifest: { domains: [{ id: 'events' }] },
  });
  expect(readFileSync(join(mod, 'CWTOOLS.md'), 'utf8')).toBe('Mine');
  expect((await bridge.tool('undo_last_write')).ok).toBe(true);
  expect(await rows(join(mod, DATABASE), 'SELECT count(*) FROM definitions')).toEqual([[7]]);
  const log = readdirSync(bridge.storage, { recursive: true, encoding: 'utf8' }).find((path) =>
    path.endsWith('audit.jsonl'),
  );
  expect(readFileSync(join(bridge.storage, log!), 'utf8')).toContain('"tool":"initialize_project"');
  expect((await bridge.tool('edit_script', { filePath: 'CWTOOLS.md', content: 'x' })).ok).toBe(false);
});

test('exportProjectKnowledge writes only its own file, and never through a link', async () => {
  const [mod, outside] = [exampleMod(), tempFolder()];
  const bridge = await served(mod);
  const exportTo = (databasePath: string) =>
    bridge.command('exportProjectKnowledge', { databasePath, generationMode: 'full', requireReady: true });
  for (const path of [join(outside, 'a.sqlite'), join(mod, 'events/lighthouse_events.txt'), join(mod, 'CWTOOLS.md')]) {
    expect((await exportTo(path)).ok).toBe(false);
  }
  expect(await exportTo(join(mod, DATABASE))).toMatchObject({
    ok: true,
    status: 'ready',
    schemaVersion: 7,
    game: 'stellaris',
  });
  expect(await rows(join(mod, DATABASE), 'PRAGMA integrity_check')).toEqual([['ok']]);

  await bridge.tool('undo_last_write');
  symlinkSync(outside, join(mod, '.cwtools'), 'junction');
  expect((await exportTo(join(mod, DATABASE))).ok).toBe(false);
  expect((await bridge.tool('initialize_project')).error.code).toBe('outside_workspace');
  expect(readdirSync(outside)).toEqual([]);
});

test('read-only refuses both', async () => {
  const mod = exampleMod();
  const bridge = await served(mod, { args: ['--read-only'] });
  expect((await bridge.tool('initialize_project')).error.code).toBe('read_only');
  expect(await bridge.command('exportProjectKnowledge', { databasePath: join(mod, DATABASE) })).toMatchObject({
    ok: false,
    code: 'read_only',
  });
  expect(existsSync(join(mod, '.cwtools'))).toBe(false);
});
