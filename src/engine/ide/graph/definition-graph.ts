/** Definitions and the typed references between them: what event chains, tech trees and focus trees are drawn from. */
import { uniqueBy } from '../../base/collections';
import type { Name } from '../../base/names';
import type { Origin } from '../../base/types';
import { type Declaration, findDeclarations } from '../../model/declarations';
import { type Definition, definitionFor, definitionOf, enclosingDefinition } from '../../model/definitions';
import { referencesTo, type Reference } from '../../model/references';
import { kindOf, type SymbolId, symbolSet, symbolKey } from '../../model/symbol';
import { displayName } from '../../model/texts';
import { type ScriptUse, usesIn } from '../../model/uses';
import type { Project } from '../../resolve/project';
import { clip, isMiss, miss, notInModel, originOf, siteAt, type Miss, type Site, lineOf } from '../answer';
import { bestFirst, nameTest, nearestMembers, openWorldNote, typeNamed, typeSets } from '../lookup/members';

export interface GraphRequest {
  /** The entry points are the definitions that fit all of these three that are given. */
  file?: string;
  /** A part of the name in any case, or with `exact` all of it. */
  name?: string;
  typeName?: string;
  exact?: boolean;
  /** How many references to follow from the entry points, in both directions. */
  depth: number;
  maxNodes: number;
  maxEdges: number;
  /** Leaves room for neighbours. By default, entry points may take all of `maxNodes`. */
  maxEntryPoints?: number;
  /** Only definitions of these types become nodes. */
  types?: string[];
  /** Adds each node's subtypes and its simple fields. */
  details?: boolean;
  /** Adds `isAlternative` to the edges. */
  marksAlternatives?: boolean;
}

export interface GraphNode extends Site {
  /** `type::id`. Edges name their ends by this. */
  key: string;
  id: string;
  entityType: string;
  origin: Origin;
  /** An entry point. */
  isPrimary: boolean;
  /** In every layer. */
  referenceCount: number;
  endLine: number;
  endColumn: number;
  /** Its localised title or name. */
  displayName?: string;
  subtypes?: string[];
  details?: Record<string, string>;
}

/** `source` refers to `target`: an event fires it, a technology or focus requires it. */
export interface GraphEdge {
  source: string;
  /** `external::id` when no loaded file defines it. */
  target: string;
  sourceId: string;
  targetId: string;
  targetType: string;
  resolved: boolean;
  /** The keys that lead to the reference, as `option > country_event` or `prerequisite > focus`. */
  label: string;
  /** It is one of several, of which one is enough: in an `OR`, or with others in one `prerequisite`. */
  isAlternative?: true;
  /** In the source's file, from 1. */
  line: number;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** How many definitions fit the request, shown or not. */
  matches: number;
  /** What was seen before the budget ran out, so at least this many. */
  availableNodes: number;
  availableEdges: number;
  truncated: boolean;
}

const MOST_DETAILS = 8;
/** References to one ring of the graph. A colour can have tens of thousands. */
const MOST_FOLLOWED = 2000;

export function definitionGraph(project: Project, request: GraphRequest): Graph | Miss {
  const graph = growGraph(project, request);
  return isMiss(graph) ? graph : graph.shown;
}

export function entryPoints(
  project: Project,
  { file: path, name = '', typeName, exact }: Pick<GraphRequest, 'file' | 'name' | 'typeName' | 'exact'>,
  among: ReadonlySet<Name> = typeSets(project),
): Declaration[] | Miss {
  const file = path ? project.workspace.find(path) : undefined;
  if (path && !(file && project.summary(file).loaded && file.kind === 'script')) return notInModel();
  const type = typeName ? typeNamed(project, typeName) : undefined;
  if (type && isMiss(type)) return type;
  const sets = type ? new Set([type.set]) : among;
  const test = nameTest(project, name, exact ? 'exact' : 'substring');
  const found = bestFirst(project, findDeclarations(project, { sets, test, files: file && [file] }), name);
  if (found.length > 0 || name === '') return found;
  const message = `No ${typeName || 'definition'} ${exact ? 'is named' : 'has a name that holds'} "${name}"${file ? ' in that file' : ''}.`;
  return miss('definition_not_found', message + openWorldNote(project), nearestMembers(project, name, sets));
}

/** In a given file, the copy that is there. Otherwise the one that the game uses. */
export function entryDefinition(project: Project, entry: Declaration, file?: string): Definition | undefined {
  return file ? definitionFor(project, entry) : definitionOf(project, { ...entry, set: symbolSet(project, entry.set) });
}

interface Vertex {
  definition: Definition;
  distance: number;
  uses: ScriptUse[];
  references: Reference[];
}

export function growGraph(project: Project, request: GraphRequest): { shown: Graph; vertices: Vertex[] } | Miss {
  const { types, maxNodes, maxEdges, maxEntryPoints = maxNodes, depth } = request;
  const sets = types ? new Set(types.map((type) => project.names.id(`<${type}>`))) : typeSets(project);
  const found = entryPoints(project, request, sets);
  if (isMiss(found)) return found;
  const keyOfSymbol = ({ set, name }: SymbolId): number => symbolKey(project, { set: symbolSet(project, set), name });
  const vertices = new Map<number, Vertex>();
  /** Symbols that would be nodes, were there room. */
  const leftOut = new Set<number>();
  const add = (symbol: SymbolId, distance: number, find: () => Definition | undefined): void => {
    const key = keyOfSymbol(symbol);
    if (vertices.has(key)) return;
    if (vertices.size >= (distance === 0 ? Math.min(maxNodes, maxEntryPoints) : maxNodes)) return void leftOut.add(key);
    const definition = find();
    if (!definition) return;
    const [uses, references] = [usesIn(project, definition), referencesTo(project, definition)];
    vertices.set(key, { definition, distance, uses, references });
  };
  const entries = uniqueBy(found, keyOfSymbol);
  for (const entry of entries) add(entry, 0, () => entryDefinition(project, entry, request.file));

  let unfollowed = 0;
  const isShown = ({ file, start }: Reference): boolean =>
    [...vertices.values()].some(({ definition: it }) => it.file === file && it.start <= start && start <= it.end);
  for (let distance = 0; distance < depth; distance++) {
    const ring = [...vertices.values()].filter((vertex) => vertex.distance === distance);
    const uses = ring.flatMap((vertex) => vertex.uses).filter(({ set, resolved }) => resolved && sets.has(set));
    const follow = (use: ScriptUse): void => add(use, distance + 1, () => definitionOf(project, use));
    // Script that runs comes before pictures and sounds, so that a small budget goes to the chain itself.
    const leading = new Set([
      ...ring.map(({ definition }) => definition.set),
      ...project.rules.callables.map(({ id }) => id),
    ]);
    uses.filter(({ set }) => leading.has(set)).forEach(follow);
    const references = ring.flatMap((vertex) => vertex.references);
    unfollowed += Math.max(0, references.length - MOST_FOLLOWED);
    for (const reference of references.slice(0, MOST_FOLLOWED)) {
      const isFull = vertices.size >= maxNodes;
      const user = isFull ? undefined : enclosingDefinition(project, reference.file, reference.start);
      if (user && sets.has(user.set)) add(user, distance + 1, () => user);
      else if (isFull && !isShown(reference)) unfollowed++;
    }
    uses.forEach(follow);
  }

  const all = [...vertices.values()];
  const edges = all.flatMap(({ uses, distance }) => {
    const own = uses.flatMap((use) => {
      const target = vertices.get(symbolKey(project, use))?.definition;
      return target || (sets.has(use.set) && !use.resolved && distance < depth)
        ? edgeOf(project, use, target, request)
        : [];
    });
    return uniqueBy(own, ({ target, label }) => `${target} ${label}`);
  });
  const availableNodes = new Set([...vertices.keys(), ...leftOut]).size;
  const shown = {
    nodes: all.map((vertex) => nodeOf(project, vertex, request)),
    edges: edges.sort((a, b) => Number(b.resolved) - Number(a.resolved)).slice(0, maxEdges),
    matches: entries.length,
    availableNodes,
    availableEdges: edges.length + unfollowed,
    truncated: availableNodes > all.length || unfollowed > 0 || edges.length > maxEdges,
  };
  return { shown, vertices: all };
}

function edgeOf(
  project: Project,
  use: ScriptUse,
  target: Definition | undefined,
  { marksAlternatives }: GraphRequest,
): GraphEdge {
  const targetId = target?.id ?? project.names.text(use.name);
  return {
    source: nodeKey(use.container),
    target: target ? nodeKey(target) : `external::${targetId}`,
    sourceId: use.container.id,
    targetId,
    targetType: kindOf(project, use.set),
    resolved: target !== undefined,
    label: labelOf(use),
    line: lineOf(project, use.statement).line,
    ...(marksAlternatives && isAlternative(use) && { isAlternative: true }),
  };
}

function isAlternative({ container, statement }: ScriptUse): boolean {
  const block = container.statement.pathTo(statement).at(-2);
  return block !== undefined && /^(or|prerequisite)$/i.test(block.keyText) && block.children.length > 1;
}

function nodeOf(project: Project, { definition, distance, references }: Vertex, { details }: GraphRequest): GraphNode {
  const { file, instance, statement, start, end } = definition;
  const last = siteAt(project, file, end);
  const title = displayName(project, definition);
  const node: GraphNode = {
    key: nodeKey(definition),
    id: definition.id,
    entityType: definition.type,
    origin: originOf(file),
    isPrimary: distance === 0,
    referenceCount: references.length,
    ...siteAt(project, file, start),
    endLine: last.line,
    endColumn: last.column,
    displayName: title && clip(title, 120),
  };
  if (!details) return node;
  const leaves = statement.children.filter((child) => child.isLeaf && child.node !== instance.nameNode);
  node.subtypes = project.subtypes(statement.script, instance).names.map((name) => project.names.text(name));
  node.details = Object.fromEntries(
    leaves.slice(0, MOST_DETAILS).map(({ keyText: key, valueText: value }) => [key, clip(value, 60)]),
  );
  return node;
}

export const nodeKey = ({ type, id }: Pick<Definition, 'type' | 'id'>): string => `${type}::${id}`;

/** The keys that lead to a use, as `option > country_event`. The name itself and an `id` say nothing, and are left out. */
export function labelOf({ container, statement, inValue }: ScriptUse): string {
  const keys = container.statement.pathTo(statement).map(({ keyText: key }) => key);
  if (!inValue) keys.pop();
  const telling = keys.filter((key, depth) => key !== '' && (depth === 0 || key !== 'id'));
  return (telling.length > 2 ? [telling[0], telling[telling.length - 1]] : telling).join(' > ');
}
