import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as toml from '@decimalturn/toml-patch';
import { type ParseError, applyEdits, modify, parse, printParseErrorCode } from 'jsonc-parser';
import type { Machine } from '../../bridge/manifests/locations';
import { type Client, SERVER_NAME } from './clients';
import { type StdioCommand, forWorkspace } from './launcher';

export type Route = { kind: 'stdio'; proxy: StdioCommand } | { kind: 'http'; url: string; token: string };

/** A client's file, with our entry for it. */
export interface Target {
  scope: 'project' | 'user';
  file: string;
  entry: object;
}

type Table = Record<string, unknown>;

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
    entry: entryFor(scope),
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

/** The file's text with our entry added or replaced, and all else as it was. Throws when it cannot be read. */
export function mergeEntry(client: Client, { file, entry }: Target, text: string): string {
  const [, bom, body] = /^(\uFEFF?)(.*)$/s.exec(text)!;
  const pathIn = (configuration: Table): string[] => [
    ...(client.table?.(configuration) ?? ['mcpServers']),
    SERVER_NAME,
  ];
  return bom + (file.endsWith('.toml') ? mergeToml : mergeJson)(body, pathIn, entry);
}

function mergeJson(text: string, pathIn: (configuration: Table) => string[], entry: object): string {
  const errors: ParseError[] = [];
  const configuration = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) {
    const [{ error, offset }] = errors;
    throw new Error(`${printParseErrorCode(error)}, line ${text.slice(0, offset).split('\n').length}`);
  }
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent[0] === ' ' ? indent.length : 4 };
  // In a file of comments alone, the library would put the object first and join the comment to its last line.
  const source = configuration === undefined ? `${text}${/[^\n]$/.test(text) ? '\n' : ''}{}\n` : text;
  return applyEdits(source, modify(source, pathIn(configuration ?? {}), entry, { formattingOptions }));
}

function mergeToml(text: string, pathIn: (configuration: Table) => string[], entry: object): string {
  const configuration = toml.parse(text) as Table;
  const [table, name] = pathIn(configuration);
  if (typeof (configuration[table] ?? {}) !== 'object' || Array.isArray(configuration[table])) {
    throw new Error(`${table} is not a table`);
  }
  configuration[table] = { ...(configuration[table] as Table), [name]: entry };
  return toml.patch(text, configuration, { inlineTableStart: 3 });
}
