/** The flow through a file or a definition, with the cost of what it calls added in. */
import { uniqueBy } from '../../base/collections';
import { reachableFrom } from '../../model/calls';
import { type Definition, enclosingDefinition } from '../../model/definitions';
import { referencesTo } from '../../model/references';
import { kindOf, symbolKey } from '../../model/symbol';
import { isCalled } from '../../model/uses';
import type { Instance } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import { isMiss, type Miss, lineOf } from '../answer';
import { Analysis, relativeWeights, type Cost, type Issue, type Relation, relationOf } from './analysis';
import { entryPoints, entryDefinition } from './definition-graph';

export interface Flow {
  definitions: string[];
  /** The dearest first. */
  costs: Cost[];
  propagatedCosts: {
    sourceId: string;
    targetId: string;
    callPath: string[];
    effectiveFrequency: string;
    relativeScore: number;
    localCostCount: number;
  }[];
  relations: Relation[];
  /** What calls the definition, when one was named. */
  callers: Relation[];
  issues: Issue[];
  totals: Record<'definitions' | 'costs' | 'propagatedCosts' | 'relations' | 'callers' | 'issues', number>;
  truncated: boolean;
  weights: Record<string, number>;
}

export interface FlowRequest {
  file?: string;
  definitionId?: string;
  entityType?: string;
  limit: number;
}

const MOST_DEFINITIONS = 300;
const MOST_CALLEES = 150;
const MOST_CALL_DEPTH = 4;

export function flow(project: Project, request: FlowRequest): Flow | Miss {
  const { file, definitionId, entityType, limit } = request;
  const members = entryPoints(project, { file, name: definitionId, typeName: entityType, exact: true });
  if (isMiss(members)) return members;
  const distinct = uniqueBy(members, (member) => (file ? `${member.start} ${member.name}` : member.set));
  const analyses = new Map<Instance, Analysis>();
  const analysisOf = (definition: Definition): Analysis => {
    const analysis = analyses.get(definition.instance) ?? new Analysis(project, definition);
    analyses.set(definition.instance, analysis);
    return analysis;
  };
  const definitions = distinct.slice(0, MOST_DEFINITIONS).flatMap((each) => entryDefinition(project, each, file) ?? []);
  const roots = uniqueBy(definitions, (each) => symbolKey(project, each)).map(analysisOf);
  let isCut = distinct.length > MOST_DEFINITIONS;
  const calleeAnalysis = (definition: Definition): Analysis | undefined => {
    const isFull = analyses.size >= roots.length + MOST_CALLEES && !analyses.has(definition.instance);
    isCut ||= isFull;
    return isFull ? undefined : analysisOf(definition);
  };
  const callers = definitionId ? roots.flatMap(({ definition }) => referencesTo(project, definition)) : [];
  const lists = {
    costs: roots.flatMap(({ costs }) => costs).sort((a, b) => b.amplification - a.amplification),
    propagatedCosts: roots
      .flatMap((root) => propagate(project, root, calleeAnalysis))
      .sort((a, b) => b.relativeScore - a.relativeScore),
    relations: roots.flatMap((root) => root.relations()),
    issues: roots.flatMap((root) => root.issues()),
  };
  const totals = {
    definitions: distinct.length,
    costs: lists.costs.length,
    propagatedCosts: lists.propagatedCosts.length,
    relations: lists.relations.length,
    callers: callers.length,
    issues: lists.issues.length,
  };
  return {
    definitions: roots.slice(0, limit).map(({ definition }) => definition.id),
    issues: lists.issues.slice(0, limit),
    costs: lists.costs.slice(0, limit),
    propagatedCosts: lists.propagatedCosts.slice(0, limit),
    relations: lists.relations.slice(0, limit),
    callers: callers.slice(0, limit).map((reference) => {
      const source = enclosingDefinition(project, reference.file, reference.start);
      const targetType = kindOf(project, reference.set);
      return {
        relationType: isCalled(project, reference.set) ? relationOf('call', targetType) : 'references',
        sourceId: source?.id ?? reference.file.path,
        sourceType: source?.type ?? 'file',
        targetId: project.names.text(reference.name),
        targetType,
        ...lineOf(project, reference),
      };
    }),
    totals,
    weights: relativeWeights(project),
    truncated: isCut || Object.values(totals).some((total) => total > limit),
  };
}

/** A call inside a loop runs once for each turn, so the loop's weight is added to all that it leads to. */
function propagate(
  project: Project,
  root: Analysis,
  analysisOf: (definition: Definition) => Analysis | undefined,
): Flow['propagatedCosts'] {
  const reached = reachableFrom(project, root.definition, ({ definition, path }) =>
    path.length < MOST_CALL_DEPTH ? (analysisOf(definition)?.calls ?? []) : [],
  );
  return [...reached].slice(1).flatMap(({ definition, path }) => {
    const costs = analysisOf(definition)?.costs ?? [];
    if (costs.length === 0) return [];
    const carried = path.reduce((sum, call) => sum + (analysisOf(call.container)?.weightAround(call) ?? 0), 0);
    return {
      sourceId: root.definition.id,
      targetId: definition.id,
      callPath: [...path.map(({ container }) => container.id), definition.id],
      effectiveFrequency: root.frequency,
      relativeScore: costs.reduce((sum, { amplification }) => sum + amplification, carried),
      localCostCount: costs.length,
    };
  });
}
