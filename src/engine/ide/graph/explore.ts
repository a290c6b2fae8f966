/** The definition graph as agents get it: with the facts of the entry points' files, and inline scripts on request. */
import { groupBy, uniqueBy } from '../../base/collections';
import type { Definition } from '../../model/definitions';
import { inlineCallsIn, templateIdOf, inlineCallsTo } from '../../model/inline-calls';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { isMiss, lineAt, originOf, type Miss } from '../answer';
import { growGraph, type Graph, type GraphEdge, type GraphNode, type GraphRequest, nodeKey } from './definition-graph';
import { factsOf, type FileFacts } from './file-facts';

export type Relationship = 'inline_invocation' | 'inline_expansion';

export interface Exploration extends Graph {
  edges: (GraphEdge & { kind: 'typed_reference' | Relationship })[];
  /** Of the entry points alone, by file. */
  fileFacts: FileFacts[];
}

const MOST_FILES = 12;
const MOST_FACTS = 8;

export function explore(
  project: Project,
  request: GraphRequest & { relationshipKinds?: Relationship[] },
): Exploration | Miss {
  const grown = growGraph(project, request);
  if (isMiss(grown)) return grown;
  const { shown: graph, vertices } = grown;
  const entries = vertices.filter(({ distance }) => distance === 0).map(({ definition }) => definition);
  const byFile = groupBy(entries, ({ file }) => file);
  const files = request.details ? [...byFile.keys()].slice(0, MOST_FILES) : [];
  const inline = vertices.flatMap(({ definition }) =>
    inlineLinks(project, definition, request.relationshipKinds ?? []),
  );
  const templates = uniqueBy(inline, ({ template }) => template).map(({ template }) => templateNode(project, template));
  const nodes = [...graph.nodes, ...templates].slice(0, request.maxNodes);
  const shown = new Set(nodes.map(({ key }) => key));
  const links = inline.filter(({ template }) => shown.has(nodeKey(endOf(project, template)))).map(({ edge }) => edge);
  const edges = [...links, ...graph.edges.map((edge) => ({ ...edge, kind: 'typed_reference' as const }))];
  return {
    ...graph,
    nodes,
    edges: edges.slice(0, request.maxEdges),
    availableNodes: graph.availableNodes + templates.length,
    availableEdges: graph.availableEdges + inline.length,
    truncated: graph.truncated || links.length < inline.length || edges.length > request.maxEdges,
    fileFacts: files.map((file) => factsOf(project, file, byFile.get(file) ?? [], MOST_FACTS)),
  };
}

/** A definition invokes the scripts that it calls, and is the expansion of the script that produces all of it. */
function inlineLinks(
  project: Project,
  definition: Definition,
  kinds: Relationship[],
): { template: SourceFile; edge: Exploration['edges'][number] }[] {
  const { file, statement } = definition;
  const kind = statement.script.expansionOf(statement.node) ? 'inline_expansion' : 'inline_invocation';
  const calls = kinds.includes(kind) ? inlineCallsIn(project, file, definition) : [];
  return uniqueBy(calls, ({ template }) => template).flatMap(({ template, node }) => {
    if (!template) return [];
    const ends = [definition, endOf(project, template)];
    const [source, target] = kind === 'inline_expansion' ? ends.toReversed() : ends;
    const line = lineAt(project, file, project.tree(file).start(node));
    const names = { source: nodeKey(source), target: nodeKey(target), sourceId: source.id, targetId: target.id };
    return {
      template,
      edge: { ...names, targetType: target.type, kind, resolved: true, label: 'inline_script', line },
    };
  });
}

function endOf(project: Project, template: SourceFile): Pick<Definition, 'type' | 'id'> {
  return { type: 'inline_script', id: templateIdOf(project, template) };
}

function templateNode(project: Project, template: SourceFile): GraphNode {
  const end = endOf(project, template);
  const place = { file: template.absolute, line: 1, column: 0, endLine: project.lines(template).count, endColumn: 0 };
  const referenceCount = inlineCallsTo(project, template).length;
  const origin = originOf(template);
  return { key: nodeKey(end), id: end.id, entityType: end.type, origin, isPrimary: false, referenceCount, ...place };
}
