/** The graph and analysis answers in the shapes of the public clients. Each serves a tool and a native command. */
import { z } from 'zod';
import { type Answer, ask, requireOneOf } from '../calls/model';
import { amount, flag, optionalFile, text } from '../calls/read-tool';
import { pageArguments } from '../calls/paging';
import { type ToolContext, ToolError } from '../calls/tool';

const MOST_ENTRY_POINTS = 12;

export const EXPLORE = z.object({
  query: text('A part of a name').optional(),
  file: text('Start from the definitions of this file').optional(),
  typeName: text('Start from definitions of this type').optional(),
  exact: flag(false, '`query` is the whole name'),
  depth: amount(1, 0, 3, 'References to follow, in both directions'),
  maxNodes: amount(30, 1, 100, 'Most definitions'),
  maxEdges: amount(80, 1, 300, 'Most references'),
  includeMetadata: flag(true, 'Adds subtypes, simple fields, and what the entry points set and save'),
  relationshipKinds: z
    .array(z.enum(['inline_invocation', 'inline_expansion']))
    .optional()
    .describe('Also show inline scripts, as called by or expanding to definitions'),
  types: z
    .array(text(''))
    .max(50)
    .optional()
    .describe(
      'Only definitions of these types become nodes, such as ["event", "on_action"] for a chain and what starts it',
    ),
});

export async function explored(context: ToolContext, input: z.output<typeof EXPLORE>): Promise<Answer<'explore'>> {
  const { query, file, typeName, exact, includeMetadata, ...budget } = input;
  requireOneOf({ query, file, typeName });
  if (exact && !query) throw new ToolError('invalid_arguments', 'exact needs query.');
  const maxEntryPoints =
    budget.depth === 0 ? undefined : Math.max(MOST_ENTRY_POINTS, Math.floor(budget.maxNodes * 0.6));
  return ask(context, 'explore', {
    ...budget,
    name: query,
    file: await optionalFile(context, file),
    typeName,
    exact,
    maxEntryPoints,
    details: includeMetadata,
  });
}

export function exploration(
  { status }: ToolContext,
  input: z.output<typeof EXPLORE>,
  graph: Answer<'explore'>,
): object {
  const { nodes, edges, availableNodes, availableEdges, truncated } = graph;
  const { query, file, typeName, exact, depth, maxNodes, maxEdges } = input;
  const entries = nodes.filter(({ isPrimary }) => isPrimary).slice(0, MOST_ENTRY_POINTS);
  return {
    status: 'ready',
    graphVersion: status?.epoch,
    query: { query, file, typeName, exact, depth },
    budget: {
      maxNodes,
      maxEdges,
      returnedNodes: nodes.length,
      returnedEdges: edges.length,
      availableNodes,
      availableEdges,
      truncated,
    },
    freshness: 'fresh',
    warnings: [],
    lineNumberBase: 1,
    entryPoints: entries.map(({ key, id, entityType, file, line }) => ({ key, id, entityType, file, line })),
    nodes,
    edges: edges.map((edge) => ({
      ...edge,
      isOutgoing: !entries.some(({ key }) => key === edge.target) || entries.some(({ key }) => key === edge.source),
    })),
    fileFacts: graph.fileFacts.map(
      ({ file, logicalPath, referencedTypes, definedVars, eventTargets, effectBlocks, triggerBlocks, truncated }) => ({
        file,
        logicalPath,
        referencedTypes,
        definedVariables: definedVars,
        savedEventTargets: eventTargets,
        effectBlocks,
        triggerBlocks,
        truncated,
      }),
    ),
  };
}

export const INLINE = z.object({
  template: text('As calls name it, such as jobs/miner_add').optional(),
  file: text('A file with calls, or an inline script').optional(),
  line: z.number().min(1).optional().describe('1-based: only the call on this line of `file`'),
  ...pageArguments(50, 200),
});

export async function inlineCalls(
  context: ToolContext,
  { file, ...search }: z.output<typeof INLINE>,
): Promise<Answer<'inlineGraph'>> {
  requireOneOf({ template: search.template, file });
  return ask(context, 'inlineGraph', { ...search, file: await optionalFile(context, file) });
}

/** The clients take one list for each part, joined by `invocationId`. */
export function inlineTables(
  context: ToolContext,
  { templates, parameters, items, totalCount }: Answer<'inlineGraph'>,
): object {
  const used = new Set(items.map(({ templateId }) => templateId));
  const isShown = ({ templateId }: { templateId: string }): boolean => used.size === 0 || used.has(templateId);
  const rows = (part: 'arguments' | 'expansions' | 'generatedReferences' | 'problems'): object[] =>
    items.flatMap((item) => item[part].map((row) => ({ invocationId: item.invocationId, ...row })));
  return {
    ...analysisState(context, 3, items.length < totalCount),
    problems: rows('problems'),
    templates: templates.filter(isShown),
    parameters: parameters.filter(isShown),
    invocations: items.map(({ invocationId, templateId, callerFile, callerLine, enclosingDefinition }) => ({
      invocationId,
      templateId,
      callerFile,
      callerLine,
      enclosingDefinition,
    })),
    arguments: rows('arguments'),
    expansions: rows('expansions'),
    generatedReferences: rows('generatedReferences'),
  };
}

export const FLOW = z.object({
  file: text('Every definition of this file').optional(),
  definitionId: text('One definition, with what calls it').optional(),
  entityType: text('Its type, where several share the id').optional(),
  limit: amount(100, 1, 500, 'Most items in each list'),
});

export async function flowOf(
  context: ToolContext,
  { file, ...search }: z.output<typeof FLOW>,
): Promise<Omit<Answer<'flow'>, 'weights'>> {
  requireOneOf({ file, definitionId: search.definitionId });
  const { weights, ...flow } = await ask(context, 'flow', { ...search, file: await optionalFile(context, file) });
  const costModel = { relativeWeights: weights, caveat: 'Weights rank what script says. They are not measured times.' };
  return { ...flow, ...analysisState(context, 4, flow.truncated), ...{ costModel } };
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
