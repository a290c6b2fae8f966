import { z } from 'zod';
import {
  analysisState,
  exploration,
  EXPLORE,
  explored,
  FLOW,
  flowOf,
  INLINE,
  inlineCalls,
  inlineTables,
} from '../analyses';
import { LIMITS } from '../../limits';
import { type Answer, ask } from '../../calls/model';
import { displayPath, existingFile, shown } from '../../calls/paths';
import { shrink } from '../../shrink';
import { pageArguments, paged } from '../../calls/paging';
import type { Tool } from '../../calls/tool';
import { count } from '../../calls/wording';
import { FILE, name, nearestNote, readTool } from '../../calls/read-tool';

const group = 'graph';
const ROOM = LIMITS.answerCharacters - 3000;

/** Drops the farthest nodes with their edges, so that a graph that is too long stays a graph. */
function smaller(graph: Answer<'explore'>): Answer<'explore'> {
  const nodes = graph.nodes.slice(0, Math.ceil(graph.nodes.length * 0.85));
  const keys = new Set(nodes.map(({ key }) => key));
  const edges = graph.edges.filter(
    ({ source, target, resolved }) => keys.has(source) && (!resolved || keys.has(target)),
  );
  const fileFacts = graph.fileFacts.slice(0, graph.fileFacts.length >> 1);
  if (graph.fileFacts.length > 1) return { ...graph, fileFacts, truncated: true };
  const external = edges.filter(({ resolved }) => !resolved).length;
  if (external > 10) return { ...graph, edges: graph.edges.slice(0, -(external >> 1)), truncated: true };
  return {
    ...graph,
    nodes,
    edges: nodes.length < graph.nodes.length ? edges : edges.slice(0, edges.length >> 1),
    fileFacts,
    truncated: true,
  };
}

export const GRAPH_TOOLS: readonly Tool[] = [
  readTool({
    name: 'explore_pdx_project',
    group,
    description:
      'A graph of definitions and the references between them, such as an event chain or a tech tree, with localised titles. An edge runs from the definition that refers to the one referred to, and its label gives the keys on the way. Needs query, file or typeName. Lines are 1-based and columns 0-based.',
    input: EXPLORE,
    async run(input, context) {
      let graph = shown(context, await explored(context, input));
      while (
        JSON.stringify(exploration(context, input, graph)).length > ROOM &&
        graph.edges.length + graph.nodes.length > 7
      )
        graph = smaller(graph);
      const cut = graph.truncated
        ? ` There is more (at least ${count(graph.availableNodes, 'definition')}): set types, turn includeMetadata off, or explore from one node with exact.`
        : '';
      return {
        summary: `${count(graph.matches, 'definition')} matched. The graph has ${count(graph.nodes.length, 'node')} and ${count(graph.edges.length, 'edge')}.${cut}`,
        ...exploration(context, input, graph),
      };
    },
  }),
  readTool({
    name: 'query_inline_instantiation',
    group,
    description:
      'How an inline_script is called and what each call turns into: parameters, arguments, generated definitions and references, and faults. Needs template or file. Lines are 1-based, the argument too.',
    input: INLINE,
    async run(input, context) {
      const found = await inlineCalls(context, input);
      const { counts, items, more } = paged(context, found, input, 15_000);
      const problems = items.flatMap((item) => item.problems).length;
      return {
        summary: `${count(counts.totalCount, 'call')}, with ${count(problems, 'problem')} among those shown.${more}`,
        ...counts,
        ...inlineTables(context, { ...found, items }),
      };
    },
  }),
  readTool({
    name: 'analyze_pdx_flow',
    group,
    description:
      'What a definition or file calls and when, what calls it, which flags, variables and targets it sets and reads, its loops with their relative cost, and risks such as endless loops. Needs file or definitionId. Lines are 1-based.',
    input: FLOW,
    async run(input, context) {
      const { value: flow, cut } = shrink(shown(context, await flowOf(context, input)), ROOM);
      const { definitions, relations, callers, costs, issues } = flow.totals;
      const parts = [
        count(relations, 'relation'),
        input.definitionId && count(callers, 'caller'),
        count(costs, 'loop'),
        count(issues, 'issue'),
      ];
      const truncated = flow.truncated || cut.length > 0;
      const advice = truncated
        ? ' Some lists are cut: ask about one definitionId, or use find_references for all callers.'
        : '';
      return {
        summary: `${count(definitions, 'definition')}: ${parts.filter(Boolean).join(', ')}.${advice}`,
        ...flow,
        truncated,
        ...analysisState(context, 4, truncated),
      };
    },
  }),
  readTool({
    name: 'compare_definition_with_vanilla',
    group,
    description:
      "The field-by-field difference between the mod's and the game's copy of a definition, and which copy the game uses. Lines are 1-based.",
    input: z.object({ entityType: name('Such as technology'), symbolId: name('Its id') }),
    async run(request, context) {
      const found = await ask(context, 'compareWithVanilla', request);
      const { workspace, vanilla, winner, added, removed, modified } = found;
      const hasGame = context.status?.layers.some(({ origin }) => origin === 'vanilla');
      const state = workspace.present
        ? vanilla.present
          ? `${added.length} added, ${removed.length} removed, ${modified.length} changed.`
          : 'Only the mod defines it.'
        : vanilla.present
          ? 'The mod does not redefine it.'
          : `Neither the mod nor the game defines it.${nearestNote(found.nearest)}`;
      const wins = winner
        ? ` The game uses the copy in ${displayPath(context, winner.file)} (${winner.origin}).`
        : ` ${found.ambiguousReason ?? ''}`;
      const summary = hasGame
        ? state
        : `The base game is not loaded, so there is nothing to compare with. The mod ${workspace.present ? 'defines' : 'does not define'} it.`;
      return {
        summary: (summary + (hasGame || found.candidates.length > 1 ? wins : '')).trim(),
        ...found,
        ...analysisState(context, 2, false),
      };
    },
  }),
  readTool({
    name: 'get_entity_info',
    group,
    description:
      'What one script file defines, refers to, sets and saves, and where its trigger and effect blocks are. Lines are 1-based.',
    input: z.object({ file: FILE, ...pageArguments(60, 200) }),
    async run({ file, ...paging }, context) {
      const facts = await ask(context, 'entityInfo', { ...paging, file: await existingFile(context, file) });
      const size = (list: 'definitions' | 'referencedTypes' | 'definedVars'): number => facts.totals[list];
      const nextCursor = facts.truncated ? paging.cursor + paging.limit : null;
      const more = nextCursor === null ? '' : ` Some lists go on; pass cursor ${nextCursor}.`;
      return {
        summary: `${count(size('definitions'), 'definition')}, referring to ${count(size('referencedTypes'), 'id')} and setting ${count(size('definedVars'), 'name')}.${more}`,
        nextCursor,
        lineNumberBase: 1,
        ...facts,
      };
    },
  }),
];
