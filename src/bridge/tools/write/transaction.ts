import { z } from 'zod';
import { displayPath } from '../../calls/paths';
import { type Change, requireUnchanged } from '../../writes/change';
import { judge, type Judgement, report, requirePassed } from '../../writes/judge';
import { beginTransaction, openTransaction, ownTransaction, type Transaction } from '../../writes/transactions';
import { bufferWarnings, exclusively, outcome, write } from '../../writes/write';
import { type ToolAnswer, type ToolContext, ToolError } from '../../calls/tool';
import { acceptDiagnostics, writeTool } from '../../writes/write-tool';

const input = z.strictObject({
  action: z.enum(['begin', 'validate', 'commit', 'discard', 'status']),
  transactionId: z.string().optional().describe('From begin. Needed for every other action'),
  validationPassed: z.boolean().optional().describe('false vetoes and discards; true proves nothing'),
  acceptDiagnostics,
});

export const candidateTransaction = writeTool({
  name: 'candidate_transaction',
  access: 'destructive',
  description:
    'Several edits as one write, all or none: begin, stage edits with typed_pdx_write, edit_script or ' +
    'write_localisation, validate, commit. They are judged together, and one undo takes them all back.',
  input,
  async run(given, context) {
    const { action, transactionId } = given;
    const about = (transaction: Transaction): Record<string, unknown> => ({
      action,
      transactionId: transaction.id,
      state: transaction.state,
      files: transaction.files.map((file) => displayPath(context, file)),
      bytes: transaction.bytes,
    });
    const plain = (transaction: Transaction): ToolAnswer => ({ data: { success: true, ...about(transaction) } });
    if (action === 'begin') return plain(beginTransaction(context));
    if (action === 'status') {
      if (transactionId !== undefined) return plain(ownTransaction(context, transactionId));
      return { data: { success: true, action, state: 'none', message: 'Pass transactionId to ask about yours.' } };
    }

    return exclusively(context, async () => {
      const transaction = openTransaction(context, transactionId);
      if (action === 'discard' || given.validationPassed === false) {
        transaction.end('discarded');
        if (action === 'discard') return plain(transaction);
        const message = 'validationPassed is false, so the transaction was discarded.';
        throw new ToolError('validation_failed', message, 'error', { ...about(transaction), validationOk: false });
      }
      const accept = [...transaction.accept, ...(given.acceptDiagnostics ?? [])];
      try {
        const step = action === 'validate' ? validate : commit;
        const { data, warnings } = await step(context, transaction, accept);
        return { data: { success: true, ...about(transaction), ...(data as object) }, warnings };
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        // What was staged rests on text that is gone. After any other failure the caller can mend it and try again.
        if (error.code === 'conflict') transaction.end('discarded');
        throw new ToolError(error.code, error.message, error.status, {
          ...about(transaction),
          ...(error.data as object),
        });
      }
    });
  },
});

async function stagedChanges({ host }: ToolContext, transaction: Transaction): Promise<Change[]> {
  const changes = [...transaction.changes.values()];
  for (const change of changes) await requireUnchanged(host, change);
  return changes;
}

async function validate(context: ToolContext, transaction: Transaction, accept: string[]): Promise<ToolAnswer> {
  const changes = await stagedChanges(context, transaction);
  const judgement = await judge(context, changes, accept);
  transaction.state = 'validated';
  transaction.accept = accept;
  const overlayValidation = {
    files: changes.map(({ file }) => {
      const path = displayPath(context, file);
      return { path, ok: !judgement.blocking.some((finding) => finding.file === path) };
    }),
  };
  requirePassed(judgement, { overlayValidation });
  return { data: { ...report(judgement), overlayValidation } };
}

/** It is judged again: the rest of the mod may have changed since it was validated. */
async function commit(context: ToolContext, transaction: Transaction, accept: string[]): Promise<ToolAnswer> {
  if (transaction.state !== 'validated') {
    throw new ToolError('transaction_not_validated', 'Call validate first, and again after staging more.');
  }
  const [first, ...more] = transaction.summaries;
  const summary = more.length > 0 ? `${first}, and ${more.length} more` : first;
  const changes = await stagedChanges(context, transaction);
  const written = await write(context, { tool: 'candidate_transaction', summary, changes, accept });
  transaction.end('committed');
  const files = changes.map(({ file }) => displayPath(context, file));
  const rollback = { attempted: false, succeeded: false, paths: [], errors: [] };
  return {
    data: {
      ...outcome(context, written),
      commit: { committed: true, state: transaction.state, files, rollback },
      diagnosticDeltas: Object.fromEntries(files.map((path) => [path, delta(written.judgement, path)])),
    },
    warnings: bufferWarnings(context, written.changes),
  };
}

function delta({ added, removed }: Judgement, path: string): object {
  const own = (findings: Judgement['added']): object[] => findings.filter(({ file }) => file === path).slice(0, 10);
  return { comparable: true, added: own(added), removed: own(removed) };
}
