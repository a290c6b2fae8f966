/** The engine's facade. Detection, settings and rule downloads, which need no model, are in `setup`. */
export type { Engine } from './engine';
export { openEngine } from './live-engine';
export { tuneRuntime } from './runtime';
export type * from './edits/request';
export type * from './model';
export type { QueryName, QueryParams, QueryResult } from './queries/table';
export type { Completion } from './queries/editor/completion/offers';
export { outlineOfText, type OutlineEntry } from './queries/editor/outline';
export type { PlainText } from './queries/editor/plain-text';
export type { Graph, GraphEdge, GraphNode, GraphRequest } from './queries/graph/definition-graph';
export type { Listing, Miss } from './queries/lookup/answer';
export { formatText } from './edits/format';
export type { Refusal } from './edits/rename';
export type { Call, Callable } from './queries/editor/call-hierarchy';
export { coloursOfText, writeColour } from './queries/editor/colours';
export { foldsOfText } from './queries/editor/folding';
export { MEANINGS } from './queries/editor/semantic-tokens';
export { documentation as documentationAsMarkdown } from './queries/editor/markdown';
