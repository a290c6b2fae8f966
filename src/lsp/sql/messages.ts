/** What the language server and its SQL worker say to each other. */
import type { MessagePort } from 'node:worker_threads';
import type { Detail, StoredTable, TableSource } from '../../engine/api';
import type { SqlOutcome } from '../contract';

export interface WorkerData {
  /** The server answers each {@link Question} here, and then sets `answered[0]` to 1. */
  answers: MessagePort;
  answered: Int32Array;
}

/** These belong to no file, so each query that reads one is given all of it. */
export type WholeTable = 'diagnostics' | 'types';

export type WantedRows = Parameters<TableSource['changes']>[0];
export type Changes = ReturnType<TableSource['changes']>;

export type Question =
  | { ask: 'changes'; wanted: WantedRows }
  | { ask: 'details'; detail: Detail; table: StoredTable; file: number }
  | { ask: WholeTable };

/** `running`: the tables are current, and the query's time begins. */
export type WorkerMessage = Question | { running: true } | { outcome: SqlOutcome };
