import { z } from 'zod';
import type { ExternalTool } from '../host';
import { modRoot } from '../calls/paths';
import { describeIssues } from '../calls/arguments';
import { type Tool, ToolError } from '../calls/tool';

const DEFINITION = z.object({
  name: z.string().regex(/^[a-z][a-z0-9_]{0,39}$/, 'Use at most 40 lower-case letters, digits and _'),
  description: z.string().min(1).max(2000),
  inputSchema: z.looseObject({ type: z.literal('object') }),
  run: z.custom((value) => typeof value === 'function', 'Expected a function'),
});

export function fromExternal(external: ExternalTool): Tool {
  const checked = DEFINITION.safeParse(external);
  if (!checked.success) throw new TypeError(`The tool cannot be registered. ${describeIssues(checked.error)}`);
  const { name, description, inputSchema } = checked.data;
  return {
    name,
    description,
    inputSchema,
    group: 'extension',
    access: external.readOnly === true ? 'read' : 'destructive',
    input: z.fromJSONSchema(inputSchema) as z.ZodObject,
    async run(input, context) {
      const { client, signal } = context;
      try {
        const result = await external.run(input, { root: modRoot(context), client, signal });
        return { data: JSON.parse(JSON.stringify(result) ?? 'null') };
      } catch (error) {
        throw new ToolError('tool_failed', error instanceof Error ? error.message : String(error));
      }
    },
  };
}
