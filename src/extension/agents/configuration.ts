import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../../bridge/manifests/locations';
import { type Client, SERVER_NAME } from './clients';
import { connectionOf, mergeSettings, namesOtherMod } from './entry';
import { type Table, setTable, tableAt } from './formats/format';
import { json } from './formats/json';
import { toml } from './formats/toml';
import { type StdioCommand, forWorkspace } from './launcher';

export type Route = { kind: 'stdio'; proxy: StdioCommand } | ({ kind: 'http' } & Endpoint);

/** A client's file, with our entry for it. */
export interface Target {
  scope: 'project' | 'user';
  file: string;
  /** The opened folder that the entry is for. */
  folder: string;
  entry: Table;
}

/** The address and token of a folder's MCP endpoint, whether or not it is on. */
export interface Endpoint {
  url: string;
  token: string;
}

const OUR_NAMES = new RegExp(`^${SERVER_NAME}(-\\d+)?$`);

/** The project's file first, where the client has one. It may be committed, so it never gets the token. */
export function targetsFor(client: Client, route: Route, folder: string, machine: Machine): Target[] {
  const choose = (files: string[]): string => files.find((file) => existsSync(file)) ?? files.at(-1)!;
  const entryFor = (scope: Target['scope']): object => {
    if (route.kind === 'http') return client.http!(route.url, scope === 'user' ? route.token : undefined);
    const workspace = (scope === 'user' && client.findsProject) || folder;
    return client.stdio(workspace === 'cwd' ? route.proxy : forWorkspace(route.proxy, workspace));
  };
  const target = (scope: Target['scope'], files: string[]): Target => ({
    scope,
    file: choose(files),
    folder,
    entry: { ...entryFor(scope) },
  });
  const user = target(
    'user',
    client.userFiles(machine).map((parts) => join(...parts)),
  );
  return client.projectFiles
    ? [
        target(
          'project',
          client.projectFiles.map((file) => join(folder, file)),
        ),
        user,
      ]
    : [user];
}

/** The servers in a client's file. */
interface ServerFile {
  names: string[];
  entry(name: string): Table | undefined;
  withEntry(name: string, entry: Table): string;
}

function open(client: Client, { file }: Target, text: string): ServerFile {
  const [, bom, body] = /^(\uFEFF?)(.*)$/s.exec(text)!;
  const format = file.endsWith('.toml') ? toml : json;
  const configuration = format.parse(body);
  const path = client.table?.(tableAt(configuration, []) ?? {}) ?? ['mcpServers'];
  return {
    entry: (name) => tableAt(configuration, [...path, name]),
    names: Object.keys(tableAt(configuration, path) ?? {}),
    withEntry: (name, entry) => bom + setTable(format, body, [...path, name], entry),
  };
}

export function readEntry(client: Client, target: Target, text: string, name = SERVER_NAME): Table | undefined {
  return open(client, target, text).entry(name);
}

/** The file's text with our settings in the entry, and all else as it was. Throws when that cannot be done. */
export function mergeEntry(client: Client, target: Target, text: string, name = SERVER_NAME): string {
  const file = open(client, target, text);
  return file.withEntry(name, mergeSettings(client, file.entry(name) ?? {}, target.entry, target.folder));
}

/**
 * The name of this mod's entry. In the user's own file, `cwtools` may be tied to another mod; then it is `cwtools-2`
 * and so on. `isExtra` says that such an entry has yet to be added.
 */
export function entryName(
  client: Client,
  target: Target,
  text: string,
  endpoint: Endpoint,
): { name: string; isExtra: boolean } {
  if (target.scope === 'project') return { name: SERVER_NAME, isExtra: false };
  const file = open(client, target, text);
  const reachesThisMod = (name: string): boolean => {
    const { url, headers, commandLine } = connectionOf(file.entry(name)!);
    if (!url) return !namesOtherMod(commandLine, target.folder);
    // The port may have moved, or the token been regenerated, but seldom both.
    return url === endpoint.url || headers.Authorization === `Bearer ${endpoint.token}`;
  };
  const found = file.names.filter((name) => OUR_NAMES.test(name)).findLast(reachesThisMod);
  if (found) return { name: found, isExtra: false };
  let name = SERVER_NAME;
  for (let number = 2; file.names.includes(name); number++) name = `${SERVER_NAME}-${number}`;
  return { name, isExtra: name !== SERVER_NAME };
}
