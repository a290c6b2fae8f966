/** The files below are laid out as version 0.1.0 writes them. They must not follow later changes to the source. */
import { createHash } from 'node:crypto';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, envelopeOf, exampleMod, homeEnv, served } from '../support/bridge';
import { tempFolder } from '../support/files';

const TOKEN = '0123456789abcdef'.repeat(4);

function keyOf(folder: string) {
  const spelling = process.platform === 'win32' ? folder.toLowerCase() : folder;
  return createHash('sha256').update(spelling).digest('hex').slice(0, 16);
}

const stored = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

function releasedManifest(mod: string, storage: string, { port, pid, token }: any) {
  const url = `http://127.0.0.1:${port}`;
  return {
    schemaVersion: 1,
    protocolVersion: 1,
    kind: 'cwtools-mcp-extension-bridge',
    producer: 'cwtools-bridge',
    host: '127.0.0.1',
    port,
    rpcUrl: `${url}/rpc`,
    healthUrl: `${url}/healthz`,
    cwtoolsNativeRpcUrl: `${url}/cwtools/rpc`,
    cwtoolsNativeHealthUrl: `${url}/cwtools/healthz`,
    mcpUrl: `${url}/mcp`,
    pid,
    workspaceRoot: mod,
    project: {
      kind: 'mod',
      gameId: 'stellaris',
      matchedAt: mod,
      reason: 'Stellaris mod, going by the chosen game, descriptor.mod.',
      evidence: ['the chosen game', 'descriptor.mod'],
    },
    globalStoragePath: storage,
    extensionPath: storage,
    extensionId: 'cwtools-bridge.cwtools-bridge',
    hostAppName: 'cwtools-bridge',
    hostUriScheme: 'file',
    createdAt: '2027-01-01T12:00:00.000Z',
    updatedAt: '2027-01-01T12:00:00.000Z',
    token,
  };
}

test('a token store of 0.1.0 keeps its port and token, and the manifest its name and fields', async () => {
  const mod = exampleMod();
  const earlier = await served(mod, { ready: false });
  const { port } = earlier.manifest;
  await earlier.stop();
  const storage = tempFolder({
    [`endpoints/bridge-${keyOf(mod)}.json`]: stored({ formatVersion: 1, token: TOKEN, port }),
  });

  const { manifest, manifestPath, tool } = await served(mod, { storage });
  expect(manifestPath).toContain(`bridge-manifest-${keyOf(mod)}.json`);
  const text = expect.any(String);
  expect(manifest).toMatchObject({
    ...releasedManifest(mod, storage, { port, pid: manifest.pid, token: TOKEN }),
    project: { kind: 'mod', gameId: 'stellaris', matchedAt: mod, reason: text, evidence: expect.any(Array) },
    ...{ extensionPath: text, createdAt: text, updatedAt: text },
  });
  expect((await tool('get_lsp_status')).status).toBe('ready');
});

test('the proxy finds a bridge by a manifest of 0.1.0, from the mod and from no project', async () => {
  const { mod, manifest } = await served(exampleMod());
  const storage = tempFolder({
    [`mcp/bridge-manifest-${keyOf(mod)}.json`]: stored(releasedManifest(mod, 'storage', manifest)),
  });
  const home = tempFolder();
  for (const cwd of [mod, home]) {
    const client = new Client({ name: 'test', version: '1' });
    const args = [CLI, 'mcp', '--stdio', '--storage', storage];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: homeEnv(home) }));
    onTestFinished(() => client.close());
    expect(envelopeOf(await client.callTool({ name: 'get_lsp_status' })).data.root).toBe(mod);
  }
});
