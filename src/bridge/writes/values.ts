/** Plain values for script. None that passes here can break out of its place. */
import { z } from 'zod';

export const word = z
  .string()
  .max(256)
  .regex(
    /^[\w@$][\w.:@$|-]*$/,
    'Expected one word of letters, digits and _ . : @ $ | -; other text is of kind "string"',
  )
  .meta({ id: 'word' });

export const plainText = (longest: number): z.ZodString =>
  z
    .string()
    .max(longest)
    .refine((text) => !/[^\P{Cc}\t\r\n]/u.test(text), 'Control characters are not allowed');

export const SCALAR_VALUES = [
  z.strictObject({ kind: z.literal('identifier'), value: word }),
  z.strictObject({ kind: z.literal('string'), value: plainText(4096) }),
  z.strictObject({ kind: z.literal('number'), value: z.number().min(-1e15).max(1e15) }),
  z.strictObject({ kind: z.literal('boolean'), value: z.boolean() }),
] as const;
