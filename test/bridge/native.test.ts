import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { envelopeOf, exampleMod, POLL, served } from '../support/bridge';
import { BOM, tempFolder } from '../support/files';
import { editorPath } from '../support/lsp';
import { openWindow, TYPO_EVENT } from './in-process';
import { expectHandshake, nativeClient, publicProxy } from './public-clients';

const FILE = 'events/new.txt';
const REPAIRED = TYPO_EVENT.replace('contry', 'country');
const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

async function foundByPublicClients(files = { [FILE]: BOM + TYPO_EVENT }) {
  const [mod, home] = [exampleMod(files), tempFolder()];
  await served(mod, { home, args: ['--public-proxy'] });
  return { mod, relay: publicProxy(home, mod), ...(await nativeClient(home, mod)) };
}

test('the public proxy finds the bridge with no flags and relays its four requests', async () => {
  const { relay } = await foundByPublicClients();
  expect((await relay('tools/list')).tools).toContainEqual(
    expect.objectContaining({ name: 'parse_pdx_fragment', inputSchema: expect.any(Object) }),
  );
  expect(
    envelopeOf(await relay('tools/call', { name: 'get_diagnostics', arguments: { file: FILE } })).data.errorCount,
  ).toBe(1);
  const uri = 'cwtools://knowledge/game';
  expect((await relay('resources/list')).resources).toContainEqual(
    expect.objectContaining({ uri, mimeType: 'application/json' }),
  );
  expect(JSON.parse((await relay('resources/read', { uri })).contents[0].text)).toMatchObject({
    status: 'ready',
    languageId: 'stellaris',
    content: expect.stringContaining('v4.*'),
  });
});

test("the native client's commit: overlay, write, revalidation, and a fresh answer of a newer epoch", async () => {
  const { mod, command, uri } = await foundByPublicClients();
  const overlay = async (content: string, baseHash: string) =>
    (await command('validateOverlay', { files: [{ uri: uri(FILE), content, baseHash }] })).files;
  expect(await overlay(REPAIRED, sha256(TYPO_EVENT))).toEqual([
    { uri: uri(FILE), ok: true, contentHash: sha256(REPAIRED), diagnostics: [] },
  ]);
  expect(await overlay(TYPO_EVENT, sha256(TYPO_EVENT))).toMatchObject([
    { ok: true, diagnostics: [{ severity: 'error', code: 'CW262', line: 5, column: 2 }] },
  ]);
  expect(await overlay(REPAIRED, sha256('other'))).toMatchObject([{ ok: false, status: 'base_hash_mismatch' }]);

  const before = await command('getDiagnosticsFresh', uri(FILE));
  expect(before).toMatchObject({ ok: true, freshness: 'fresh', errorCount: 1 });
  writeFileSync(join(mod, FILE), REPAIRED);
  // The second round changes nothing, and the epoch has to rise all the same.
  for (let round = 0; round < 2; round++) {
    const { baselineEpoch } = await command('revalidateFiles', [uri(FILE)]);
    await expect
      .poll(() => command('getValidationStatus'), POLL)
      .toSatisfy(
        ({ epoch, inProgress, queueDepth, debounceQueueDepth }: any) =>
          epoch > baselineEpoch && !inProgress && queueDepth + debounceQueueDepth === 0,
      );
  }
  const after = await command('getDiagnosticsFresh', uri(FILE));
  expect([after.freshness, after.epoch > before.epoch, after.diagnostics]).toEqual(['fresh', true, []]);
  expect(await command('parseFragment', 'a = { b = 1')).toMatchObject({
    ok: true,
    valid: false,
    fragments: 1,
    errors: [{ line: 1 }],
  });
  expect(await command('parseFragment', null)).toMatchObject({ ok: false, status: 'error', error: expect.any(String) });
});

test('a very long answer is trimmed to what the native client takes', async () => {
  const event = (id: number) =>
    TYPO_EVENT.replace('.9', `.${100 + id}`).replace('set_contry_flag = x', 'set_contry_flag = x\n'.repeat(100));
  const { command } = await foundByPublicClients(
    Object.fromEntries(Array.from({ length: 60 }, (_, id) => [`events/many_${id}.txt`, event(id)])) as any,
  );
  const { truncated, totalCount, diagnostics } = await command('getAllDiagnostics', 'error', 100_000);
  expect([truncated, totalCount, diagnostics.length > 1000]).toEqual([true, 6000, true]);
  expect(await command('getAllDiagnostics', 'warning', 1)).toMatchObject({
    truncated: true,
    errorCount: 6000,
    diagnostics: [{ code: 'CW262' }],
  });
});

test('with the server down, the handshake is still answered and the rest says to ask again', async () => {
  const client = (await openWindow(exampleMod())).connect();
  expectHandshake(await client.command('getHostCapabilities'));
  expect(await (await fetch(client.manifest.cwtoolsNativeHealthUrl, { headers: client.headers })).json()).toMatchObject(
    { active: false },
  );
  const execute = async (params: object) => (await client.native('cwtools/executeCommand', params)).error;
  expect(await execute({ command: 'cwtools.ai.getAllDiagnostics' })).toEqual({
    code: -32603,
    message: expect.stringContaining('Ask again'),
  });
  expect((await execute({ command: 'cwtools.ai.revalidateAll' })).code).toBe(-32601);
  expect((await execute({ command: 'cwtools.ai.getAllDiagnostics', args: {} })).code).toBe(-32602);
});

test('only five LSP methods pass, and only for files of the project', async () => {
  const { native, command, uri } = await served(exampleMod());
  const outside = pathToFileURL(join(tempFolder({ 'a.txt': 'secret = { }' }), 'a.txt')).href;
  const lsp = async (method: string, params: object) => (await native('cwtools/lspRequest', { method, params })).error;
  expect((await lsp('workspace/executeCommand', {})).code).toBe(-32601);
  expect((await lsp('textDocument/definition', { textDocument: { uri: uri(FILE) } })).code).toBe(-32602);
  expect((await lsp('textDocument/documentSymbol', { textDocument: { uri: outside } })).message).toContain(
    'leads outside',
  );
  for (const answer of [
    await command('getDiagnosticsFresh', outside),
    await command('validateOverlay', { files: [{ uri: outside, content: '' }] }),
  ]) {
    expect(answer).toMatchObject({ ok: false, code: 'outside_workspace' });
  }
});

test('with an external server, plain LSP is passed on and capped, and the rest is unavailable', async () => {
  const items = Array.from({ length: 5000 }, (_, index) => ({ label: `name_${index}` }));
  const received: unknown[] = [];
  const send = async (method: string, params: unknown) => {
    if (method !== 'textDocument/completion') throw Object.assign(new Error('Unhandled method'), { code: -32601 });
    received.push(params);
    return { isIncomplete: false, items };
  };
  const { native, tool, command, uri } = (
    await openWindow(exampleMod(), { backend: { active: true, send } })
  ).connect();
  const params = { textDocument: { uri: uri(FILE) }, position: { line: 1, character: 2 }, context: { triggerKind: 1 } };
  const { result } = await native('cwtools/lspRequest', { method: 'textDocument/completion', params });
  expect([result, received]).toEqual([{ isIncomplete: true, items: items.slice(0, 2000) }, [params]]);
  const unavailable = { ok: false, status: 'unavailable', error: { code: 'not_supported' } };
  expect([await tool('parse_pdx_fragment', { code: '' }), await command('parseFragment', '')]).toMatchObject([
    unavailable,
    unavailable,
  ]);
});

test('the five LSP methods work on a file that is not open and was written a moment ago', async () => {
  const { native, uri, mod } = await served(exampleMod());
  const [effects, effect] = ['common/scripted_effects/new.txt', 'brand_new_effect'];
  writeFileSync(join(mod, effects), `${effect} = { set_country_flag = x }`);
  writeFileSync(join(mod, FILE), TYPO_EVENT.replace('set_contry_flag = x', `${effect} = yes`));
  const lsp = async (method: string, params: object) => (await native('cwtools/lspRequest', { method, params })).result;
  const atCall = { textDocument: { uri: uri(FILE) }, position: { line: 5, character: 6 } };
  const pathOf = (file: string) => editorPath(join(mod, file));
  const filesOf = (places: any) =>
    [places]
      .flat()
      .map((place) => fileURLToPath(place.uri ?? place.targetUri))
      .sort();

  expect(filesOf(await lsp('textDocument/definition', atCall))).toEqual([pathOf(effects)]);
  expect(filesOf(await lsp('textDocument/references', atCall))).toEqual([pathOf(effects), pathOf(FILE)]);
  expect(await lsp('workspace/symbol', { query: effect })).toMatchObject([{ name: effect }]);
  expect(await lsp('textDocument/documentSymbol', { textDocument: { uri: uri(effects) } })).toMatchObject([
    { name: effect },
  ]);
  const completions = await lsp('textDocument/completion', atCall);
  expect(completions.items ?? completions).toContainEqual(expect.objectContaining({ label: effect }));
});
