import { z } from 'zod';
import { describeIssues } from '../../calls/arguments';
import { type ToolContext, ToolError } from '../../calls/tool';

/** One `cwtools.ai.*` command. The route turns a thrown `ToolError` or `StillLoading` into the client's failure shapes. */
export interface Command {
  /** Refused in read-only mode. */
  writes?: boolean;
  run(args: unknown[], context: ToolContext): Promise<unknown>;
}

type Parsed<Schemas extends z.ZodType[]> = { [Index in keyof Schemas]: z.output<Schemas[Index]> };

/** A command with checked positional arguments. The client sends null for a missing one; it arrives as undefined. */
export function command<const Schemas extends z.ZodType[]>(
  schemas: Schemas,
  run: (args: Parsed<Schemas>, context: ToolContext) => Promise<unknown>,
  options: { writes?: boolean } = {},
): Command {
  return {
    ...options,
    async run(args, context) {
      const parsed = z
        .tuple(schemas as unknown as [z.ZodType])
        .safeParse(schemas.map((_, index) => args[index] ?? undefined));
      if (!parsed.success) throw new ToolError('invalid_arguments', `Argument ${describeIssues(parsed.error)}`);
      return run(parsed.data as Parsed<Schemas>, context);
    },
  };
}
