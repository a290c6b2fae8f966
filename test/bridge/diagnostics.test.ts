import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { envelopeOf, EXAMPLE_RULES, exampleMod, served } from '../support/bridge';
import { tempFolder, writeFiles } from '../support/files';
import { startLsp } from '../support/lsp';
import { openWindow, TYPO_EVENT } from './in-process';

const FILE = 'events/new.txt';
const TYPO = {
  line: 5,
  column: 2,
  severity: 'error',
  code: 'CW262',
  message: expect.stringContaining('set_contry_flag'),
};

test('a file written a moment ago is answered on all three routes, and so are its repair and its deletion', async () => {
  const { mod, tool, command, uri, mcp } = await served(exampleMod());
  const client = await mcp();
  expect((await tool('get_diagnostics', { severity: 'error' })).data.totalCount).toBe(0);

  const routes = [
    async () => (await tool('get_diagnostics', { file: FILE })).data,
    async () => (await tool('get_diagnostics', { severity: 'error' })).data,
    async () => envelopeOf(await client.callTool({ name: 'get_diagnostics', arguments: { file: FILE } })).data,
    () => command('getDiagnosticsFresh', uri(FILE)),
    () => command('getAllDiagnostics', 'error', 10),
  ];
  for (const ask of routes) {
    writeFileSync(join(mod, FILE), TYPO_EVENT);
    expect((await ask()).diagnostics).toMatchObject([TYPO]);
    writeFileSync(join(mod, FILE), TYPO_EVENT.replace('contry', 'country'));
    expect((await ask()).diagnostics).toEqual([]);
  }
  rmSync(join(mod, FILE));
  expect(await tool('get_diagnostics', { file: FILE })).toMatchObject({ ok: false, error: { code: 'file_not_found' } });
});

test('the answer about one file sees what was just written to another', async () => {
  const mod = exampleMod({ [FILE]: TYPO_EVENT.replace('set_contry_flag = x', 'brand_new_effect = yes') });
  const { tool } = await served(mod, { args: ['--closed-world'] });
  const errors = async () => (await tool('get_diagnostics', { file: FILE })).data.errorCount;
  expect(await errors()).toBe(1);
  writeFiles(mod, { 'common/scripted_effects/new.txt': 'brand_new_effect = { set_country_flag = x }' });
  expect(await errors()).toBe(0);
  writeFiles(mod, { 'common/scripted_effects/new.txt': 'another_effect = { set_country_flag = x }' });
  expect(await errors()).toBe(1);
});

test('an unsaved buffer counts, with a warning once the disk has changed too', async () => {
  const clean = TYPO_EVENT.replace('contry', 'country');
  const mod = exampleMod({ [FILE]: clean });
  const lsp = await startLsp(mod, { args: ['--rules', EXAMPLE_RULES] });
  const { tool, command, uri } = (
    await openWindow(mod, { backend: { active: true, send: lsp.request as any } })
  ).connect();
  await lsp.open(FILE);
  await lsp.change(FILE, TYPO_EVENT);
  const unsaved = await tool('get_diagnostics', { file: FILE });
  expect(unsaved.data).toMatchObject({ textSource: 'buffer', diagnostics: [TYPO] });
  expect(JSON.stringify(unsaved)).not.toContain('Conflict');

  writeFileSync(join(mod, FILE), `# From an agent\n${clean}`);
  const warnings = expect.arrayContaining([expect.stringContaining(`Conflict: ${FILE}`)]);
  expect(await tool('get_diagnostics', { file: FILE })).toMatchObject({ warnings, data: { diagnostics: [TYPO] } });
  expect(await tool('get_diagnostics')).toMatchObject({ warnings });
  expect(await command('getDiagnosticsFresh', uri(FILE))).toMatchObject({ warnings });
});

test('many problems come summary first, filtered and in bounded pages', async () => {
  const faults = Array.from({ length: 60 }, (_, index) => `no_such_effect_${index} = 1`).join('\n');
  const event = (id: number) =>
    TYPO_EVENT.replace('lighthouse.9', `lighthouse.${id}`).replace('set_contry_flag = x', faults);
  const files = Object.fromEntries([10, 11, 12, 13, 14].map((id) => [`events/many_${id}.txt`, event(id)]));
  const { rpc, tool } = await served(exampleMod({ ...files, 'common/scripted_effects/open.txt': 'open_effect = {\n' }));

  const seen: string[] = [];
  for (let cursor = 0; cursor !== null;) {
    const { result } = await rpc('tools/call', {
      name: 'get_diagnostics',
      arguments: { code: 'cw262', cursor, limit: 9999 },
    });
    expect(result.content[0].text.length).toBeLessThanOrEqual(30_000);
    expect(result.structuredContent).toEqual(envelopeOf(result));
    const { data, status } = envelopeOf(result);
    expect([status, Object.keys(data)[0]]).toEqual(['ready', 'summary']);
    expect(data.summary).toMatch(/^300 problems in 5 files, 300 of them CW262/);
    expect(data.returnedCount).toBeLessThan(300);
    seen.push(...data.diagnostics.map(({ file, line }: any) => `${file}:${line}`));
    cursor = data.nextCursor;
  }
  expect([seen.length, new Set(seen).size]).toEqual([300, 300]);

  expect((await tool('get_diagnostics', { file: 'common', severity: 'error' })).data.diagnostics).toMatchObject([
    { file: 'common/scripted_effects/open.txt', code: 'CW001' },
  ]);
  const filtered = await tool('get_diagnostics', { file: 'events/many_10.txt', severity: 'hint' });
  expect(filtered.data).toMatchObject({ summary: 'No problems. The filter hides 60 others.', errorCount: 60 });
});

test('a file that is not checked is never called clean, and one outside is refused', async () => {
  const { tool, command, uri } = await served(exampleMod({ 'notes.md': '{' }));
  expect(await tool('get_diagnostics', { file: 'notes.md' })).toMatchObject({
    status: 'partial',
    data: { summary: expect.stringContaining('not checked') },
  });
  expect(await command('getDiagnosticsFresh', uri('notes.md'))).toMatchObject({ validated: false, freshness: 'stale' });
  const outside = join(tempFolder({ 'a.txt': 'secret' }), 'a.txt');
  expect(await tool('get_diagnostics', { file: outside })).toMatchObject({
    status: 'denied',
    error: { code: 'outside_workspace' },
  });
});

test('answers say whether the base game is loaded, and how many references went unchecked without it', async () => {
  const mod = exampleMod({
    [FILE]: TYPO_EVENT.replace('set_contry_flag = x', 'add_modifier = { modifier = from_the_game days = 1 }'),
  });
  const alone = await (await served(mod)).tool('get_diagnostics');
  expect(alone).toMatchObject({
    readiness: { ready: true },
    vanillaCache: { available: false, source: 'mod_only' },
    data: { errorCount: 0, uncheckedCount: 1 },
  });
  expect(alone.warnings.join()).toMatch(/--game-path.*1 reference went unchecked/);

  const game = tempFolder();
  writeFiles(game, {
    'common/static_modifiers/game.txt': 'from_the_game = { }',
    'common/ascension_perks/a.txt': '',
    'events/a.txt': '',
    'stellaris.exe': '',
  });
  const { tool } = await served(mod, { args: ['--game-path', game] });
  expect(await tool('get_diagnostics')).toMatchObject({
    vanillaCache: { available: true, gamePath: game },
    data: { uncheckedCount: 0 },
  });
  expect((await tool('get_diagnostics', { file: join(game, 'events/a.txt') })).ok).toBe(true);
  expect((await tool('check_edit', { files: [{ file: join(game, 'events/a.txt'), content: '' }] })).error.code).toBe(
    'outside_workspace',
  );
});

test('check_edit gives what a change adds and removes across the project, and changes nothing', async () => {
  const { tool } = await served(exampleMod({ [FILE]: TYPO_EVENT }), { args: ['--closed-world'] });
  const before = (await tool('get_diagnostics')).data.diagnostics;
  const files = [
    { file: FILE, content: TYPO_EVENT.replace('contry', 'country') },
    { file: 'common/scripted_triggers/lighthouse_triggers.txt', delete: true },
  ];
  expect((await tool('check_edit', { files })).data).toMatchObject({
    addsErrors: true,
    added: [{ file: 'events/lighthouse_events.txt', message: expect.stringContaining('lighthouse_is_unclaimed') }],
    removed: [{ file: FILE, ...TYPO }],
  });
  expect((await tool('check_edit', { files: [{ file: FILE, content: `\n\n${TYPO_EVENT}` }] })).data).toMatchObject({
    added: [],
    removed: [],
  });
  expect((await tool('get_diagnostics')).data.diagnostics).toEqual(before);
  expect((await tool('check_edit', { files: [{ file: FILE }] })).error.message).toContain('either content or delete');
});

test('get_ignored_diagnostics counts what each code hides', async () => {
  const settings = JSON.stringify({ 'cwtools.errors.ignore': ['CW262', 'CW121'] });
  const { tool } = await served(exampleMod({ [FILE]: TYPO_EVENT, '.vscode/settings.json': settings }));
  expect((await tool('get_ignored_diagnostics')).data.ignored).toEqual([
    { key: 'CW262', hitCount: 1, inSettings: true },
    { key: 'CW121', hitCount: 0, inSettings: true },
  ]);
  expect((await tool('get_diagnostics')).data).toMatchObject({ errorCount: 0, suppressedCount: 1 });
});

test('get_lsp_status, parse_pdx_fragment and analyze_diagnostic_error', async () => {
  const { tool, mod } = await served(exampleMod({ [FILE]: TYPO_EVENT }));
  expect((await tool('get_lsp_status')).data).toMatchObject({
    root: mod,
    project: { gameId: 'stellaris', supportedVersion: 'v4.*' },
    loading: { phase: 'ready' },
    counts: { errors: 1 },
  });
  expect((await tool('parse_pdx_fragment', { code: 'a = 1 b = { c = 2 }' })).data).toMatchObject({
    valid: true,
    fragments: 2,
    errors: [],
  });
  expect(await tool('parse_pdx_fragment', { code: 'a = 1\n}' })).toMatchObject({
    ok: true,
    data: { valid: false, errors: [{ line: 2, col: 1 }] },
  });

  const category = async (args: object) => (await tool('analyze_diagnostic_error', args)).data.category;
  expect(await category({ errorCode: 'CW001' })).toBe('syntax');
  expect(await category({ code: 'cw100' })).toBe('localisation');
  expect(await category({ message: 'Used in the wrong Scope' })).toBe('scope');
  expect(await category({ diagnosticsSnapshot: { diagnostics: [{ code: 'CW240' }] } })).toBe('reference');
  expect(await category({ message: 'something else' })).toBe('general');
  expect((await tool('analyze_diagnostic_error')).error.code).toBe('invalid_arguments');
});
