import { z } from 'zod';
import { StillLoading } from '../calls/project';
import { tool, type Tool, ToolError } from '../calls/tool';

export const pathArgument = (about: string): z.ZodString => z.string().trim().min(1).max(1000).describe(about);

export const acceptDiagnostics = z
  .array(z.string().trim().max(20))
  .max(50)
  .optional()
  .describe('Codes of errors that this write may add, where the rules trail the game. Audited; never CW001');

/** For a read, `loading` is an answer. For a write it has to be a failure, or the caller would think it done. */
export function writeTool<Input extends z.ZodObject>(definition: Omit<Tool<Input>, 'group'>): Tool {
  return tool({
    ...definition,
    group: 'write',
    run: (input, context) =>
      definition.run(input, context).catch((error: unknown) => {
        if (!(error instanceof StillLoading)) throw error;
        const message =
          'Nothing was written: the project is still loading. get_lsp_status with timeoutMs waits for it.';
        throw new ToolError('project_loading', message, 'unavailable');
      }),
  });
}
