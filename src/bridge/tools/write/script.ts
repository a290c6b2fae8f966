import { z } from 'zod';
import type { Edit } from '../../../lsp/contract';
import { SCRIPT_EXTENSIONS } from '../../writes/confine';
import type { Draft } from '../../writes/draft';
import { WRITE_LIMITS } from '../../writes/limits';
import { textLength, textOf } from '../../writes/text';
import { ToolError } from '../../calls/tool';
import { operation } from './operations';
import { editArguments, runEdits, scriptPath } from './text-edit';
import { pathArgument, writeTool } from '../../writes/write-tool';

export const typedPdxWrite = writeTool({
  name: 'typed_pdx_write',
  access: 'write',
  description:
    'Builds one structured edit of an existing .txt script (set, add or delete a field, clone a definition, add an ' +
    'option, call or condition) and previews or stages it. candidate_transaction writes what is staged.',
  input: z.strictObject({
    filePath: pathArgument('An existing .txt file of the mod'),
    operation,
    ...editArguments,
    mode: z.enum(['preview', 'stage']).default('preview').describe('stage needs transactionId'),
  }),
  async run(input, context) {
    const file = await scriptPath(context, input.filePath, ['.txt']);
    const edit: Edit = { kind: 'typed', operation: input.operation };
    const { data, message, drafts, candidates } = await runEdits(context, 'typed_pdx_write', [{ file, edit }], input);
    const built = { ...candidates[0], ...placeAndContent(drafts[0]), operation: input.operation.operation };
    return { data: { ...data, message, candidate: built } };
  },
});

/** A longer file would crowd out the rest of the answer; its diff says the same. */
const LONGEST_CONTENT = 8000;

function placeAndContent({ change, base, plan }: Draft): Record<string, unknown> {
  const [{ start, end }] = plan.splices;
  const offset = (bytes: number): number => textLength(change, base!.subarray(0, bytes));
  // A unit of a text's length takes three bytes at most, so these are enough to tell.
  const text = textOf(change, change.after!.subarray(0, 4 * LONGEST_CONTENT));
  const content = text.length > LONGEST_CONTENT ? { contentOmitted: true } : { content: text };
  return { targetRange: { start: offset(start), end: offset(end) }, ...content };
}

const scriptText = z
  .string()
  .max(WRITE_LIMITS.textBytes / 4)
  .refine((text) => !text.includes('\0'), 'Script holds no NUL');

export const editScript = writeTool({
  name: 'edit_script',
  access: 'destructive',
  description:
    'Creates a script file (content), or replaces one unique string in one (oldString, newString). Refused if it ' +
    "would add an error anywhere in the mod. Keeps the file's encoding, line ends and indentation.",
  input: z.strictObject({
    filePath: pathArgument(`A ${SCRIPT_EXTENSIONS.join(' ')} file of the mod`),
    content: scriptText.optional().describe('The text of a new file. An existing file is never overwritten'),
    oldString: scriptText.min(1).optional().describe('Text that occurs exactly once; line ends need not match'),
    newString: scriptText.optional().describe('What takes its place; may be empty'),
    ...editArguments,
  }),
  async run(input, context) {
    const edit = textEdit(input);
    const file = await scriptPath(context, input.filePath, SCRIPT_EXTENSIONS);
    const { data, message, candidates, warnings } = await runEdits(context, 'edit_script', [{ file, edit }], input);
    const { contentHash } = candidates[0];
    return {
      data: { ...data, message, ...(context.isBrief && data.writeId ? { contentHash } : candidates[0]) },
      warnings,
    };
  },
});

function textEdit({
  content,
  oldString,
  newString,
}: {
  content?: string;
  oldString?: string;
  newString?: string;
}): Edit {
  if (content === undefined && oldString !== undefined && newString !== undefined) {
    return { kind: 'replace', oldString, newString };
  }
  if (content !== undefined && oldString === undefined && newString === undefined) return { kind: 'create', content };
  throw new ToolError('invalid_arguments', 'Give either content, for a new file, or both oldString and newString.');
}
