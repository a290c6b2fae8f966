import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import type { Diagnostic, Range } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { ProjectStatus } from '../../src/lsp/contract';
import { CLI, homeEnv } from './bridge';
import { tempFolder } from './files';

export const uriOf = (file: string) => pathToFileURL(file).href;

/** A path as the editor and the server spell it. On Windows its drive letter is in lower case. */
export const editorPath = (file: string) => URI.file(file).fsPath;

/** Retries an assertion until it holds: `await eventually(() => value).toBe(1)`. */
export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 60_000, interval: 10 });

export interface LspOptions {
  /** More workspace folders. */
  folders?: string[];
  /** More arguments for `lsp --stdio`. */
  args?: string[];
  /** Initialization options. Storage is a fresh folder unless it is given here. */
  init?: object;
  capabilities?: object;
  /** What the editor answers when asked for its `cwtools` settings. */
  settings?: object;
  /** False returns without waiting for the first load. */
  wait?: boolean;
}

/** The real server on a folder, until the running test ends. Files are absolute, or relative to that folder. */
export async function startLsp(folder: string, options: LspOptions = {}) {
  const child = spawn(process.execPath, [CLI, 'lsp', '--stdio', ...(options.args ?? [])], {
    env: homeEnv(tempFolder()),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const connection = createMessageConnection(child.stdout, child.stdin);
  const versions = new Map<string, number>();
  const path = (file: string) => editorPath(resolve(folder, file));
  const uri = (file: string) => URI.file(path(file)).toString();

  const client = {
    child,
    connection,
    path,
    uri,
    /** Every notification and request from the server, in order. */
    received: [] as { method: string; params: any }[],
    /** The last push for each file. */
    published: new Map<string, { version?: number; diagnostics: Diagnostic[] }>(),

    request: <T = any>(method: string, params: object = {}) => connection.sendRequest<T>(method, params),
    notify: (method: string, params: object) => connection.sendNotification(method, params),
    sent: (method: string) =>
      client.received.filter((message) => message.method === method).map(({ params }) => params),
    status: (opened = folder) => client.request<ProjectStatus>('cwtools/status', { folder: opened }),
    /** Waits until nothing is loading or being checked. */
    async ready(opened = folder) {
      await eventually(async () => {
        const { phase, busy } = await client.status(opened);
        return phase !== 'rules' && !busy;
      }).toBe(true);
      return client.status(opened);
    },
    /** The parameters of a request about a place in a file. */
    at: (file: string, line: number, character: number) => ({
      textDocument: { uri: uri(file) },
      position: { line, character },
    }),

    open(file: string, text = new TextDecoder().decode(readFileSync(path(file)))) {
      versions.set(file, 1);
      return client.notify('textDocument/didOpen', {
        textDocument: { uri: uri(file), languageId: 'paradox', version: 1, text },
      });
    },
    /** Replaces a range or else the whole text, and resolves to the new version. */
    async change(file: string, text: string, range?: Range) {
      const version = versions.get(file)! + 1;
      versions.set(file, version);
      await client.notify('textDocument/didChange', {
        textDocument: { uri: uri(file), version },
        contentChanges: [{ text, range }],
      });
      return version;
    },
    close: (file: string) => client.notify('textDocument/didClose', { textDocument: { uri: uri(file) } }),

    /** What the editor shows for a file now. */
    shown: (file: string) => client.published.get(path(file))?.diagnostics ?? [],
    /** A current report, of one file or of the project. */
    async diagnostics(file?: string) {
      let answer;
      const ask = () => client.request('cwtools/diagnostics', { folder, file: file && path(file) });
      while (!(answer = await ask()).ready) expect((await client.ready()).phase).toBe('ready');
      return answer.value;
    },
    /** Shuts down as an editor does, and resolves to the exit code. */
    async stop() {
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      return (await exited)[0];
    },
  };

  connection.onNotification((method, params) => {
    // A parameter that is itself a list travels inside another.
    client.received.push({ method, params: Array.isArray(params) ? params[0] : params });
    const { uri: about, ...push } = params as { uri: string; diagnostics: Diagnostic[] };
    if (method === 'textDocument/publishDiagnostics') client.published.set(URI.parse(about).fsPath, push);
  });
  connection.onUnhandledProgress((params) => client.received.push({ method: '$/progress', params }));
  connection.onRequest((method, params) => {
    client.received.push({ method, params });
    return method === 'workspace/configuration' ? [options.settings ?? null] : null;
  });
  connection.listen();

  const storage = tempFolder();
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
    connection.dispose();
  });
  const { capabilities } = await client.request('initialize', {
    processId: process.pid,
    rootUri: uriOf(folder),
    workspaceFolders: [folder, ...(options.folders ?? [])].map((name) => ({ name, uri: uriOf(name) })),
    capabilities: options.capabilities ?? {},
    initializationOptions: { storage, ...options.init },
  });
  await client.notify('initialized', {});
  if (options.wait !== false) await client.ready();
  return Object.assign(client, { capabilities, storage });
}
