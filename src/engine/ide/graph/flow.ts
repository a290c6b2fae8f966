/** The flow through a file or a definition, with the cost of what it calls added in. */
import type { Project } from '../../resolve/project';
import { isMiss, lineAt, uniqueBy, type Miss } from '../lookup/answer';
import { enclosingDefinition } from '../../model/spot';
import { kindOf } from '../../model/symbol';
import { Analysis, CALLS, RELATIVE_WEIGHTS, type Cost, type Issue, type Relation } from './analysis';
import { entryPoints } from './definition-graph';
import { definitionAt, definitionOf, referencesTo, symbolKey, type Use } from './uses';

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
  weights: typeof RELATIVE_WEIGHTS;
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
  const definitions = distinct.slice(0, MOST_DEFINITIONS).flatMap((member) => {
    const set = project.rules.typeOfSet.get(member.set)?.set.id ?? member.set;
    return (file ? definitionAt(project, member) : definitionOf(project, { set, name: member.name })) ?? [];
  });
  const analyses = new Map<number, Analysis | undefined>(
    definitions.map((each) => [symbolKey(project, each.symbol), new Analysis(project, each)]),
  );
  const roots = [...analyses.values()] as Analysis[];
  let isCut = distinct.length > MOST_DEFINITIONS;
  const analysisOf = (use: Use): Analysis | undefined => {
    const key = symbolKey(project, use);
    if (analyses.has(key)) return analyses.get(key);
    if (analyses.size >= roots.length + MOST_CALLEES) return void (isCut = true);
    const definition = definitionOf(project, use);
    return analyses.set(key, definition && new Analysis(project, definition)).get(key);
  };
  const callers = definitionId
    ? referencesTo(
        project,
        definitions.map(({ symbol }) => symbol),
      )
    : [];
  const lists = {
    costs: roots.flatMap(({ costs }) => costs).sort((a, b) => b.amplification - a.amplification),
    propagatedCosts: roots
      .flatMap((root) => propagate(root, analysisOf))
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
    definitions: roots.slice(0, limit).map(({ id }) => id),
    issues: lists.issues.slice(0, limit),
    costs: lists.costs.slice(0, limit),
    propagatedCosts: lists.propagatedCosts.slice(0, limit),
    relations: lists.relations.slice(0, limit),
    callers: callers.slice(0, limit).map(({ set, name, file: caller, start }) => {
      const source = enclosingDefinition(project, caller, start);
      const targetType = kindOf(project, set);
      return {
        relationType: CALLS[targetType] ?? 'references',
        sourceId: source ? project.names.text(source.symbol.name) : caller.path,
        sourceType: source?.instance.type.name ?? 'file',
        targetId: project.names.text(name),
        targetType,
        file: caller.absolute,
        line: lineAt(project, caller, start),
      };
    }),
    totals,
    weights: RELATIVE_WEIGHTS,
    truncated: isCut || Object.values(totals).some((total) => total > limit),
  };
}

/** A call inside a loop runs once for each turn, so the loop's weight is added to all that it leads to. */
function propagate(root: Analysis, analysisOf: (use: Use) => Analysis | undefined): Flow['propagatedCosts'] {
  const found: Flow['propagatedCosts'] = [];
  const seen = new Set([root]);
  const queue = [{ analysis: root, callPath: [root.id], carried: 0 }];
  for (const { analysis, callPath, carried } of queue) {
    for (const call of callPath.length > MOST_CALL_DEPTH ? [] : analysis.calls) {
      const target = analysisOf(call);
      if (!target || seen.has(target)) continue;
      seen.add(target);
      const next = {
        analysis: target,
        callPath: [...callPath, target.id],
        carried: carried + analysis.weightAround(call.node),
      };
      queue.push(next);
      if (target.costs.length === 0) continue;
      const relativeScore = target.costs.reduce((sum, { amplification }) => sum + amplification, next.carried);
      found.push({
        sourceId: root.id,
        targetId: target.id,
        callPath: next.callPath,
        effectiveFrequency: root.frequency,
        relativeScore,
        localCostCount: target.costs.length,
      });
    }
  }
  return found;
}
