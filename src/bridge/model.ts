/** Asking the engine's queries for agents. Tools and native commands share this, and differ in how they show paths. */
import { isAbsolute } from 'node:path';
import type { Miss, QueryName, QueryParams, QueryResult } from '../lsp/contract';
import { query } from './project';
import { type ToolContext, ToolError } from './tools/tool';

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

const PATH_KEY = /^file$|File$|Path$|^rulesRoots$/;

/** A copy in which every absolute path has gone through `show`. */
export function withPaths<T>(value: T, show: (file: string) => string): T {
  const shown = new Map<string, string>();
  const copy = (part: unknown, key: string): unknown => {
    if (Array.isArray(part)) return part.map((item) => copy(item, key));
    if (typeof part === 'object' && part !== null) {
      return Object.fromEntries(Object.entries(part).map(([name, item]) => [name, copy(item, name)]));
    }
    if (typeof part !== 'string' || !PATH_KEY.test(key) || !isAbsolute(part)) return part;
    if (!shown.has(part)) shown.set(part, show(part));
    return shown.get(part);
  };
  return copy(value, '') as T;
}

export function requireOneOf(given: Record<string, unknown>): void {
  if (Object.values(given).some((value) => value !== undefined && value !== '')) return;
  throw new ToolError('invalid_arguments', `Give one of: ${Object.keys(given).join(', ')}.`);
}

/** The fields that the public clients expect beside an analysis. A query waits for the model, so it is never stale. */
export function analysisState({ status }: ToolContext, version: number, truncated: boolean): object {
  const staleReasons = status?.summary?.unchecked ? ['The base game or a dependency is not loaded.'] : [];
  return {
    version,
    lineNumberBase: 1,
    coverage: { truncated, staleReasons },
    freshness: { status: 'fresh', source: 'live_model', staleReasons: [] },
  };
}
