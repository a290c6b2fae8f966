import type { LogOutputChannel } from 'vscode';
import type { Backend } from '../../bridge/backend';
import { RestartPolicy } from '../../bridge/restart-policy';
import type { ProjectStatus } from '../../lsp/contract';
import type { Connection } from './connection';
import { type Launch, isExternal } from './launch';

export type ServerState = { kind: 'off' | 'starting' | 'running' } | { kind: 'restarting' | 'crashed'; cause: string };

/** Keeps one language server running for the window. */
export class Server implements Backend {
  state: ServerState = { kind: 'off' };
  /** As last announced; empty while the server is down. */
  statuses: ProjectStatus[] = [];
  private launch?: Launch;
  private connection?: Connection;
  private policy = new RestartPolicy();
  private retry?: NodeJS.Timeout;
  /** Rises with each start and stop, so that word from an earlier process is ignored. */
  private generation = 0;
  private closing = Promise.resolve();

  constructor(
    private readonly log: LogOutputChannel,
    private readonly changed: () => void,
  ) {}

  get active(): boolean {
    return this.state.kind === 'running';
  }

  get external(): boolean {
    return !!this.launch && isExternal(this.launch);
  }

  async send(method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    if (this.active && this.connection) return this.connection.send(method, params, signal);
    const { state } = this;
    if (state.kind !== 'crashed') throw new Error('it is starting');
    throw Object.assign(new Error(`it keeps stopping: ${state.cause}`), { retryable: false });
  }

  /** Runs the server so, or not at all. */
  keep(launch: Launch | undefined): void {
    if (JSON.stringify(launch) === JSON.stringify(this.launch)) return;
    this.launch = launch;
    void this.restart();
  }

  /** Also ends a crash loop. */
  restart(): Promise<void> {
    this.policy = new RestartPolicy();
    return this.start();
  }

  stop(): Promise<void> {
    this.launch = undefined;
    return this.start();
  }

  private async start(): Promise<void> {
    const { launch } = this;
    const generation = this.close({ kind: launch ? 'starting' : 'off' });
    const isCurrent = (): boolean => generation === this.generation;
    await this.closing;
    if (!launch) return;
    try {
      const { Connection } = await import('./connection');
      if (!isCurrent()) return;
      this.connection = new Connection(launch, this.log, {
        exited: (cause) => isCurrent() && this.crashed(cause),
        statusChanged: (statuses) => {
          if (!isCurrent()) return;
          this.statuses = statuses;
          this.changed();
        },
      });
      await this.connection.start();
      if (!isCurrent()) return;
      this.state = { kind: 'running' };
      this.changed();
    } catch (error) {
      if (isCurrent()) this.crashed((error as Error).message);
    }
  }

  private crashed(cause: string): void {
    this.log.error(`The language server stopped: ${cause}`);
    const delay = this.policy.delayAfterCrash();
    this.close({ kind: delay === undefined ? 'crashed' : 'restarting', cause });
    if (delay !== undefined) this.retry = setTimeout(() => void this.start(), delay);
  }

  private close(next: ServerState): number {
    clearTimeout(this.retry);
    if (this.connection) this.closing = this.connection.close();
    this.connection = undefined;
    this.statuses = [];
    this.state = next;
    this.changed();
    return ++this.generation;
  }
}
