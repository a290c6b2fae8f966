import { z } from 'zod';
import { LIMITS } from '../limits';

/** Leaves room for a summary and the envelope. */
const PAGE_CHARACTERS = LIMITS.answerCharacters - 5_000;

/** Spread into a tool's input. A limit above `max` is lowered, not refused. */
export function pageArguments(
  standard: number,
  max: number,
): { limit: z.ZodType<number, number | undefined>; cursor: z.ZodType<number, number | undefined> } {
  return {
    limit: z
      .number()
      .min(0)
      .default(standard)
      .describe(`Most results to return, up to ${max}`)
      .transform((limit) => Math.min(Math.floor(limit), max)),
    cursor: z.number().min(0).default(0).describe('`nextCursor` of the previous page').transform(Math.floor),
  };
}

export interface Page<T> {
  items: T[];
  totalCount: number;
  returnedCount: number;
  truncated: boolean;
  /** Null on the last page. */
  nextCursor: number | null;
}

/** One page of `all`, ended early where the answer would grow too long. Only items on the page go through `show`. */
export function page<T, Shown = T>(
  all: readonly T[],
  { limit, cursor = 0 }: { limit: number; cursor?: number },
  show: (item: T) => Shown = (item) => item as unknown as Shown,
  characters: number = PAGE_CHARACTERS,
): Page<Shown> {
  const items: Shown[] = [];
  for (const item of all.slice(cursor, cursor + limit)) {
    const shown = show(item);
    characters -= JSON.stringify(shown).length + 1;
    if (characters < 0 && items.length > 0) break;
    items.push(shown);
  }
  const end = cursor + items.length;
  const truncated = end < all.length;
  return { items, totalCount: all.length, returnedCount: items.length, truncated, nextCursor: truncated ? end : null };
}
