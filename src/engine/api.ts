/** The engine's facade. Detection, settings and rule downloads, which need no model, are in `setup`. */
export type { Engine } from './engine';
export { openEngine } from './live-engine';
export type * from './edits/request';
export type * from './model';
export type { QueryName, QueryParams, QueryResult } from './queries/table';
