import { type ChildProcess, spawn } from 'node:child_process';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  CancellationTokenSource,
  createMessageConnection,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import type { Backend } from '../../bridge/backend';
import { RestartPolicy } from '../../bridge/restart-policy';
import { cacheFolder } from '../../engine/catalogue-api';
import type { InitializationOptions } from '../../lsp/contract';

const CONNECTION_LOST = -32097;
const LOG_WARNING = 2;

interface Run {
  child: ChildProcess;
  connection: MessageConnection;
  started: Promise<void>;
  running: boolean;
}

/** Runs the language server as a child, and starts it again after a crash, each time after a longer pause. */
export class Supervisor implements Backend {
  private run?: Run;
  private restart?: NodeJS.Timeout;
  private readonly policy = new RestartPolicy();
  private whyDown = new Error('it has not started');

  constructor(
    private readonly script: string,
    private readonly options: InitializationOptions & { folders: string[] },
    private readonly log: (message: string) => void,
  ) {
    this.start();
  }

  get active(): boolean {
    return this.run?.running ?? false;
  }

  async send(method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    const { run } = this;
    if (!run) throw this.whyDown;
    const source = new CancellationTokenSource();
    const cancel = (): void => source.cancel();
    signal?.addEventListener('abort', cancel);
    try {
      await run.started;
      signal?.throwIfAborted();
      return await run.connection.sendRequest(method, params, source.token);
    } catch (error) {
      if (this.run !== run) throw new ResponseError(CONNECTION_LOST, this.whyDown.message);
      throw error;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Lets the server save its cache, and ends it if that takes long. */
  async stop(): Promise<void> {
    clearTimeout(this.restart);
    const { run } = this;
    this.run = undefined;
    this.whyDown = new Error('the bridge is stopping');
    if (!run) return;
    const ended = new Promise((resolve) => run.child.once('close', resolve));
    const deadline = setTimeout(() => run.child.kill('SIGKILL'), 3000);
    run.started
      .then(() => run.connection.sendRequest('shutdown'))
      .then(() => run.connection.sendNotification('exit'))
      .catch(() => run.child.kill());
    await ended;
    clearTimeout(deadline);
  }

  private start(): void {
    const env = { ...process.env, NODE_COMPILE_CACHE: cacheFolder('code-cache', this.options) };
    const child = spawn(process.execPath, [this.script, '--stdio'], { env, windowsHide: true });
    const reader = new StreamMessageReader(child.stdout);
    // If the server ends in the middle of a message, this timer would keep the command running for ever.
    reader.partialMessageTimeout = 0;
    const connection = createMessageConnection(reader, new StreamMessageWriter(child.stdin));
    const run: Run = { child, connection, running: false, started: Promise.resolve() };
    this.run = run;

    let lastOutput = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => (lastOutput = (lastOutput + text).slice(-4000)));
    child.on('error', (error) => (lastOutput = error.message));
    child.once('close', (code, signal) => {
      if (this.run === run) this.crashed(signal ? `was ended by ${signal}` : `exited with code ${code}`, lastOutput);
      connection.dispose();
    });
    connection.onNotification('window/logMessage', ({ type, message }: { type: number; message: string }) => {
      if (type <= LOG_WARNING) this.log(message);
    });
    connection.listen();
    run.started = this.initialize(connection).then(() => void (run.running = true));
    run.started.catch((error: Error) => {
      lastOutput ||= error.message;
      child.kill();
    });
  }

  private async initialize(connection: MessageConnection): Promise<void> {
    await connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: null,
      workspaceFolders: this.options.folders.map((folder) => ({
        uri: pathToFileURL(folder).href,
        name: basename(folder),
      })),
      capabilities: { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } },
      initializationOptions: { ...this.options, pullOnly: true },
    });
    await connection.sendNotification('initialized', {});
  }

  private crashed(how: string, output: string): void {
    this.run = undefined;
    const pause = this.policy.delayAfterCrash();
    const cause = /^(\w*Error\b|FATAL ERROR).*/m.exec(output)?.[0].trim().slice(0, 300);
    const what = `${how}${cause ? `: ${cause}` : ''}`;
    if (pause === undefined) {
      const message = `it keeps crashing and is not started again; the last time it ${what}`;
      this.whyDown = Object.assign(new Error(message), { retryable: false });
    } else {
      this.whyDown = new Error(`it ${what}, and starts again after ${pause} ms`);
      this.restart = setTimeout(() => this.start(), pause);
    }
    this.log(`The language server stopped: ${this.whyDown.message}.`);
  }
}
