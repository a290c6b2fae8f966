/** The bridge as an agent sees it. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { proxyCommand } from '../../../src/extension/agents/launcher';
import { root, run, until } from './window';

export const EXTENSION_ID = 'cwtools-bridge.cwtools-bridge';
export const storage = join(run.userData, 'User', 'globalStorage', EXTENSION_ID);
export const SHARED_MANIFEST = join(storage, 'mcp', 'bridge-manifest.json');

/** Those of single folders, as they are on disk now. */
export function manifests() {
  const folder = join(storage, 'mcp');
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return files
    .map((file) => join(folder, file))
    .filter((file) => file.endsWith('.json') && file !== SHARED_MANIFEST)
    .map((file) => ({ file, ...JSON.parse(readFileSync(file, 'utf8')) }))
    .filter(({ rpcUrl }) => rpcUrl);
}

export const findManifest = (folder = root) => manifests().find(({ workspaceRoot }) => workspaceRoot === folder);
export const manifest = (folder = root) => until(() => findManifest(folder));

export async function rpc(route: 'rpcUrl' | 'cwtoolsNativeRpcUrl', method: string, params: object, folder = root) {
  const found = await manifest(folder);
  const response = await fetch(found[route], {
    method: 'POST',
    headers: { Authorization: `Bearer ${found.token}`, 'Content-Type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  return response.json();
}

export const envelopeOf = (result) => JSON.parse(result.content[0].text);

/** The envelope of a call on `/rpc`. */
export async function callTool(name: string, args: object = {}, folder = root) {
  return envelopeOf((await rpc('rpcUrl', 'tools/call', { name, arguments: args }, folder)).result);
}

async function connect(transport) {
  const client = new Client({ name: 'editor-test', version: '1' });
  await client.connect(transport);
  return client;
}

/** An SDK client on `/mcp`, which must be on. */
export async function httpClient() {
  const { mcpUrl, token } = await until(() => findManifest()?.mcpUrl && findManifest());
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  return connect(new StreamableHTTPClientTransport(new URL(mcpUrl), { requestInit }));
}

/** An SDK client that starts our proxy in `cwd`, with no Node on the PATH. */
export async function proxyClient(cwd: string) {
  const { command, args, env } = proxyCommand(storage);
  await until(() => existsSync(command));
  return connect(new StdioClientTransport({ command, args, cwd, env: { ...env, PATH: '' } }));
}
