import { execFile } from 'node:child_process';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import type { Machine } from '../../bridge/manifests/locations';
import { manifestFolder } from '../../bridge/manifests/manifest';

/** How a client starts a program. */
export interface StdioCommand {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

const PROXY = 'cwtools-mcp.cjs';
const LAUNCHER = 'cwtools-mcp';
const OLDEST_NODE = 20;
export const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };

function shellScript(node: string, proxy: string): string {
  const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
  return `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quoted(node)} ${quoted(proxy)} "$@"\n`;
}

/** Without `chcp`, cmd would read a Chinese user name in the console's code page. */
export function batchScript(node: string): string {
  const run = `"${node.replaceAll('%', '%%')}" "%~dp0${PROXY}" %*`;
  return [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    'chcp 65001 >nul <nul',
    'set ELECTRON_RUN_AS_NODE=1',
    run,
    '',
  ].join('\r\n');
}

/** Copies the proxy beside the manifests, where it outlives upgrades, with a launcher for the editor's own Node. */
export async function installLauncher(storage: string, dist: string): Promise<void> {
  const folder = manifestFolder(storage);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(join(folder, PROXY), await readFile(join(dist, 'proxy.cjs')), { fsync: false });
  const [name, script] =
    process.platform === 'win32'
      ? [`${LAUNCHER}.cmd`, batchScript(process.execPath)]
      : [LAUNCHER, shellScript(process.execPath, join(folder, PROXY))];
  await writeFileAtomic(join(folder, name), script, { mode: 0o700, fsync: false });
}

/**
 * On Windows most clients cannot start a batch file, and cmd would take a `&` in a path for a command. The path of
 * `node`, by default the editor's own program, is stable there, so it is named directly.
 */
export function proxyCommand(storage: string, platform = process.platform, node = process.execPath): StdioCommand {
  const folder = manifestFolder(storage);
  return platform === 'win32'
    ? { command: node, args: [join(folder, PROXY), '--stdio'], env: AS_NODE }
    : { command: join(folder, LAUNCHER), args: ['--stdio'] };
}

/**
 * The command for a client that outlives the editor. On Windows the editor's updater waits for every process of the
 * editor's program and then ends it, so an installed Node is used where there is one. Only the installer's folder
 * counts: the paths that version managers put on the PATH do not last.
 */
export async function lastingProxyCommand(storage: string, { platform, env }: Machine): Promise<StdioCommand> {
  const node = platform === 'win32' && env.ProgramFiles && join(env.ProgramFiles, 'nodejs', 'node.exe');
  return proxyCommand(storage, platform, node && (await runsProxy(node)) ? node : undefined);
}

function runsProxy(node: string): Promise<boolean> {
  return promisify(execFile)(node, ['--version'], { timeout: 5000, windowsHide: true }).then(
    ({ stdout }) => parseInt(stdout.slice('v'.length)) >= OLDEST_NODE,
    () => false,
  );
}

export function forWorkspace(proxy: StdioCommand, folder: string): StdioCommand {
  return { ...proxy, args: [...proxy.args, '--workspace', folder] };
}
