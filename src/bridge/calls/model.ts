/** Asking the engine's queries for agents. Tools and native commands share this, and differ in how they show paths. */
import type { Miss, QueryName, QueryParams, QueryResult } from '../../lsp/contract';
import { query } from './project';
import { type ToolContext, ToolError } from './tool';

export type Answer<Q extends QueryName> = Exclude<Awaited<QueryResult<Q>>, Miss>;

/** A miss is a failure, never an empty success. */
export async function ask<Q extends QueryName>(
  context: ToolContext,
  name: Q,
  params: QueryParams<Q>,
): Promise<Answer<Q>> {
  const answer = await query(context, name, params);
  const { miss } = (answer ?? {}) as Partial<Miss>;
  if (!miss) return answer as Answer<Q>;
  throw new ToolError(miss.code, miss.message, 'error', { status: 'not_found', suggestions: miss.suggestions });
}

export function requireOneOf(given: Record<string, unknown>): void {
  if (Object.values(given).some((value) => value !== undefined && value !== '')) return;
  throw new ToolError('invalid_arguments', `Give one of: ${Object.keys(given).join(', ')}.`);
}
