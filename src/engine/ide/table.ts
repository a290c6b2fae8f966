import { AGENT_QUERIES } from './agent-queries';
import { SHADER_QUERIES } from './shaders';
import { drawing } from './drawings/drawing';
import { moveItem } from './drawings/move';
import { spritePicture } from './editor/sprite-pictures';
import { EDITOR_QUERIES } from './editor/table';
import { parseFragment } from './parse-fragment';
import { UPKEEP_QUERIES } from './upkeep/table';
import { isIntent, type RuleSearch } from './rulebook/search';

/** Every question that the engine answers. Each takes the project and plain JSON, and returns plain JSON. */
export const QUERIES = {
  parseFragment,
  drawing,
  moveItem,
  spritePicture,
  ...SHADER_QUERIES,
  ...EDITOR_QUERIES,
  ...AGENT_QUERIES,
  ...UPKEEP_QUERIES,
};

type Need = 'nothing' | 'rules' | 'index' | 'file' | 'all';

/**
 * The queries that need less than every file checked, and so need not wait for that after a keystroke.
 * `rules`: they are loaded. `index`: all definitions are known. `file`: besides, the file that is asked about is checked.
 */
const NEEDS: Partial<Record<QueryName, Need>> = {
  parseFragment: 'nothing',
  textOf: 'nothing',
  explainScope: 'rules',
  findRules: 'rules',
  overrideModes: 'rules',
  scopeBridges: 'rules',
  completion: 'index',
  definition: 'index',
  outline: 'index',
  hover: 'index',
  drawing: 'index',
  moveItem: 'index',
  spritePicture: 'index',
  inlayHints: 'index',
  semanticTokens: 'index',
  highlights: 'file',
  fileLinks: 'file',
  quickFixes: 'file',
};

export function needOf(name: QueryName, params: unknown): Need {
  return name === 'findRules' && isIntent(params as RuleSearch) ? 'all' : (NEEDS[name] ?? 'all');
}

export type QueryName = keyof typeof QUERIES;
export type QueryParams<Q extends QueryName> = Parameters<(typeof QUERIES)[Q]>[1];
export type QueryResult<Q extends QueryName> = ReturnType<(typeof QUERIES)[Q]>;
