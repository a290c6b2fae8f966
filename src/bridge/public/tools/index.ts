import type { Tool } from '../../calls/tool';
import { ARCHETYPE_TOOLS } from './archetypes';
import { GRAPH_TOOLS } from './graph';
import { LOOKUP_TOOLS } from './lookup';
import { NAVIGATION_TOOLS } from './navigation';
import { PROJECT_TOOLS } from './project';
import { RULE_TOOLS } from './rules';
import { SCOPE_TOOLS } from './scopes';
import { queryTargetingWeight } from './targeting';

export const MODEL_TOOLS: readonly Tool[] = [
  ...NAVIGATION_TOOLS,
  ...RULE_TOOLS,
  ...SCOPE_TOOLS,
  ...LOOKUP_TOOLS,
  ...GRAPH_TOOLS,
  ...PROJECT_TOOLS,
  ...ARCHETYPE_TOOLS,
  queryTargetingWeight,
];
