import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import type { CancellationToken } from 'vscode-languageserver';
import type { Engine, TableSource } from '../../engine/api';
import type { SqlOutcome, SqlQuery } from '../contract';
import type { Question, WorkerData, WorkerMessage } from './messages';

/** After this long without a query, the worker's memory is given back. */
const IDLE_MS = 5 * 60_000;
const CANCELLED: SqlOutcome = { failed: 'cancelled', message: 'The query was cancelled.' };

interface Thread {
  worker: Worker;
  source: TableSource;
  answers: MessagePort;
  answered: Int32Array;
}

/** One engine's tables, in a worker that starts with the first query. Queries take turns. */
export class SqlDatabase {
  private thread?: Thread;
  private queue: Promise<unknown> = Promise.resolve();
  private idle?: NodeJS.Timeout;

  constructor(
    private readonly engine: Engine,
    /** Resolves when the engine has no work pending. */
    private readonly settled: () => Promise<void>,
  ) {}

  query(query: SqlQuery, token: CancellationToken): Promise<SqlOutcome> {
    const outcome = this.queue.then(() => (token.isCancellationRequested ? CANCELLED : this.run(query, token)));
    this.queue = outcome.catch(() => {});
    return outcome;
  }

  close(): void {
    clearTimeout(this.idle);
    void this.thread?.worker.terminate();
    this.thread = undefined;
  }

  private start(): Thread {
    const { port1, port2 } = new MessageChannel();
    const workerData: WorkerData = { answers: port2, answered: new Int32Array(new SharedArrayBuffer(4)) };
    const worker = new Worker(join(__dirname, 'sql-worker.cjs'), { workerData, transferList: [port2] });
    worker.unref();
    return { worker, source: this.engine.openTables(), answers: port1, answered: workerData.answered };
  }

  /** Filling the tables always ends, and serves the next query too. So only the query itself is timed or cancelled. */
  private async run(query: SqlQuery, token: CancellationToken): Promise<SqlOutcome> {
    clearTimeout(this.idle);
    const thread = (this.thread ??= this.start());
    const { worker } = thread;
    let timer: NodeJS.Timeout | undefined;
    let cancellation: { dispose(): void } | undefined;
    try {
      return await new Promise<SqlOutcome>((resolve) => {
        const end = (outcome: SqlOutcome): void => {
          if (this.thread === thread) this.close();
          resolve(outcome);
        };
        const fail = (error: unknown): void => end({ failed: 'sql_error', message: `SQLite stopped: ${error}` });
        const message = `The query was ended after ${query.seconds} s. Narrow it by type, layer or file.`;
        cancellation = token.onCancellationRequested(() => timer && end(CANCELLED));
        worker.on('error', fail).on('exit', () => fail('the project was closed. Ask again.'));
        worker.on('message', (said: WorkerMessage) => {
          if ('outcome' in said) resolve(said.outcome);
          else if ('ask' in said) this.answer(thread, said).catch(fail);
          else timer ??= setTimeout(() => end({ failed: 'timeout', message }), query.seconds * 1000);
        });
        worker.postMessage(query);
      });
    } finally {
      clearTimeout(timer);
      cancellation?.dispose();
      for (const event of ['message', 'error', 'exit']) worker.removeAllListeners(event);
      worker.on('error', () => this.thread === thread && this.close());
      this.idle = setTimeout(() => this.close(), IDLE_MS).unref();
    }
  }

  private async answer({ source, answers, answered }: Thread, question: Question): Promise<void> {
    // The editor's messages come first.
    await nextTurn();
    await this.settled();
    if (question.ask === 'changes') answers.postMessage(source.changes(question.wanted));
    else if (question.ask !== 'details') answers.postMessage(source[question.ask]());
    else answers.postMessage(source.details(question.detail, question.table, question.file));
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  }
}
