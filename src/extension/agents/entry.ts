/** Our server's entry in a client's configuration: which of its settings are ours, and how a client reads it. */
import { resolve } from 'node:path';
import { realPath, within } from '../../bridge/real-paths';
import { type Client, TOKEN_VARIABLE } from './clients';
import { type Table, WouldLose, isTable } from './formats/format';
import { AS_NODE } from './launcher';

const WORKSPACE = '--workspace';
const WORKSPACE_VARIABLE = '${workspaceFolder}';
/** Settings that only a user writes, and that a client ignores or refuses with the other transport. */
const STDIO_EXTRAS = ['cwd', 'env_vars'];
const HTTP_EXTRAS = ['env_http_headers', 'http_headers_helper', 'headersHelper'];
/** Flags of other programs that may have served under our name. The editor's proxy does not start with them. */
const FOREIGN_FLAGS = ['--standalone', '--header'];

/** An entry's settings, whichever client's names they have. */
export interface Connection {
  /** The program and its arguments. Empty for HTTP. */
  commandLine: string[];
  env: Record<string, string>;
  cwd?: string;
  url?: string;
  headers: Record<string, string>;
}

export function connectionOf(entry: Table): Connection {
  const { command = [], args = [], env, environment, cwd, url, serverUrl, httpUrl, headers, http_headers } = entry;
  const variable = entry.bearer_token_env_var;
  return {
    commandLine: [command, args].flat().map(String),
    env: { ...((env ?? environment) as object) },
    cwd: cwd as string | undefined,
    url: (httpUrl ?? serverUrl ?? url) as string | undefined,
    headers: {
      ...((headers ?? http_headers) as object),
      ...(variable ? { Authorization: `Bearer \${${variable}}` } : {}),
    },
  };
}

/** Replaces the variables that our entries use, as their clients do. */
export function expandVariables(text: string, folder: string, token = ''): string {
  return text
    .replaceAll(WORKSPACE_VARIABLE, () => folder)
    .replace(new RegExp(String.raw`\$?\{(env:)?${TOKEN_VARIABLE}\}`, 'g'), () => token);
}

/** Whether one of the folders holds the other. */
export function overlaps(a: string, b: string): boolean {
  const [first, second] = [realPath(a), realPath(b)];
  return (within(first, second) ?? within(second, first)) !== undefined;
}

/** Where `--workspace` is among `args`, in either of its spellings. */
function findWorkspace(args: string[]): { index: number; length: number; value: string } | undefined {
  const index = args.findIndex((arg) => arg === WORKSPACE || arg.startsWith(`${WORKSPACE}=`));
  if (index < 0) return undefined;
  return args[index] === WORKSPACE
    ? { index, length: 2, value: args[index + 1] ?? '' }
    : { index, length: 1, value: args[index].slice(WORKSPACE.length + 1) };
}

/** Whether `--workspace` ties the command line to a mod other than the one in `folder`. */
export function namesOtherMod(commandLine: string[], folder: string): boolean {
  const named = findWorkspace(commandLine)?.value;
  return named !== undefined && !overlaps(resolve(folder, expandVariables(named, folder)), folder);
}

/** The proxy's flags. What comes before them starts it, as `npx --yes cwtools-mcp` does. */
function flagsOf(commandLine: string[]): string[] {
  const first = commandLine.findIndex((arg) => /^--(?!yes$|package\b)/.test(arg));
  return first < 0 ? [] : commandLine.slice(first);
}

/** Our program with the flags that were there, and those of ours that were not. */
function mergeCommandLine(existing: string[], ours: string[], folder: string): string[] {
  const program = ours.slice(0, ours.length - flagsOf(ours).length);
  const flags = flagsOf(existing);
  const [had, wanted] = [findWorkspace(flags), findWorkspace(ours)?.value];
  if (had && namesOtherMod(flags, folder)) flags.splice(had.index, had.length, WORKSPACE, wanted ?? folder);
  if (!had && wanted) flags.push(WORKSPACE, wanted);
  return [...program, ...(flags.includes('--stdio') ? [] : ['--stdio']), ...flags];
}

function userFlags(commandLine: string[]): string[] {
  const flags = flagsOf(commandLine).filter((flag) => flag !== '--stdio');
  const workspace = findWorkspace(flags);
  return workspace ? flags.toSpliced(workspace.index, workspace.length) : flags;
}

/** All that we may write for one transport, with placeholders for values. */
function ownSettings(client: Client, transport: 'stdio' | 'http'): Table {
  if (transport === 'stdio') return { ...client.stdio({ command: '', args: [], env: AS_NODE }) };
  return { url: '', ...client.http?.(''), ...client.http?.('', 'token') };
}

/** The settings of `table` that `own` does not have. A table that held only ours is left out. */
function without(table: Table, own: Table): Table {
  const kept = Object.entries(table).flatMap(([key, value]): [string, unknown][] => {
    if (!Object.hasOwn(own, key)) return [[key, value]];
    if (!isTable(value) || !isTable(own[key])) return [];
    const rest = without(value, own[key]);
    return Object.keys(rest).length > 0 || Object.keys(value).length === 0 ? [[key, rest]] : [];
  });
  return Object.fromEntries(kept);
}

/**
 * `existing` with our settings replaced by `ours`, and the user's kept. Throws {@link WouldLose} when the user has
 * settings that cannot stay, such as `--read-only` on an entry that is to use HTTP.
 */
export function mergeSettings(client: Client, existing: Table, ours: Table, folder: string): Table {
  const [before, after] = [connectionOf(existing), connectionOf(ours)];
  const [stdio, http] = [ownSettings(client, 'stdio'), ownSettings(client, 'http')];
  const merged = without(without(existing, stdio), http);
  if (!before.url !== !after.url) delete merged.type;

  const lost = userFlags(before.commandLine).filter((flag) => after.url || FOREIGN_FLAGS.includes(flag));
  for (const key of after.url ? [...Object.keys(stdio), ...STDIO_EXTRAS] : [...Object.keys(http), ...HTTP_EXTRAS]) {
    const value = merged[key];
    if (isTable(value)) lost.push(...Object.keys(value).map((name) => `${key}.${name}`));
    else if (value !== undefined) lost.push(key);
    delete merged[key];
  }
  if (lost.length > 0) throw new WouldLose(lost);

  const [command, ...args] = mergeCommandLine(before.commandLine, after.commandLine, folder);
  const settings = after.url ? ours : { ...ours, ...client.stdio({ command, args }) };
  for (const [key, value] of Object.entries(settings)) {
    merged[key] = isTable(value) ? { ...(merged[key] as Table), ...value } : value;
  }
  return merged;
}
