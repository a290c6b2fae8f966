import { z } from 'zod';
import { existingFile, shown } from './paths';
import { type Tool, tool, type ToolContext } from './tool';

/** Handlers return absolute paths, and a `summary` first. */
export function readTool<Input extends z.ZodObject>(
  definition: Omit<Tool<Input>, 'access' | 'run'> & {
    run(input: z.output<Input>, context: ToolContext): Promise<object>;
  },
): Tool {
  return tool({
    ...definition,
    access: 'read',
    run: async (input, context) => ({ data: shown(context, await definition.run(input, context)) }),
  });
}

export const text = (about: string): z.ZodString => z.string().trim().max(1000).describe(about);
export const name = (about: string): z.ZodString => text(about).min(1);
export const flag = (standard: boolean, about: string): z.ZodDefault<z.ZodBoolean> =>
  z.boolean().default(standard).describe(about);
export const FILE = name('Relative to the mod, or absolute');
export const LINE = z.int().min(0).describe('0-based');
export const COLUMN = z.int().min(0).describe('0-based');

/** A value outside the range is brought into it, not refused. */
export function amount(
  standard: number,
  min: number,
  max: number,
  about: string,
): z.ZodType<number, number | undefined> {
  return z
    .number()
    .default(standard)
    .describe(`${about}, ${min} to ${max}`)
    .transform((value) => Math.max(min, Math.min(Math.floor(value), max)));
}

export async function optionalFile(context: ToolContext, given: string | undefined): Promise<string | undefined> {
  return given ? existingFile(context, given) : undefined;
}

export const nearestNote = (nearest?: string[]): string => (nearest?.length ? ` Nearest: ${nearest.join(', ')}.` : '');
export const matching = (filter?: string): string => (filter ? ` matching "${filter}"` : '');
