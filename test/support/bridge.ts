import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { onTestFinished, vi } from 'vitest';
import { tempFolder, writeFiles } from './files';

export const CLI = resolve('dist/cli.cjs');
export const EXAMPLE_MOD = resolve('examples/mod');
export const EXAMPLE_RULES = resolve('examples/rules');
export const POLL = { timeout: 60_000, interval: 20 };

/** A copy of the example mod with these files added, removed when the running test ends. */
export function exampleMod(files: Record<string, string | Uint8Array> = {}) {
  const mod = join(tempFolder(), 'my mod #1 50% 模组');
  cpSync(EXAMPLE_MOD, mod, { recursive: true });
  writeFiles(mod, files);
  return mod;
}

/** An environment whose home and application data are all in `home`, so that no real editor's storage is touched. */
export function homeEnv(home: string): Record<string, string> {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(XDG_|VSCODE_|CWTOOLS_(MCP|TOKEN)|CLAUDE_)/.test(name),
  );
  const appData = { APPDATA: join(home, 'AppData', 'Roaming'), LOCALAPPDATA: join(home, 'AppData', 'Local') };
  return { ...(Object.fromEntries(kept) as Record<string, string>), HOME: home, USERPROFILE: home, ...appData };
}

export const readJson = (file: string) => JSON.parse(readFileSync(file, 'utf8'));

/** The routes of the bridge that a manifest describes. */
export function routes(manifest: any) {
  const headers = { authorization: `Bearer ${manifest.token}` };
  async function post(url: string, method: string, params: unknown = {}, signal?: AbortSignal): Promise<any> {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    return (await fetch(url, { method: 'POST', headers, body, signal })).json();
  }
  const rpc = (method: string, params?: unknown, signal?: AbortSignal) => post(manifest.rpcUrl, method, params, signal);
  const native = (method: string, params?: unknown) => post(manifest.cwtoolsNativeRpcUrl, method, params);
  return {
    manifest,
    headers,
    /** The whole JSON-RPC response of `/rpc`. */
    rpc,
    /** The whole JSON-RPC response of `/cwtools/rpc`. */
    native,
    /** A tool's envelope. */
    tool: async (name: string, args: unknown = {}) =>
      envelopeOf((await rpc('tools/call', { name, arguments: args })).result),
    /** The result of a native command, named without its prefix. */
    command: async (name: string, ...args: unknown[]) =>
      (await native('cwtools/executeCommand', { command: `cwtools.ai.${name}`, args })).result,
    resource: async (uri: string) => JSON.parse((await rpc('resources/read', { uri })).result.contents[0].text),
    /** The URI of a file of the workspace. */
    uri: (file: string) => pathToFileURL(join(manifest.workspaceRoot, file)).href,
    /** An SDK client on `/mcp`, closed when the running test ends. */
    async mcp(options?: ConstructorParameters<typeof Client>[1]) {
      const client = new Client({ name: 'test', version: '1' }, options);
      await client.connect(new StreamableHTTPClientTransport(new URL(manifest.mcpUrl), { requestInit: { headers } }));
      onTestFinished(() => client.close());
      return client;
    },
  };
}

export const envelopeOf = (result: any) => JSON.parse(result.content[0].text);

export interface ServeOptions {
  /** By default, the example rules. */
  rules?: string;
  args?: string[];
  /** By default, a new folder. */
  storage?: string;
  home?: string;
  /** False returns while the project may still be loading. */
  ready?: boolean;
  cli?: string;
}

/** Starts `serve` on a folder. The caller stops it, so this suits `beforeAll`; a test uses {@link served}. */
export async function startServe(mod: string, options: ServeOptions = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'cwtools-')));
  const { rules = EXAMPLE_RULES, args = [], storage = join(scratch, 'storage'), home = scratch, cli = CLI } = options;
  const child = spawn(process.execPath, [cli, 'serve', mod, '--storage', storage, '--rules', rules, ...args], {
    env: homeEnv(home),
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const closed = once(child, 'close');
  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    await closed;
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    await vi.waitUntil(() => output.includes('Manifest:') || child.exitCode !== null, POLL);
    const manifestPath = /Manifest: (.*\.json)/.exec(output)?.[1];
    if (!manifestPath) throw new Error(`serve did not start: ${output}`);
    const bridge = routes(readJson(manifestPath));
    const isLoading = async () => {
      const status = await bridge.tool('get_lsp_status', { timeoutMs: 20_000 });
      // A workspace of rule files does not offer that tool.
      const isRefused = status.error?.code === 'tool_not_available_in_cwt_only';
      return (isRefused ? await bridge.tool('get_diagnostics', {}) : status).status === 'loading';
    };
    while (options.ready !== false && (await isLoading()));
    return { ...bridge, mod, storage, manifestPath, child, stop, output: () => output };
  } catch (error) {
    await stop();
    throw error;
  }
}

export type Served = Awaited<ReturnType<typeof startServe>>;

/** `serve` on a folder, stopped when the running test ends. */
export async function served(mod: string, options?: ServeOptions) {
  const bridge = await startServe(mod, options);
  onTestFinished(() => bridge.stop());
  return bridge;
}
