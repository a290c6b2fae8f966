/** Staged edits, in memory. Each agent has its own; whichever commits second to the same file gets a conflict. */
import { randomUUID } from 'node:crypto';
import { type ToolContext, ToolError } from '../calls/tool';
import type { Change } from './change';
import { WRITE_LIMITS } from './limits';
import { storeOf } from './store';

const ENDED_KEPT = 64;

export class Transaction {
  readonly id: string = randomUUID();
  state: 'active' | 'validated' | 'committed' | 'discarded' = 'active';
  /** By file. Emptied at the end. */
  changes = new Map<string, Change>();
  files: string[] = [];
  bytes = 0;
  summaries: string[] = [];
  accept: string[] = [];
  usedAt: number = Date.now();

  constructor(readonly client: string) {}

  get isOpen(): boolean {
    return this.state === 'active' || this.state === 'validated';
  }

  stage(changes: readonly Change[], summary: string, accept: string[] = []): void {
    const all = new Map([...this.changes, ...changes.map((change) => [change.file, change] as const)]);
    const bytes = [...all.values()].reduce((sum, { after }) => sum + (after?.length ?? 0), 0);
    const { transactionFiles, transactionBytes } = WRITE_LIMITS;
    if (all.size > transactionFiles || bytes > transactionBytes) {
      const limit = `${transactionFiles} files and ${transactionBytes >> 20} MB`;
      throw new ToolError('stage_failed', `A transaction holds at most ${limit}. Commit this one and begin another.`);
    }
    this.changes = all;
    this.files = [...all.keys()];
    this.bytes = bytes;
    this.summaries.push(summary);
    this.accept.push(...accept);
    this.state = 'active';
  }

  end(state: 'committed' | 'discarded'): void {
    this.state = state;
    this.changes = new Map();
  }
}

const byMod = new Map<string, Map<string, Transaction>>();

function transactionsOf(context: ToolContext): Map<string, Transaction> {
  const store = storeOf(context);
  const all = byMod.get(store) ?? new Map<string, Transaction>();
  byMod.set(store, all);
  for (const transaction of all.values()) {
    if (transaction.isOpen && Date.now() - transaction.usedAt > WRITE_LIMITS.idleTransactionMs)
      transaction.end('discarded');
  }
  const ended = [...all.values()].filter(({ isOpen }) => !isOpen);
  for (const { id } of ended.slice(0, -ENDED_KEPT)) all.delete(id);
  return all;
}

export function beginTransaction(context: ToolContext): Transaction {
  const all = transactionsOf(context);
  const open = [...all.values()].filter(({ isOpen }) => isOpen);
  if (open.length >= WRITE_LIMITS.openTransactions) {
    const message = `${open.length} transactions are open already. Commit or discard yours; idle ones end after an hour.`;
    throw new ToolError('transaction_active', message);
  }
  const transaction = new Transaction(context.client);
  all.set(transaction.id, transaction);
  return transaction;
}

/** Two agents can go by one name, so it takes the id, which only the one that began has been told. */
export function ownTransaction(context: ToolContext, id: string | undefined): Transaction {
  const transaction = id === undefined ? undefined : transactionsOf(context).get(id);
  if (transaction?.client === context.client) {
    transaction.usedAt = Date.now();
    return transaction;
  }
  const problem = id === undefined ? 'transactionId is missing' : 'You have no transaction with this id';
  const remedy = 'Pass the id that candidate_transaction gave you at begin. A restart drops open transactions.';
  throw new ToolError('transaction_mismatch', `${problem}. ${remedy}`);
}

export function openTransaction(context: ToolContext, id: string | undefined): Transaction {
  const transaction = ownTransaction(context, id);
  if (transaction.isOpen) return transaction;
  throw new ToolError('transaction_inactive', `This transaction was ${transaction.state}. Begin another.`);
}
