import { z } from 'zod';
import { query } from '../../calls/project';
import { tool, type ToolContext } from '../../calls/tool';

export async function parseFragment(code: string, context: ToolContext): Promise<object> {
  const { statements, problems } = await query(context, 'parseFragment', { code });
  const errors = problems.map(({ range: { start }, message }) => ({
    line: start.line + 1,
    col: start.character + 1,
    message,
  }));
  return { valid: errors.length === 0, fragments: statements, lineNumberBase: 1, errors };
}

export const parsePdxFragment = tool({
  name: 'parse_pdx_fragment',
  group: 'syntax',
  access: 'read',
  description:
    'Whether a piece of script parses. It checks syntax only; check_edit also applies the rules. Lines and columns are 1-based.',
  input: z.object({ code: z.string().describe('Script text') }),
  run: async ({ code }, context) => ({ data: await parseFragment(code, context) }),
});
