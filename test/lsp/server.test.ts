import { existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { fileKey } from '../../src/lsp/paths';
import { isFault } from '../support/engine';
import { effect, exampleWithRules, TYPO } from '../support/example';
import { BOM, tempFolder, writeFiles } from '../support/files';
import { eventually, startLsp, uriOf } from '../support/lsp';
import { archive } from '../support/archive';
import { ageDownloads, rulesServer } from '../support/rules-server';

const A = 'common/scripted_effects/a.txt';
const B = 'common/scripted_effects/b.txt';
const GOOD = effect('first', 'set_country_flag = x');
const BAD = effect('first', TYPO);
const CLOSED = { args: ['--closed-world'] };
const WATCHING = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
const ALLOW_TYPO = { 'extra.cwt': 'alias[effect:set_contry_flag] = scalar' };

const linesOf = (diagnostics: { range: { start: { line: number } } }[]) =>
  diagnostics.map(({ range }) => range.start.line);
const faultyLines = (report) => report.files.flatMap(({ diagnostics }) => linesOf(diagnostics));
const manyFiles = (count: number, body: string) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`common/scripted_effects/n${n}.txt`, effect(`n${n}`, body)]),
  );

describe('pushes', () => {
  test('cover closed files, follow unsaved edits and return to the disk on close', async () => {
    const lsp = await startLsp(exampleWithRules({ [A]: BAD }, '模组 #1 100%25'));
    await eventually(() => lsp.shown(A)).toMatchObject([
      { severity: 1, range: { start: { line: 1, character: 1 } }, data: { kind: 'replace', text: 'set_country_flag' } },
    ]);
    await lsp.open(A);
    const at = { line: 1, character: 7 };
    const version = await lsp.change(A, 'u', { start: at, end: at });
    await eventually(() => lsp.published.get(lsp.path(A))).toEqual({ version, diagnostics: [] });
    await lsp.close(A);
    await eventually(() => lsp.shown(A)).toHaveLength(1);
    expect([...lsp.published.keys()]).toEqual([lsp.path(A)]);
  });

  test('reach a closed file that an edit breaks, and repeat nothing', async () => {
    const other = 'common/scripted_effects/other.txt';
    const mod = exampleWithRules({ [A]: GOOD, [B]: effect('second', 'first = yes'), [other]: effect('third', TYPO) });
    const lsp = await startLsp(mod, CLOSED);
    await lsp.open(A);
    await lsp.change(A, '');
    await eventually(() => linesOf(lsp.shown(B).filter(isFault))).toEqual([1]);
    expect(lsp.sent('textDocument/publishDiagnostics').filter(({ uri }) => uri.endsWith('other.txt'))).toHaveLength(1);
  });

  test('follow the disk for an editor with no watcher', async () => {
    const mod = exampleWithRules();
    const lsp = await startLsp(mod);
    writeFiles(mod, { [A]: BAD });
    await eventually(() => lsp.shown(A)).toHaveLength(1);
    rmSync(lsp.path(A));
    await eventually(() => lsp.shown(A)).toEqual([]);
  });

  test('follow a branch switch of thousands of files', async () => {
    const mod = exampleWithRules(manyFiles(2000, 'set_country_flag = x'));
    const lsp = await startLsp(mod, { capabilities: WATCHING });
    await eventually(() => lsp.sent('client/registerCapability')).toHaveLength(1);
    const faulty = () => [...lsp.published.values()].filter(({ diagnostics }) => diagnostics.length > 0).length;
    const files = manyFiles(3000, TYPO);
    writeFiles(mod, files);
    await lsp.notify('workspace/didChangeWatchedFiles', {
      changes: Object.keys(files).map((file) => ({ uri: lsp.uri(file), type: 2 })),
    });
    await eventually(faulty).toBe(3000);
    rmSync(lsp.path('common/scripted_effects'), { recursive: true });
    await lsp.notify('workspace/didChangeWatchedFiles', {
      changes: [{ uri: lsp.uri('common/scripted_effects'), type: 3 }],
    });
    await eventually(faulty).toBe(0);
  });
});

describe('requests', () => {
  test('see a write at once, with no watcher', async () => {
    const mod = exampleWithRules({ [A]: GOOD });
    const lsp = await startLsp(mod, { init: { pullOnly: true } });
    for (const file of [A, undefined, A, undefined]) {
      writeFiles(mod, { [A]: BAD });
      expect(faultyLines(await lsp.diagnostics(file))).toEqual([1]);
      writeFiles(mod, { [A]: GOOD });
      expect(faultyLines(await lsp.diagnostics(file))).toEqual([]);
    }
    expect(lsp.published.size).toBe(0);
  });

  async function rewrittenUnderBuffer() {
    const mod = exampleWithRules({ [A]: GOOD });
    const lsp = await startLsp(mod);
    await lsp.open(A);
    await lsp.diagnostics(A);
    writeFiles(mod, { [A]: BAD });
    expect(faultyLines(await lsp.diagnostics(A))).toEqual([1]);
    return { mod, lsp };
  }

  test('prefer a newer disk to a clean buffer, also after a reload, and a dirty buffer to the disk', async () => {
    const { mod, lsp } = await rewrittenUnderBuffer();
    await lsp.request('cwtools/reload', { what: 'rules' });
    expect(faultyLines(await lsp.diagnostics(A))).toEqual([1]);

    const version = await lsp.change(A, `\n${BAD}`);
    const report = await lsp.diagnostics();
    expect([faultyLines(report), report.conflicts]).toEqual([[2], [lsp.path(A)]]);
    for (const what of ['rules', 'cache']) {
      await lsp.request('cwtools/reload', { what });
      expect((await lsp.diagnostics()).conflicts).toEqual([lsp.path(A)]);
    }

    writeFiles(mod, { [A]: GOOD });
    await lsp.notify('cwtools/bufferState', { uri: lsp.uri(A), version: version + 1, dirty: false });
    await lsp.change(A, GOOD);
    expect(await lsp.diagnostics()).toEqual({ files: [], conflicts: [] });
  });

  test.each(['before', 'after'])(
    "take the editor's word on a conflict from an earlier server's time, %s the text",
    async (when) => {
      const mod = exampleWithRules({ [A]: GOOD });
      const lsp = await startLsp(mod);
      const textDocument = { uri: lsp.uri(A), languageId: 'paradox', version: 7, text: BAD };
      const tell = () =>
        lsp.notify('cwtools/bufferState', { uri: lsp.uri(A), version: 7, dirty: true, inConflict: true });
      if (when === 'before') await tell();
      await lsp.notify('textDocument/didOpen', { textDocument });
      if (when === 'after') await tell();
      const report = await lsp.diagnostics();
      expect([faultyLines(report), report.conflicts]).toEqual([[1], [lsp.path(A)]]);
    },
  );

  test.each([
    ['take a write that overtakes the news of an opened file', 0, [1]],
    ["keep an opened file's text where the disk has long had it in another form", 60, []],
  ])('%s', async (_, seconds, lines) => {
    const mod = exampleWithRules({ [A]: GOOD });
    const lsp = await startLsp(mod);
    writeFiles(mod, { [A]: BAD });
    utimesSync(lsp.path(A), new Date(), Date.now() / 1000 - seconds);
    const textDocument = { uri: lsp.uri(A), languageId: 'paradox', version: 1, text: GOOD };
    await lsp.notify('textDocument/didOpen', { textDocument });
    await lsp.notify('cwtools/bufferState', { uri: lsp.uri(A), version: 1, dirty: false, inConflict: false });
    const report = await lsp.diagnostics();
    expect([faultyLines(report), report.conflicts]).toEqual([lines, []]);
  });

  test('see no conflict in a reload that a second write has overtaken', async () => {
    const { mod, lsp } = await rewrittenUnderBuffer();
    writeFiles(mod, { [A]: `\n${BAD}` });
    await lsp.change(A, BAD);
    const report = await lsp.diagnostics();
    expect([faultyLines(report), report.conflicts]).toEqual([[2], []]);
  });

  test('take the text of a file that is opened while the project loads, and see no conflict in it', async () => {
    const mod = exampleWithRules({ ...manyFiles(500, 'set_country_flag = x'), [A]: GOOD });
    const lsp = await startLsp(mod, { wait: false });
    await lsp.open(A, BAD);
    await lsp.ready();
    await eventually(() => lsp.published.get(lsp.path(A))).toMatchObject({ version: 1, diagnostics: [{}] });
    await lsp.request('cwtools/reload', { what: 'cache' });
    await lsp.notify('cwtools/bufferState', { uri: lsp.uri(A), version: 1, dirty: true });
    const report = await lsp.diagnostics();
    expect([faultyLines(report), report.conflicts]).toEqual([[1], []]);
  });

  test('see no conflict in what is typed during a save', async () => {
    const mod = exampleWithRules({ [A]: GOOD });
    const lsp = await startLsp(mod);
    await lsp.open(A);
    await lsp.change(A, `${GOOD} # saved`);
    await lsp.change(A, BAD);
    await lsp.diagnostics();
    writeFiles(mod, { [A]: `${GOOD} # saved` });
    await lsp.notify('textDocument/didSave', { textDocument: { uri: lsp.uri(A) } });
    expect(faultyLines(await lsp.diagnostics())).toEqual([1]);
    await lsp.change(A, `${BAD} # more`);
    expect((await lsp.diagnostics()).conflicts).toEqual([]);
  });

  test('say that the project is loading, with progress, and never give an empty success', async () => {
    const mod = exampleWithRules(manyFiles(3000, TYPO));
    const lsp = await startLsp(mod, { wait: false, capabilities: { window: { workDoneProgress: true } } });
    expect(await lsp.request('cwtools/diagnostics', { folder: mod })).toMatchObject({
      ready: false,
      status: { phase: 'loading' },
    });
    await eventually(() => lsp.sent('cwtools/statusChanged').at(-1)).toMatchObject([
      { phase: 'ready', summary: { errors: 3000 } },
    ]);
    await eventually(() => lsp.sent('$/progress').at(-1)?.value.kind).toBe('end');
  });

  test("answer a question about the rules without a look at the mod's files", async () => {
    const mod = exampleWithRules({ [A]: GOOD });
    const lsp = await startLsp(mod, { capabilities: WATCHING });
    await lsp.diagnostics();
    writeFiles(mod, { [A]: BAD });
    const errorsAfterAsking = async (name: string) => {
      const params = { category: 'effect', name, limit: 1 };
      const { value, status } = await lsp.request('cwtools/query', { folder: mod, name: 'findRules', params });
      expect(value.items[0].name).toBe('set_country_flag');
      return status.summary.errors;
    };
    expect(await errorsAfterAsking('set_country_flag')).toBe(0);
    expect(await errorsAfterAsking('set country flag')).toBe(1);
  });

  test('never answer a question about the rules from what an earlier game taught', async () => {
    const events = (effect: string) =>
      [1, 2, 3].map((n) => `country_event = { id = g.${n} is_triggered_only = yes immediate = { ${effect} = ${n} } }`);
    const game = tempFolder({ 'events/a.txt': events('levy_tolls').join('\n'), 'common/defines/a.txt': '' });
    const mod = exampleWithRules({ [A]: GOOD });
    const lsp = await startLsp(mod, { args: ['--game-path', game] });
    const ask = (name: string) =>
      lsp.request('cwtools/query', { folder: mod, name: 'findRules', params: { category: 'effect', name, limit: 1 } });
    expect((await ask('levy_tolls')).value.totalCount).toBe(1);
    writeFiles(game, { 'events/a.txt': events('dredge_harbour').join('\n') });
    expect((await ask('levy_tolls')).ready).toBe(false);
    await eventually(async () => (await ask('dredge_harbour')).value?.totalCount).toBe(1);
  });

  test('judge a change without making it', async () => {
    const mod = exampleWithRules({ [A]: GOOD });
    const lsp = await startLsp(mod);
    const changes = [{ file: lsp.path(A), bytes: { base64: Buffer.from(BAD).toString('base64') } }];
    expect((await lsp.request('cwtools/judge', { folder: mod, changes })).value.added).toMatchObject([
      { file: lsp.path(A) },
    ]);
    expect((await lsp.diagnostics()).files).toEqual([]);
  });

  test('settle by themselves after a verdict on a write that never comes', async () => {
    const mod = exampleWithRules({ [A]: GOOD });
    const lsp = await startLsp(mod);
    const changes = [{ file: lsp.path(A), text: BAD }];
    expect((await lsp.request('cwtools/judge', { folder: mod, changes, toBeWritten: true })).status.busy).toBe(true);
    await eventually(() => lsp.request('cwtools/status', { folder: mod })).toMatchObject({
      busy: false,
      summary: { errors: 0 },
    });
  });

  test('raise the epoch on a refresh, even with no change', async () => {
    const mod = exampleWithRules();
    const lsp = await startLsp(mod);
    const { baselineEpoch } = await lsp.request('cwtools/refresh', { folder: mod });
    expect((await lsp.ready()).epoch).toBeGreaterThan(baselineEpoch);
  });

  test('fail or are cancelled alone', async () => {
    const mod = exampleWithRules();
    const lsp = await startLsp(mod, { init: { pullOnly: true } });
    await expect(lsp.request('cwtools/query', { folder: mod, name: 'nonsense', params: {} })).rejects.toThrow();
    await expect(lsp.status(tempFolder())).rejects.toThrow('not an opened folder');
    writeFiles(mod, manyFiles(3000, TYPO));
    const source = new CancellationTokenSource();
    const asked = lsp.connection.sendRequest('cwtools/diagnostics', { folder: mod }, source.token);
    source.cancel();
    await expect(asked).rejects.toMatchObject({ code: -32800 });
    expect((await lsp.diagnostics()).files).toHaveLength(3000);
  });
});

describe.each([
  ['small', 0],
  ['large', 1200],
])('a change to a %s game or dependency', (_, padding) => {
  const USES = { [A]: effect('first', 'inherited = yes') };
  const lower = () => tempFolder({ ...manyFiles(padding, ''), [B]: effect('inherited', '') });

  test.each(['--game-path', '--dependency'])('is in the next answer, with %s', async (option) => {
    const folder = lower();
    const args = [option, folder, '--closed-world'];
    const lsp = await startLsp(exampleWithRules(USES), { args, init: { pullOnly: true } });
    const isFound = async () => {
      // Only macOS reports a change later than a request can come.
      if (process.platform === 'darwin') await pause(500);
      return (await lsp.diagnostics(A)).files[0].diagnostics.filter(isFault).length === 0;
    };
    expect(await isFound()).toBe(true);
    const deep = 'common/scripted_effects/new/deep.txt';
    for (const [change, expected] of [
      [() => writeFiles(folder, { [B]: effect('inheritor', '') }), false],
      [() => writeFiles(folder, { [deep]: effect('inherited', '') }), true],
      [() => writeFiles(folder, { [deep]: effect('inheritor', '') }), false],
      [() => writeFiles(folder, { [B]: effect('inherited', '') }), true],
      [() => rmSync(join(folder, B)), false],
    ] as const) {
      // Stamps are not trusted for a moment after a write, and each is then compared anyway.
      await pause(60);
      await isFound();
      change();
      expect(await isFound()).toBe(expected);
    }
  });

  test('is pushed to an editor, which watches only the mod', async () => {
    const folder = lower();
    const lsp = await startLsp(exampleWithRules(USES), { args: ['--game-path', folder], capabilities: WATCHING });
    writeFiles(folder, { [B]: '' });
    await eventually(() => lsp.shown(A).filter(isFault)).toHaveLength(1);
  });
});

describe('plans', () => {
  test("follow the editor's settings, and keep unsaved text", async () => {
    const settings = { game: 'stellaris', rules_folder: '../rules' };
    const mod = exampleWithRules({ [A]: GOOD, '.vscode/settings.json': '{}' });
    const lsp = await startLsp(mod, { settings, capabilities: { workspace: { configuration: true } } });
    await lsp.open(A);
    await lsp.change(A, BAD);
    await eventually(() => lsp.shown(A)).toHaveLength(1);
    const ignoring = { ...settings, errors: { ignore: [lsp.shown(A)[0].code] } };
    await lsp.notify('workspace/didChangeConfiguration', { settings: { cwtools: ignoring } });
    await eventually(() => lsp.shown(A)).toEqual([]);
    await lsp.notify('workspace/didChangeConfiguration', { settings: null });
    await eventually(() => lsp.shown(A)).toHaveLength(1);
  });

  test('follow descriptors and workspace folders', async () => {
    const parent = tempFolder({ 'descriptor.mod': 'name = Parent', [B]: effect('inherited', TYPO) });
    const mod = exampleWithRules({ [A]: effect('first', 'inherited = yes') });
    const lsp = await startLsp(mod, { capabilities: { workspace: { workspaceFolders: true } } });
    writeFiles(mod, { 'descriptor.mod': 'name = Child dependencies = { Parent }' });
    expect((await lsp.ready()).notices.map(({ id }) => id)).toContain('missingDependency');
    const folder = { name: 'parent', uri: uriOf(parent) };
    await lsp.notify('workspace/didChangeWorkspaceFolders', { event: { added: [folder], removed: [] } });
    expect((await lsp.ready()).layers.map(({ name }) => name).slice(-2)).toEqual(['Parent', 'Child']);
    await eventually(() => lsp.shown(join(parent, B))).toHaveLength(1);
    await lsp.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed: [folder] } });
    await eventually(() => lsp.shown(join(parent, B))).toEqual([]);
  });

  test('start when a folder becomes a mod', async () => {
    const folder = tempFolder();
    const lsp = await startLsp(folder);
    expect(await lsp.status()).toMatchObject({ phase: 'idle', detection: { kind: 'unsupported' } });
    writeFiles(folder, { 'descriptor.mod': '', [A]: 'open = {' });
    await eventually(() => lsp.shown(A)).toMatchObject([{ code: 'CW001' }]);
  });

  test('follow DLC that goes and comes', async () => {
    const game = tempFolder({ 'common/x.txt': '', [`dlc/dlc900/${B}`]: effect('from_dlc', 'set_country_flag = x') });
    const lsp = await startLsp(exampleWithRules({ [A]: effect('first', 'from_dlc = yes') }), {
      args: ['--game-path', game],
    });
    const faults = async () =>
      linesOf((await lsp.diagnostics()).files.flatMap(({ diagnostics }) => diagnostics.filter(isFault)));
    expect(await faults()).toEqual([]);
    rmSync(join(game, 'dlc'), { recursive: true });
    expect(await faults()).toEqual([1]);
    writeFiles(game, { [`dlc/dlc901/${B}`]: effect('from_dlc', '') });
    expect(await faults()).toEqual([]);
    expect((await lsp.status()).layers.map(({ name }) => name)).toContain('dlc901');
  });

  test("follow a dependency's descriptor", async () => {
    const parent = tempFolder({ 'descriptor.mod': 'name = Parent', [B]: '' });
    const lsp = await startLsp(exampleWithRules(), { args: ['--dependency', parent] });
    writeFiles(parent, { 'descriptor.mod': 'name = Parent replace_path = events' });
    expect((await lsp.status()).layers.at(-2)).toMatchObject({ replacePaths: ['events'] });
  });

  test('show a broken descriptor until it is mended', async () => {
    const [file, mod] = ['.metadata/metadata.json', exampleWithRules({ '.metadata/metadata.json': '{}' })];
    const lsp = await startLsp(mod);
    writeFiles(mod, { [file]: '{ "name": ' });
    await eventually(() => lsp.shown(file)).toMatchObject([{ code: 'CW001' }]);
    writeFiles(mod, { [file]: '{ "name": "A" }' });
    await eventually(() => lsp.shown(file)).toEqual([]);
  });

  test('take rules that are replaced while requests are under way', async () => {
    const mod = exampleWithRules();
    const lsp = await startLsp(mod);
    writeFiles(mod, manyFiles(1000, TYPO));
    const asked = Array.from({ length: 20 }, () => lsp.request('cwtools/diagnostics', { folder: mod }));
    await lsp.status();
    writeFiles(join(mod, '../rules'), ALLOW_TYPO);
    expect((await lsp.diagnostics()).files).toEqual([]);
    for (const { ready, value } of await Promise.all(asked))
      expect([0, 1000, false]).toContain(ready && value.files.length);
    await eventually(() => [...lsp.published.values()].flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
  });

  test('download rules, and refresh them in the background', async () => {
    const rules = (effects: string) => ({
      'a.cwt': `types = { type[scripted_effect] = { path = "game/common/scripted_effects" } }
        scripted_effect = { alias_name[effect] = alias_match_left[effect] }\n${effects}`,
    });
    const host = await rulesServer(rules('alias[effect:set_country_flag] = scalar'));
    const settings = { game: 'stellaris', rules_repository: host.repository };
    const lsp = await startLsp(tempFolder({ 'descriptor.mod': '', [A]: BAD }), { init: { settings } });
    await eventually(() => lsp.shown(A)).toHaveLength(1);
    host.body = archive(rules(ALLOW_TYPO['extra.cwt']));
    ageDownloads(lsp.storage);
    const next = await startLsp(lsp.path('.'), { init: { settings, storage: lsp.storage } });
    await eventually(async () => (await next.diagnostics()).files).toEqual([]);
    await eventually(() => lsp.shown(A)).toEqual([]);
  });
});

describe('storage', () => {
  test('from an earlier run does not hide a change made in between', async () => {
    const mod = exampleWithRules({ [A]: GOOD });
    const first = await startLsp(mod);
    expect(await first.stop()).toBe(0);
    writeFiles(mod, { [A]: BAD });
    const second = await startLsp(mod, { init: { storage: first.storage } });
    await eventually(() => linesOf(second.shown(A))).toEqual([1]);
  });

  test('that cannot be written costs only the cache and the download', async () => {
    const host = await rulesServer({ 'a.cwt': '' });
    const storage = join(tempFolder({ file: '' }), 'file/storage');
    const mod = exampleWithRules({ [A]: 'open = {', 'localisation/a_l_english.yml': `${BOM}l_english:\n` });
    const lsp = await startLsp(mod, { init: { storage, settings: { rules_repository: host.repository } } });
    expect((await lsp.status()).notices).toContainEqual({
      id: 'noRules',
      message: expect.stringContaining('could not be downloaded'),
    });
    expect((await lsp.diagnostics(A)).files[0].diagnostics).toMatchObject([{ code: 'CW001' }]);
    expect([await lsp.stop(), existsSync(storage)]).toEqual([0, false]);
  });
});

test('all spellings of a Windows path are one file', () => {
  expect(fileKey('d:/Mod/events/../a.txt', 'win32')).toBe(fileKey('D:\\mod\\A.TXT', 'win32'));
  expect(fileKey('/Mod/a.txt', 'linux')).not.toBe(fileKey('/mod/a.txt', 'linux'));
});
