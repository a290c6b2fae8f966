import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { envelopeOf, exampleMod, homeEnv, POLL, type routes, served } from '../support/bridge';
import { tempFolder } from '../support/files';
import { openWindow, TYPO_EVENT, waitingTool } from './in-process';

type Routes = ReturnType<typeof routes>;
const CALL = { name: 'get_diagnostics', arguments: { file: 'events/new.txt' } };
const withTypo = () => served(exampleMod({ 'events/new.txt': TYPO_EVENT }));

async function sdk1({ manifest, headers }: Routes) {
  const client = new ClientV1({ name: 'test', version: '1' });
  await client.connect(new TransportV1(new URL(manifest.mcpUrl), { requestInit: { headers } }));
  onTestFinished(() => client.close());
  return { client, call: (params: any, signal?: AbortSignal) => client.callTool(params, undefined, { signal }) };
}

async function sdk2(bridge: Routes, revision: string) {
  const client = await bridge.mcp(revision === '2026-07-28' ? { versionNegotiation: { mode: 'auto' } } : undefined);
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  return { client, call: (params: any, signal?: AbortSignal) => client.callTool(params, { signal }) };
}

describe.each([
  ['SDK 1', sdk1],
  ['SDK 2 on 2025-11-25', (bridge: Routes) => sdk2(bridge, '2025-11-25')],
  ['SDK 2 on 2026-07-28', (bridge: Routes) => sdk2(bridge, '2026-07-28')],
])('%s', (_name, connect) => {
  test('gets instructions, tools, answers and resources', async () => {
    const { client, call } = await connect(await withTypo());
    expect(client.getInstructions()).toContain('get_diagnostics');
    expect(client.getInstructions()!.length).toBeLessThan(2000);
    expect((await client.listTools()).tools.length).toBeLessThanOrEqual(16);
    const answer = await call(CALL);
    expect(answer.structuredContent).toEqual(envelopeOf(answer));
    expect(envelopeOf(answer).data.diagnostics).toMatchObject([{ code: 'CW262' }]);
    expect(envelopeOf(await call({ name: 'parse_pdx_fragment', arguments: { code: 'a = b' } })).data.valid).toBe(true);
    expect((await call({ name: 'nothing' })).isError).toBe(true);
    const { resources } = await client.listResources();
    expect((await client.readResource({ uri: resources[0].uri })).contents).toMatchObject([
      { text: expect.stringContaining('stellaris') },
    ]);
  });

  test("cancels its own call, and not another client's call of the same id", async () => {
    const { bridge, connect: open } = await openWindow(exampleMod());
    const { tool, signals } = waitingTool();
    bridge.registerTool(tool);
    const aborts = [new AbortController(), new AbortController()];
    for (const [index, { signal }] of aborts.entries()) {
      (await connect(open())).call({ name: 'wait' }, signal).catch(() => undefined);
      await expect.poll(() => signals.length, POLL).toBe(index + 1);
    }
    aborts[0].abort();
    await expect.poll(() => signals.map(({ aborted }) => aborted), { ...POLL, timeout: 10_000 }).toEqual([true, false]);
    aborts[1].abort();
  });

  test('is known to tools by its name', async () => {
    const { bridge, connect: open } = await openWindow(exampleMod());
    bridge.registerTool({
      name: 'who',
      description: 'Who.',
      inputSchema: { type: 'object' },
      run: (_input, { client }) => client,
    });
    expect(envelopeOf(await (await connect(open())).call({ name: 'who' })).data).toMatch(/^test#/);
  });
});

const NODE_22 = process.env.CWTOOLS_TEST_NODE22;
const PACKAGES = join(import.meta.dirname, 'clients/node_modules/@modelcontextprotocol');

describe.skipIf(!NODE_22 || !existsSync(PACKAGES))(
  'outside tools (need CWTOOLS_TEST_NODE22 and npm ci --prefix test/bridge/clients)',
  () => {
    async function run(script: string, ...args: string[]) {
      const home = tempFolder();
      return (await promisify(execFile)(NODE_22!, [join(PACKAGES, script), ...args], { cwd: home, env: homeEnv(home) }))
        .stdout;
    }

    test('the Inspector CLI lists and calls tools', async () => {
      const { manifest, headers } = await withTypo();
      const inspect = async (...args: string[]) =>
        JSON.parse(
          await run(
            'inspector/clients/launcher/build/index.js',
            '--cli',
            manifest.mcpUrl,
            '--transport',
            'http',
            '--header',
            `Authorization: ${headers.authorization}`,
            '--method',
            ...args,
          ),
        );
      expect((await inspect('tools/list')).tools).toContainEqual(expect.objectContaining({ name: 'call_tool' }));
      expect(envelopeOf(await inspect('tools/call', '--tool-name', 'get_diagnostics')).data.errorCount).toBe(1);
    });

    test("the conformance suite's generic scenarios pass", async () => {
      const { manifest, headers } = await withTypo();
      // The suite cannot send a token. This adds one, and leaves Host and Origin as they came.
      const relay = createServer((incoming, outgoing) => {
        const forward = request(
          manifest.mcpUrl,
          { method: incoming.method, headers: { ...incoming.headers, ...headers } },
          (answer) => answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
        );
        incoming.pipe(forward).on('error', () => outgoing.destroy());
      });
      await once(relay.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => void relay.close());
      const url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}/mcp`;
      for (const scenario of [
        'server-initialize',
        'ping',
        'tools-list',
        'resources-list',
        'dns-rebinding-protection',
      ]) {
        expect(await run('conformance/dist/index.js', 'server', '--url', url, '--scenario', scenario)).toMatch(
          /Passed: ([1-9]\d*)\/\1, 0 failed/,
        );
      }
    });
  },
);
