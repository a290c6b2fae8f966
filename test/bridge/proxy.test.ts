import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join, parse } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { storageFolders, thisMachine } from '../../src/bridge/manifests/locations';
import { CLI, envelopeOf, EXAMPLE_RULES, exampleMod, homeEnv, POLL, readJson, routes, served } from '../support/bridge';
import { tempFolder, writeFiles } from '../support/files';
import { openWindow, tempHome, TYPO_EVENT, waitingTool } from './in-process';

const storageOf = (part: string) => storageFolders(thisMachine()).find((folder) => folder.includes(part))!;

interface AgentOptions {
  args?: string[];
  env?: Record<string, string>;
  script?: string[];
  modern?: boolean;
}

async function agent(home: string, cwd: string, { args = [], env, script = [CLI, 'mcp'], modern }: AgentOptions = {}) {
  const client = new Client(
    { name: 'my agent', version: '1' },
    modern ? { versionNegotiation: { mode: 'auto' } } : undefined,
  );
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [...script, '--stdio', ...args],
      cwd,
      env: { ...homeEnv(home), ...env },
    }),
  );
  onTestFinished(() => client.close());
  const tool = async (name: string, input = {}) => envelopeOf(await client.callTool({ name, arguments: input }));
  const reaches = async () => ((answer) => answer.data?.root ?? answer.error.code)(await tool('where'));
  return { client, tool, reaches };
}

/** A window whose tool `where` says which mod it serves. */
async function window(mod: string, home: string, storage: string) {
  const opened = await openWindow(mod, { home, storage });
  const common = {
    description: 'Where.',
    inputSchema: { type: 'object' },
    run: (_input: unknown, { root, client }: any) => ({ root, client }),
  };
  opened.bridge.registerTool({ ...common, name: 'where', readOnly: true });
  opened.bridge.registerTool({ ...common, name: 'scribble' });
  return opened;
}

describe('relaying', () => {
  test("picks the window of the agent's folder, whichever editor it is in and whichever has focus", async () => {
    const [a, b, home] = [exampleMod(), exampleMod(), tempHome()];
    await window(a, home, storageOf('Antigravity IDE'));
    (await window(b, home, storageOf('.vscode-server'))).bridge.publish({ focused: true });
    const link = join(tempFolder(), 'link');
    symlinkSync(a, link, 'junction');

    expect(await (await agent(home, join(a, 'events'))).reaches()).toBe(a);
    expect(await (await agent(home, dirname(a))).reaches()).toBe(a);
    expect(await (await agent(home, b, { args: ['--workspace', link] })).reaches()).toBe(a);
    expect(await (await agent(home, home, { env: { CLAUDE_PROJECT_DIR: b }, modern: true })).reaches()).toBe(b);
    const elsewhere = await (await agent(home, exampleMod())).tool('get_diagnostics');
    expect(elsewhere.error).toEqual({ code: 'bridge_unavailable', message: expect.stringContaining(b) });
  });

  test('in no project, the only open mod answers and is named', async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    await window(mod, home, storageOf('Cursor'));
    for (const cwd of [home, parse(home).root, tempFolder({ 'app.asar': '' })]) {
      const answer = await (await agent(home, cwd)).tool('where');
      expect(answer).toMatchObject({ data: { root: mod }, warnings: [expect.stringContaining(mod)] });
    }
    expect((await (await agent(home, mod)).tool('where')).warnings).toBeUndefined();
    expect(await (await agent(home, home, { args: ['--workspace', home] })).reaches()).toBe('bridge_unavailable');
    expect(await (await agent(home, dirname(exampleMod()))).reaches()).toBe('bridge_unavailable');
  });

  test('in no project, it neither guesses among several mods nor changes its mod in silence', async () => {
    const [a, b, home] = [exampleMod(), exampleMod(), tempHome()];
    const first = await window(a, home, storageOf('Cursor'));
    const { tool, reaches } = await agent(home, home);
    expect(await reaches()).toBe(a);
    await window(b, home, storageOf('Cursor'));
    expect(await reaches()).toBe(a);
    const { message } = (await (await agent(home, home)).tool('where')).error;
    for (const part of [a, b, '--workspace']) expect(message).toContain(part);

    await first.bridge.stop();
    expect((await tool('scribble')).error.message).toContain(`${a} any more`);
    expect(await reaches()).toBe(b);
  });

  test('takes a named manifest, but never answers an agent in one mod about another', async () => {
    const [a, b, home, storage] = [exampleMod(), exampleMod(), tempHome(), tempFolder()];
    const first = await window(a, home, storage);
    await window(b, home, storage);
    const shared = join(storage, 'mcp', 'bridge-manifest.json');
    expect(
      await (await agent(home, home, { args: [`--bridge-manifest=${first.bridge.manifestPath}`] })).reaches(),
    ).toBe(a);
    expect(await (await agent(home, b, { env: { CWTOOLS_MCP_BRIDGE_MANIFEST: shared } })).reaches()).toBe(b);
    expect(await (await agent(home, exampleMod(), { args: ['--bridge-manifest', shared] })).reaches()).toBe(
      'bridge_unavailable',
    );
  });

  test('with no editor it lists tools, gives the remedy and starts nothing; then it follows starts, tokens and reloads', async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    const { client, tool, reaches } = await agent(home, mod, { args: ['--enable-writes', '--allow-domain-writes'] });
    const listed = (await client.listTools()).tools;
    expect(await tool('get_diagnostics')).toMatchObject({
      status: 'unavailable',
      error: { code: 'bridge_unavailable', message: expect.stringContaining('--standalone') },
    });
    expect((await client.readResource({ uri: 'cwtools://knowledge/game' })).contents).toMatchObject([
      { text: expect.stringContaining('bridge_unavailable') },
    ]);
    expect(readdirSync(home)).toEqual([]);

    const { bridge } = await window(mod, home, storageOf('Cursor'));
    expect((await tool('where')).data.client).toMatch(/^my-agent#\d+$/);
    expect((await client.listTools()).tools).toEqual(listed);
    await bridge.regenerateToken();
    expect(await reaches()).toBe(mod);
    await bridge.stop();
    const duringReload = reaches();
    await window(mod, home, storageOf('Cursor'));
    expect(await duringReload).toBe(mod);
  });

  test('sends nothing for a dead, garbled or non-loopback manifest, and no call to a stranger on a stale port', async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    const received: string[] = [];
    const stranger = createServer(
      (request, response) => (received.push(`${request.method} ${request.url}`), response.end('{}')),
    );
    await once(stranger.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void stranger.close());
    const { port } = stranger.address() as AddressInfo;
    const valid = {
      kind: 'cwtools-mcp-extension-bridge',
      protocolVersion: 1,
      token: 't',
      pid: process.pid,
      workspaceRoot: mod,
    };
    const manifests = [
      { ...valid, rpcUrl: `http://127.0.0.1:${port}/dead/rpc`, pid: spawnSync(process.execPath, ['-e', '']).pid },
      { ...valid, rpcUrl: `http://0.0.0.0:${port}/not-loopback/rpc` },
      { ...valid, rpcUrl: `http://127.0.0.1:${port}/foreign/rpc`, kind: 'other' },
      { ...valid, rpcUrl: `http://127.0.0.1:${port}/stale/rpc` },
    ].map((manifest) => JSON.stringify(manifest));
    writeFiles(
      storageOf('Insiders'),
      Object.fromEntries(
        [...manifests, '{"kind', 'null'].map((text, index) => [`mcp/bridge-manifest-${index}.json`, text]),
      ),
    );

    await window(mod, home, storageOf('Windsurf'));
    expect(await (await agent(home, mod)).reaches()).toBe(mod);
    expect(received).toEqual(['GET /stale/healthz']);
  });

  test('passes cancellation, --read-only and --tools on', async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    const { bridge } = await window(mod, home, storageOf('VSCodium'));
    const waiting = waitingTool();
    bridge.registerTool(waiting.tool);
    const { client, tool } = await agent(home, mod, { args: ['--read-only', '--tools', 'full'] });
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect([names.includes('where'), names.includes('scribble')]).toEqual([true, false]);
    expect((await tool('call_write_tool', { name: 'scribble' })).error.code).toBe('read_only');

    const abort = new AbortController();
    client.callTool({ name: 'wait' }, { signal: abort.signal }).catch(() => undefined);
    await expect.poll(() => waiting.signals.length, POLL).toBe(1);
    abort.abort();
    await expect.poll(() => waiting.signals[0].aborted, { ...POLL, timeout: 10_000 }).toBe(true);
  });

  test("with --read-only, never calls another extension's bridge", async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    const { bridge } = await window(mod, home, storageOf('VSCodium'));
    writeFiles(home, { 'theirs.json': JSON.stringify({ ...readJson(bridge.manifestPath), producer: undefined }) });
    const args = ['--bridge-manifest', join(home, 'theirs.json')];
    expect(await (await agent(home, mod, { args })).reaches()).toBe(mod);
    const { tool } = await agent(home, mod, { args: [...args, '--read-only'] });
    expect((await tool('scribble')).error.message).toContain('would ignore --read-only');
  });

  test('a lone copy of the bundle in a storage folder relays real diagnostics to an SDK 1 client', async () => {
    const { mod, storage } = await served(exampleMod({ 'events/new.txt': TYPO_EVENT }));
    const copy = join(storage, 'bin', 'proxy.cjs');
    cpSync('dist/proxy.cjs', copy);
    const client = new ClientV1({ name: 'test', version: '1' });
    await client.connect(
      new StdioV1({ command: process.execPath, args: [copy, '--stdio'], cwd: mod, env: homeEnv(tempFolder()) }),
    );
    onTestFinished(() => client.close());
    expect(envelopeOf(await client.callTool({ name: 'get_diagnostics' })).data.errorCount).toBe(1);

    const offline = await agent(tempFolder(), exampleMod(), { script: [copy, 'mcp'] });
    expect(await offline.reaches()).toBe('bridge_unavailable');
    const alone = spawnSync(process.execPath, [copy, '--standalone'], {
      cwd: mod,
      env: homeEnv(tempFolder()),
      encoding: 'utf8',
    });
    expect([alone.status, alone.stderr]).toEqual([2, expect.stringContaining('only relays')]);
  });
});

describe('--standalone', () => {
  const args = ['--standalone', '--rules', EXAMPLE_RULES];

  test('answers from a server of its own', async () => {
    const { tool } = await agent(tempFolder(), exampleMod({ 'events/new.txt': TYPO_EVENT }), { args });
    await expect.poll(async () => (await tool('get_diagnostics')).data?.errorCount, POLL).toBe(1);
  });

  test('offers nothing in an unrelated folder, unless --force-start', async () => {
    const [home, folder] = [tempFolder(), tempFolder({ 'notes.txt': '' })];
    const plain = await agent(home, folder, { args });
    expect((await plain.client.listTools()).tools).toEqual([]);
    expect(await plain.reaches()).toBe('project_not_supported');
    const forced = await agent(home, folder, { args: [...args, '--force-start'] });
    await expect.poll(async () => (await forced.tool('get_lsp_status')).status, POLL).toBe('ready');
  });
});

describe('--http', () => {
  test("serves /mcp with its own token or the bridge's, and no other", async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    const { bridge } = await window(mod, home, storageOf('Cursor'));
    const child = spawn(process.execPath, [CLI, 'mcp', '--http', '--host', '127.0.0.1', '--port', '0'], {
      cwd: mod,
      env: homeEnv(home),
    });
    onTestFinished(async () => void (child.kill(), await once(child, 'close')));
    const [banner] = await once(child.stderr.setEncoding('utf8'), 'data');
    const [, mcpUrl, tokenFile] = /MCP: +(\S+)\nToken: in (.*)/.exec(banner)!;

    for (const token of [readJson(tokenFile).token, bridge.token]) {
      expect(envelopeOf(await (await routes({ mcpUrl, token }).mcp()).callTool({ name: 'where' })).data.root).toBe(mod);
    }
    const post = async (headers: Record<string, string>, body = '{') =>
      (await fetch(mcpUrl, { method: 'POST', headers, body })).status;
    const nameless = { jsonrpc: '2.0', id: 1, method: 'initialize', params: { clientInfo: { name: { toString: 1 } } } };
    expect(await post({ authorization: `Bearer ${bridge.token}` }, JSON.stringify(nameless))).toBeLessThan(500);
    const authorization = `Bearer ${bridge.token}`;
    expect([
      await post({}),
      await post({ authorization, origin: 'http://example.invalid' }),
      await post({ authorization }),
    ]).toEqual([401, 403, 400]);
  });

  test('says so when its remembered port is taken', async () => {
    const [mod, home] = [exampleMod(), tempFolder()];
    async function start() {
      const child = spawn(process.execPath, [CLI, 'mcp', '--http'], { cwd: mod, env: homeEnv(home) });
      onTestFinished(async () => void (child.kill(), await once(child, 'close')));
      return (await once(child.stderr.setEncoding('utf8'), 'data'))[0];
    }
    const [, port] = /:(\d+)\/mcp/.exec(await start())!;
    expect(await start()).toContain(`Port ${port} is taken`);
  });

  test('takes no host but loopback', () => {
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'mcp', '--http', '--host', 'not-an-address!'], {
      encoding: 'utf8',
      env: homeEnv(tempFolder()),
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining('127.0.0.1, localhost, ::1')]);
  });
});
