import { planEdit } from '../edits/plan-edit';
import { parseFragment } from './parse-fragment';

/** Every question that the engine answers. Each takes the project and plain JSON, and returns plain JSON. */
export const QUERIES = {
  parseFragment,
  planEdit,
};

export type QueryName = keyof typeof QUERIES;
export type QueryParams<Q extends QueryName> = Parameters<(typeof QUERIES)[Q]>[1];
export type QueryResult<Q extends QueryName> = ReturnType<(typeof QUERIES)[Q]>;
