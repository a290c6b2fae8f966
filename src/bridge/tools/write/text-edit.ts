/** What the three text tools share: an edit is previewed, staged in a transaction, or applied. */
import { extname } from 'node:path';
import { z } from 'zod';
import type { Edit } from '../../../lsp/contract';
import { displayPath } from '../../calls/paths';
import { writablePath } from '../../writes/confine';
import { draft, type Draft } from '../../writes/draft';
import { judge, report } from '../../writes/judge';
import { meanwhile } from '../../writes/send';
import { diffOf, textHash } from '../../writes/text';
import { openTransaction } from '../../writes/transactions';
import { bufferWarnings, exclusively, outcome, write } from '../../writes/write';
import { type ToolAnswer, type ToolContext, ToolError } from '../../calls/tool';
import { acceptDiagnostics } from '../../writes/write-tool';

export const editArguments = {
  mode: z
    .enum(['apply', 'preview', 'stage'])
    .optional()
    .describe('preview gives the diff and diagnostics without writing. Default: apply, or stage with transactionId'),
  transactionId: z.string().optional().describe('From candidate_transaction. Edits of one file add up'),
  expectedHash: z
    .string()
    .regex(/^[0-9a-fA-F]{64}$/, 'Expected 64 hex digits')
    .optional()
    .describe("SHA-256 of the text that you read (UTF-8, no BOM), or of the file's bytes. A mismatch is a conflict"),
  acceptDiagnostics,
};

type EditOptions = z.output<z.ZodObject<typeof editArguments>>;

export interface EditResult extends ToolAnswer {
  data: Record<string, unknown>;
  drafts: Draft[];
  /** What the answer says about each draft. */
  candidates: Record<string, unknown>[];
  /** Says what has happened, and what has not. */
  message: string;
}

const MOST_FILES = 20;

const MESSAGES = {
  preview: 'Previewed; nothing was written.',
  stage: 'Staged; nothing is written until candidate_transaction validates and commits.',
  apply: 'Written.',
};

export async function scriptPath(context: ToolContext, given: string, extensions: string[]): Promise<string> {
  const file = await writablePath(context, given);
  if (extensions.includes(extname(file).toLowerCase())) return file;
  const message = `${given} is not a script file (${extensions.join(' ')}). Localisation takes write_localisation.`;
  throw new ToolError('invalid_arguments', message);
}

/** `expectedHash` is that of the first file. */
export function runEdits(
  context: ToolContext,
  tool: string,
  edits: { file: string; edit: Edit }[],
  { transactionId, mode = transactionId ? 'stage' : 'apply', expectedHash, acceptDiagnostics: accept }: EditOptions,
): Promise<EditResult> {
  return exclusively(context, async () => {
    if (mode === 'apply' && transactionId) {
      throw new ToolError('invalid_arguments', 'mode "apply" writes at once. With transactionId, use "stage".');
    }
    const transaction = mode === 'stage' || transactionId ? openTransaction(context, transactionId) : undefined;
    const drafts: Draft[] = [];
    for (const { file, edit } of edits) {
      const hash = drafts.length === 0 ? expectedHash : undefined;
      const stagedElsewhere = [...(transaction?.changes.values() ?? [])].flatMap((other) =>
        other.file === file ? [] : (other.textsAdded ?? []),
      );
      const whole = edit.kind === 'localise' ? { ...edit, stagedElsewhere } : edit;
      drafts.push(await draft(context, file, whole, { staged: transaction?.changes.get(file), expectedHash: hash }));
    }
    // A missing file that gains nothing is not created.
    const changes = drafts.map(({ change }) => change).filter(({ after }) => after);
    const { summary } = drafts[0].plan;
    const answer = { drafts, message: MESSAGES[mode] };
    const describe = (): EditResult['candidates'] => drafts.map((one) => candidate(context, one));
    const data = { success: true, mode, transactionId };

    if (mode === 'preview') {
      const others = [...(transaction?.changes.values() ?? [])].filter(
        ({ file }) => !edits.some((own) => own.file === file),
      );
      const accepted = [...(transaction?.accept ?? []), ...(accept ?? [])];
      const [judgement, candidates] = await meanwhile(judge(context, [...others, ...changes], accepted), describe);
      return { ...answer, candidates, data: { ...data, ...report(judgement) } };
    }
    if (transaction) {
      transaction.stage(changes, summary, accept);
      return { ...answer, candidates: describe(), data };
    }
    const [written, candidates] = await meanwhile(write(context, { tool, summary, changes, accept }), describe);
    return {
      drafts,
      candidates,
      message: written.writeId ? MESSAGES.apply : 'It was like this already; nothing was written.',
      data: { ...data, ...outcome(context, written) },
      warnings: bufferWarnings(context, written.changes),
    };
  });
}

/** An answer that does not repeat what the caller sent: the diffs come only with a preview. */
export function briefly({ data: { success, mode, ...data }, candidates, message }: EditResult): object {
  const filled = Object.entries(data).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  const diffs = mode === 'preview' ? candidates.map(({ diff }) => (diff as { unified: string }).unified) : undefined;
  const files = (data.writtenFiles ?? []) as string[];
  const many = files.length > MOST_FILES && { writtenFiles: files.slice(0, MOST_FILES), fileCount: files.length };
  return { success, message, ...Object.fromEntries(filled), ...many, diffs };
}

function candidate(context: ToolContext, { change, base, plan }: Draft): Record<string, unknown> {
  const filePath = displayPath(context, change.file);
  return {
    filePath,
    summary: plan.summary,
    beforeHash: base && textHash(change, base),
    contentHash: change.after && textHash(change, change.after),
    diff: diffOf(filePath, change, base ?? Buffer.alloc(0), plan.splices),
  };
}
