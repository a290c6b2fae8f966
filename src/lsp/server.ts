import { setTimeout as pause } from 'node:timers/promises';
import {
  ConnectionError,
  createConnection,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { name, version } from '../../package.json';
import { tuneRuntime } from '../engine/api';
import { isObject, type Overrides, type SetupInput } from '../engine/setup-api';
import type { InitializationOptions } from './contract';
import { FEATURES } from './features';
import { featureContext } from './features/feature';
import { fileKey, toPath } from './paths';
import { answerRequests, noteInput } from './requests';
import { Upkeep, watchThroughEditor } from './upkeep';
import { Workspace } from './workspace';

const SETTINGS_SECTION = 'cwtools';
const SETTINGS_PATIENCE_MS = 500;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

const pathsOf = (folders: { uri: string }[]): string[] => folders.flatMap(({ uri }) => toPath(uri) ?? []);

function setupInput(params: InitializeParams, options: InitializationOptions, overrides: Overrides): SetupInput {
  const opened = params.workspaceFolders?.length ? params.workspaceFolders : [{ uri: params.rootUri ?? '' }];
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  return {
    ...options,
    inEditor: options.hasOurCommands,
    folders: options.folders ?? pathsOf(opened),
    overrides: { ...options.overrides, ...Object.fromEntries(given) },
  };
}

/** Follows the editor's settings and folders, and starts the first load. */
async function followEditor(connection: Connection, workspace: Workspace, client: ClientCapabilities): Promise<void> {
  const { input } = workspace;
  const adopt = (settings: unknown): void => {
    // An editor that has none leaves the mod's own settings file in force.
    if (isObject(settings)) input.settings = Object.keys(settings).length > 0 ? settings : undefined;
    workspace.replan();
  };
  const pull = async (): Promise<unknown> =>
    client.workspace?.configuration && connection.workspace.getConfiguration(SETTINGS_SECTION).catch(() => undefined);

  connection.onDidChangeConfiguration(async ({ settings }) => adopt(settings?.[SETTINGS_SECTION] ?? (await pull())));
  if (client.workspace?.workspaceFolders) {
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      const gone = pathsOf([...removed, ...added]).map((folder) => fileKey(folder));
      input.folders = [...input.folders.filter((folder) => !gone.includes(fileKey(folder))), ...pathsOf(added)];
      workspace.replan();
    });
  }
  if (!input.settings) await Promise.race([pull().then(adopt), pause(SETTINGS_PATIENCE_MS)]);
  workspace.replanIfStale();
}

/** Serves LSP on the transport that the command line names. `overrides` beat what the client says. */
export function startServer(overrides: Overrides = {}): void {
  // Node's own modules lose their compiled code once a flag changes, and that of `performance` loads on first use.
  performance.now();
  tuneRuntime();
  const connection = createConnection();
  process.on('unhandledRejection', (error) => connection.console.error(String((error as Error)?.stack ?? error)));
  // Once the client is gone, sending throws, from a timer or from the logger above. There is nobody left to tell.
  process.on('uncaughtExceptionMonitor', (error) => error instanceof ConnectionError && process.exit(1));
  process.on('disconnect', () => process.exit(1));
  process.stdout.on('error', () => process.exit(1));
  // Leaving through exit() saves the cache.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));

  connection.onInitialize((params) => {
    const options: InitializationOptions = params.initializationOptions ?? {};
    const workspace = new Workspace(connection, setupInput(params, options, overrides), !options.pullOnly);
    const upkeep = new Upkeep(connection, workspace, !options.pullOnly);
    workspace.documents.listen(connection, workspace);
    answerRequests(connection, workspace);
    const client = { capabilities: params.capabilities, hasOurCommands: options.hasOurCommands ?? false };
    for (const feature of FEATURES) feature.register(featureContext(connection, workspace, client));
    connection.onShutdown(() => upkeep.saveCaches());
    connection.onInitialized(async () => {
      await followEditor(connection, workspace, params.capabilities);
      if (options.pullOnly || !params.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
      upkeep.editorWatches = await watchThroughEditor(connection);
    });
    return {
      capabilities: Object.assign({}, CAPABILITIES, ...FEATURES.map(({ capabilities }) => capabilities)),
      serverInfo: { name, version },
    };
  });

  if (process.argv.includes('--node-ipc')) process.on('message', noteInput);
  else process.stdin.on('data', noteInput);
  connection.listen();
}
