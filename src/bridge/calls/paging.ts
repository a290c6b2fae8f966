import { z } from 'zod';
import type { Listing } from '../../lsp/contract';
import { LIMITS } from '../limits';
import { shown } from './paths';
import type { ToolContext } from './tool';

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
  /** `nextCursor` is null on the last page. */
  counts: { totalCount: number; returnedCount: number; truncated: boolean; nextCursor: number | null };
  items: T[];
  /** A sentence to end a summary with; empty on the last page. */
  more: string;
}

/** Takes a listing that is already cut by count, shortens its paths, and ends it where the answer would grow too long. */
export function paged<T>(
  context: ToolContext,
  { items: all, totalCount }: Listing<T>,
  { cursor = 0 }: { cursor?: number },
  characters: number = PAGE_CHARACTERS,
): Page<T> {
  const items: T[] = [];
  for (const item of shown(context, all)) {
    characters -= JSON.stringify(item).length + 1;
    if (characters < 0 && items.length > 0) break;
    items.push(item);
  }
  const counts = pageCounts({ items, totalCount }, cursor);
  const range = items.length > 0 ? ` Showing ${cursor + 1} to ${counts.nextCursor}` : ' Showing none';
  return { counts, items, more: counts.truncated ? `${range}; pass cursor ${counts.nextCursor} for more.` : '' };
}

export function pageCounts({ items, totalCount }: Listing<unknown>, cursor: number = 0): Page<unknown>['counts'] {
  const end = cursor + items.length;
  const truncated = end < totalCount;
  return { totalCount, returnedCount: items.length, truncated, nextCursor: truncated ? end : null };
}

export function mapItems<Whole extends Listing<unknown>, Shown>(
  listing: Whole,
  show: (item: Whole['items'][number]) => Shown,
): Omit<Whole, 'items'> & Listing<Shown> {
  return { ...listing, items: listing.items.map(show) };
}

/** As {@link paged}, for a whole list that the bridge holds. Only what the limit allows goes through `show`. */
export function pageOfList<T, Shown>(
  context: ToolContext,
  all: readonly T[],
  { limit, cursor = 0 }: { limit: number; cursor?: number },
  show: (item: T) => Shown,
  characters?: number,
): Page<Shown> {
  const items = all.slice(cursor, cursor + limit).map(show);
  return paged(context, { items, totalCount: all.length }, { cursor }, characters);
}
