import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { CancellationTokenSource, type LogOutputChannel, Uri } from 'vscode';
import {
  CloseAction,
  type DocumentSelector,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
} from 'vscode-languageclient/node';
import { cacheFolder } from '../../engine/catalogue-api';
import type { InitializationOptions, ProjectStatus } from '../../lsp/contract';
import { LANGUAGES } from '../languages';
import { SECTION, userSettings } from '../settings';
import { type BufferStates, reportBufferState } from './buffer-state';
import { answerForExternal } from './external';
import { fetchForServer } from './fetch-for-server';
import { type Launch, isExternal } from './launch';

interface Events {
  exited(cause: string): void;
  statusChanged(statuses: ProjectStatus[]): void;
}

const STDERR_KEPT = 4000;

/** The status item reports progress and failures, so the client's own reports would only repeat it. */
class QuietClient extends LanguageClient {
  showsProgress = false;

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: this.showsProgress };
  }

  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** One server process and its language client. Neither is ever started twice. */
export class Connection {
  private readonly child: ChildProcess;
  private readonly client: QuietClient;
  private readonly ended: Promise<string>;
  private readonly buffers?: BufferStates;
  /** As the original CWTools server announces it. */
  private externalIsLoading = false;

  constructor(
    private readonly launch: Launch,
    log: LogOutputChannel,
    events: Events,
  ) {
    this.child = spawnServer(launch);
    log.info(`Started the language server, process ${this.child.pid}.`);
    this.ended = causeOfEnd(this.child);
    void this.ended.then(events.exited);
    const { storage, trusted, external } = launch;
    const own: InitializationOptions = {
      settings: userSettings(),
      storage,
      trusted,
      hasOurCommands: true,
      fetchesArchives: true,
    };
    this.buffers = isExternal(launch) ? undefined : reportBufferState(() => this.client);
    this.client = new QuietClient(SECTION, 'CWTools Bridge', async () => this.child, {
      documentSelector: selectorFor(launch.roots),
      initializationOptions: isExternal(launch) ? external.initializationOptions : own,
      synchronize: { configurationSection: SECTION },
      middleware: this.buffers && {
        ...this.buffers.middleware,
        workspace: { didChangeConfiguration: () => this.sendSettings() },
      },
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          // A server that hangs up but lives on is as dead as one that exits.
          setTimeout(() => this.child.kill(), 500);
          return { action: CloseAction.DoNotRestart, handled: true, message: 'The connection to the server closed.' };
        },
      },
    });
    this.client.showsProgress = isExternal(launch);
    if (!isExternal(launch)) this.client.onRequest('cwtools/fetchArchive', fetchForServer);
    this.client.onNotification('cwtools/statusChanged', events.statusChanged);
    this.client.onNotification('loadingBar', (bar?: { enable?: boolean }) => {
      this.externalIsLoading = bar?.enable === true;
    });
  }

  async start(): Promise<void> {
    try {
      await once(this.child, 'spawn');
      await this.client.start();
    } catch (error) {
      // When the process died, how it died says more than the broken pipe does.
      const refused = new Promise<string>((resolve) => setTimeout(resolve, 250, (error as Error).message));
      throw new Error(await Promise.race([this.ended, refused]), { cause: error });
    }
  }

  async send(method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    if (isExternal(this.launch) && method.startsWith('cwtools/'))
      return answerForExternal(this.client, this.externalIsLoading, method, params);
    await this.buffers?.told();
    signal?.throwIfAborted();
    const source = new CancellationTokenSource();
    const cancel = (): void => source.cancel();
    signal?.addEventListener('abort', cancel);
    try {
      return await this.client.sendRequest(method, params, source.token);
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  private sendSettings(): Promise<void> {
    return this.client.sendNotification('workspace/didChangeConfiguration', {
      settings: { [SECTION]: userSettings() },
    });
  }

  async close(): Promise<void> {
    this.buffers?.dispose();
    // A client that is starting or has lost its server refuses to stop; ending the process cleans it up.
    await this.client.dispose(1000).catch(() => {});
    this.child.kill('SIGKILL');
  }
}

function spawnServer(launch: Launch): ChildProcess {
  const [program, ...args] = isExternal(launch)
    ? launch.external.command
    : [process.execPath, launch.script, '--stdio', `--clientProcessId=${process.pid}`];
  const ours = isExternal(launch) ? {} : { NODE_COMPILE_CACHE: cacheFolder('code-cache', launch) };
  // Not in the mod's folder: Windows would look for the program there, and lock the folder.
  return spawn(program, args, { env: { ...process.env, ...ours, ELECTRON_RUN_AS_NODE: '1' }, windowsHide: true });
}

function causeOfEnd(child: ChildProcess): Promise<string> {
  let stderr = '';
  child.stderr?.on('data', (chunk) => (stderr = (stderr + chunk).slice(-STDERR_KEPT)));
  return once(child, 'close').then(
    ([code, signal]) =>
      [signal ?? `exit code ${code}`, ...(/^(\w*Error|FATAL)\b.{0,200}/m.exec(stderr) ?? []).slice(0, 1)].join(', '),
    (error: Error) => error.message,
  );
}

/** By path too, so that unsaved edits count whichever language the user has given a file. */
function selectorFor(roots: string[]): DocumentSelector {
  return LANGUAGES.flatMap(({ id, glob }) => [
    { scheme: 'file', language: id },
    ...roots.map((root) => ({ scheme: 'file', pattern: { baseUri: Uri.file(root).toString(), pattern: glob } })),
  ]);
}
