import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import type { BridgeSettings, EditorAccess, ExternalTool } from '../../src/bridge/host';
import { LIMITS } from '../../src/bridge/limits';
import { startBridge } from '../../src/bridge/start';
import { Supervisor } from '../../src/cli/headless/supervisor';
import { detectProject } from '../../src/engine/setup-api';
import { EXAMPLE_RULES, homeEnv, POLL, readJson, routes } from '../support/bridge';
import { tempFolder } from '../support/files';

export const TYPO_EVENT = `country_event = {
	id = lighthouse.9
	hide_window = yes
	is_triggered_only = yes
	immediate = {
		set_contry_flag = x
	}
}
`;

/** Points this process at a new home until the running test ends. */
export function tempHome() {
  const home = tempFolder();
  const env = homeEnv(home);
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) {
    if (env[name] !== process.env[name]) vi.stubEnv(name, env[name]);
  }
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

/** The real language server under its supervisor. `prelude` runs first in each of its processes. */
export function supervised(folder: string, prelude = '') {
  const scratch = tempFolder({
    'server.cjs': `require('node:fs').writeFileSync(__dirname + '/pid', String(process.pid));
      ${prelude}
      require(${JSON.stringify(resolve('dist/server.cjs'))});`,
  });
  const log: string[] = [];
  const options = { folders: [folder], overrides: { rules: EXAMPLE_RULES }, storage: scratch };
  const backend = new Supervisor(join(scratch, 'server.cjs'), options, (message) => log.push(message));
  onTestFinished(() => backend.stop());
  return { backend, log, pid: () => Number(readFileSync(join(scratch, 'pid'), 'utf8')) };
}

/** Sets how long this process's bridges wait for a load, until the running test ends. */
export function waitForLoadAtMost(ms: number) {
  const { loadWaitMs } = LIMITS;
  LIMITS.loadWaitMs = ms;
  onTestFinished(() => void (LIMITS.loadWaitMs = loadWaitMs));
}

const NO_SERVER = { active: false, send: () => Promise.reject(new Error('it was not started')) };

interface WindowOptions {
  home?: string;
  storage?: string;
  backend?: Parameters<typeof startBridge>[1];
  editor?: EditorAccess;
  settings?: Partial<BridgeSettings>;
}

/** A bridge as an editor's window starts it, with settings that the test can change. */
export async function openWindow(folder: string, options: WindowOptions = {}) {
  const { home = tempHome(), storage = join(home, 'storage'), backend = NO_SERVER, editor } = options;
  const settings: BridgeSettings = {
    mcpEnabled: true,
    toolListing: 'progressive',
    readOnly: false,
    publishForPublicProxy: false,
    ...options.settings,
  };
  const log: string[] = [];
  const app = {
    name: 'Test Code',
    uriScheme: 'test',
    extensionId: 'cwtools-bridge.cwtools-bridge',
    extensionPath: resolve('.'),
  };
  const host = {
    folder,
    storage,
    app,
    editor,
    settings: () => settings,
    detect: () => detectProject(folder),
    log: (line: string) => void log.push(line),
  };
  const bridge = await startBridge(host, backend);
  onTestFinished(() => bridge.stop());
  return { bridge, settings, log, home, storage, connect: () => routes(readJson(bridge.manifestPath)) };
}

export async function loaded(client: ReturnType<typeof routes>) {
  await vi.waitUntil(async () => (await client.tool('get_lsp_status', { timeoutMs: 5000 })).status === 'ready', POLL);
  return client;
}

/** A tool that answers only by being cancelled, with the signal of each call to it. */
export function waitingTool() {
  const signals: AbortSignal[] = [];
  const tool: ExternalTool = {
    name: 'wait',
    description: 'Waits.',
    inputSchema: { type: 'object' },
    readOnly: true,
    run: (_input, { signal }) => new Promise(() => signals.push(signal)),
  };
  return { tool, signals };
}
