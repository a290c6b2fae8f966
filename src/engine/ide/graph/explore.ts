/** The definition graph as agents get it: with the facts of the entry points' files, and inline scripts on request. */
import type { Project } from '../../resolve/project';
import { isMiss, lineAt, originOf, uniqueBy, type Miss } from '../lookup/answer';
import { growGraph, keyOf, type Graph, type GraphEdge, type GraphNode, type GraphRequest } from './definition-graph';
import { factsOf, type FileFacts } from './file-facts';
import { callsIn, templateIdOf } from './inline';
import type { Definition } from './uses';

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
  const builder = growGraph(project, request);
  if (isMiss(builder)) return builder;
  const graph = builder.describe();
  const vertices = [...builder.vertices.values()];
  const entries = vertices.filter(({ distance }) => distance === 0).map(({ definition }) => definition);
  const files = request.details ? [...new Set(entries.map(({ file }) => file))].slice(0, MOST_FILES) : [];
  const inline = vertices.flatMap(({ definition }) =>
    inlineLinks(project, definition, request.relationshipKinds ?? []),
  );
  const templates = uniqueBy(
    inline.map(({ node }) => node),
    ({ key }) => key,
  );
  const nodes = [...graph.nodes, ...templates].slice(0, request.maxNodes);
  const shown = new Set(nodes.map(({ key }) => key));
  const links = inline.filter(({ node }) => shown.has(node.key)).map(({ edge }) => edge);
  const edges = [...links, ...graph.edges.map((edge) => ({ ...edge, kind: 'typed_reference' as const }))];
  return {
    ...graph,
    nodes,
    edges: edges.slice(0, request.maxEdges),
    availableNodes: graph.availableNodes + templates.length,
    availableEdges: graph.availableEdges + inline.length,
    truncated: graph.truncated || links.length < inline.length || edges.length > request.maxEdges,
    fileFacts: files.map((file) =>
      factsOf(
        project,
        file,
        entries.filter((entry) => entry.file === file).map(({ instance }) => instance),
        MOST_FACTS,
      ),
    ),
  };
}

/** A definition invokes the scripts that it calls, and is the expansion of the script that produces all of it. */
function inlineLinks(
  project: Project,
  definition: Definition,
  kinds: Relationship[],
): { node: GraphNode; edge: Exploration['edges'][number] }[] {
  const { file, instance } = definition;
  const kind = project.script(file).expansionOf(instance.node) ? 'inline_expansion' : 'inline_invocation';
  const calls = kinds.includes(kind) ? callsIn(project, file, definition) : [];
  return uniqueBy(calls, ({ template }) => template).flatMap(({ template, node }) => {
    if (!template) return [];
    const id = templateIdOf(project, template);
    const ends = [
      { key: keyOf(project, definition), id: project.names.text(instance.name), type: instance.type.name },
      { key: `inline_script::${id}`, id, type: 'inline_script' },
    ];
    const [source, target] = kind === 'inline_expansion' ? ends.toReversed() : ends;
    const place = { file: template.absolute, line: 1, column: 0, endLine: project.lines(template).count, endColumn: 0 };
    const line = lineAt(project, file, project.tree(file).start(node));
    return {
      node: {
        key: ends[1].key,
        id,
        entityType: 'inline_script',
        origin: originOf(template),
        isPrimary: false,
        referenceCount: calls.length,
        ...place,
      },
      edge: {
        source: source.key,
        target: target.key,
        sourceId: source.id,
        targetId: target.id,
        targetType: target.type,
        kind,
        resolved: true,
        label: 'inline_script',
        line,
      },
    };
  });
}
