import { planQuickFix, planRelocation, planRename, requireUnused } from './tasks/edits-by-name';
import { compareWithVanilla } from './graph/comparison';
import { definitionGraph } from './graph/definition-graph';
import { explore } from './graph/explore';
import { entityInfo } from './graph/file-facts';
import { flow } from './graph/flow';
import { inlineGraph } from './graph/inline';
import { projectKnowledge } from './knowledge/evidence';
import { findExamples } from './knowledge/examples';
import { projectProfile } from './knowledge/profile';
import { blockText, outlinePage } from './lookup/blocks';
import { assetCandidates } from './lookup/candidates';
import { callables, constants, enumValues, staticModifiers, typeInstances } from './lookup/lists';
import { localisationAudit, texts } from './lookup/localisation';
import { findDefinitions, findUses } from './lookup/navigation';
import { archetype } from './tasks/archetype';
import { targetingScores } from './tasks/targeting';
import { textHomes, translationWork } from './tasks/translation';
import { verifyIdentifier } from './lookup/verification';
import { completionContext, completionsAt, scopeAt } from './lookup/position';
import { searchIndex } from './lookup/workspace-index';
import { learnedRules } from './rulebook/learned';
import { overrideModes, schema, semanticCatalog } from './rulebook/schema';
import { explainScope, scopeBridges } from './rulebook/scopes';
import { findRules, rankRules } from './rulebook/search';

/** What agents' tools and the graph view ask. A question with no answer gives a `Miss`. */
export const AGENT_QUERIES = {
  archetype,
  assetCandidates,
  blockText,
  callables,
  compareWithVanilla,
  completionContext,
  completionsAt,
  constants,
  definitionGraph,
  entityInfo,
  enumValues,
  explainScope,
  explore,
  findDefinitions,
  findExamples,
  findRules,
  findUses,
  flow,
  inlineGraph,
  learnedRules,
  localisationAudit,
  outlinePage,
  overrideModes,
  planQuickFix,
  planRelocation,
  planRename,
  projectKnowledge,
  projectProfile,
  rankRules,
  requireUnused,
  schema,
  scopeAt,
  scopeBridges,
  searchIndex,
  semanticCatalog,
  staticModifiers,
  targetingScores,
  textHomes,
  texts,
  translationWork,
  typeInstances,
  verifyIdentifier,
};
