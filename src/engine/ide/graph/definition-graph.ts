/** Definitions and the typed references between them: what event chains, tech trees and focus trees are drawn from. */
import type { Origin } from '../../base/types';
import type { Project } from '../../resolve/project';
import { addTo } from '../../base/add-to';
import type { Name } from '../../base/names';
import { Kind, type Span } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import type { SourceFile } from '../../vfs/source-file';
import {
  clip,
  isMiss,
  lineAt,
  miss,
  notInModel,
  originOf,
  siteAt,
  type Miss,
  type Site,
  uniqueBy,
} from '../lookup/answer';
import { displayName } from '../lookup/entries';
import {
  bestFirst,
  findMembers,
  nameTest,
  nearestMembers,
  openWorldNote,
  typeNamed,
  typeSets,
  type Member,
} from '../lookup/members';
import { enclosingDefinition } from '../../model/spot';
import { kindOf, type SymbolId } from '../../model/symbol';
import {
  definitionAt,
  definitionOf,
  labelOf,
  read,
  referencesTo,
  symbolKey,
  type Definition,
  type Reading,
  type Use,
} from './uses';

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
}

export interface GraphNode extends Site {
  /** `type::id`. Edges name their ends by this. */
  key: string;
  id: string;
  entityType: string;
  origin: Origin;
  /** An entry point. */
  isPrimary: boolean;
  /** In the checked files. */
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
  const grown = growGraph(project, request);
  return isMiss(grown) ? grown : grown.describe();
}

export function growGraph(project: Project, request: GraphRequest): GraphBuilder | Miss {
  const all = typeSets(project);
  const sets = request.types ? new Set(request.types.map((type) => project.names.id(`<${type}>`))) : all;
  const entries = entryPoints(project, request, sets);
  return isMiss(entries) ? entries : new GraphBuilder(project, request, sets, entries);
}

export function entryPoints(
  project: Project,
  { file: path, name = '', typeName, exact }: Pick<GraphRequest, 'file' | 'name' | 'typeName' | 'exact'>,
  among: ReadonlySet<Name> = typeSets(project),
): Member[] | Miss {
  const file = path ? project.workspace.find(path) : undefined;
  if (path && !(file && project.summary(file).loaded && file.kind === 'script')) return notInModel();
  const type = typeName ? typeNamed(project, typeName) : undefined;
  if (type && isMiss(type)) return type;
  const sets = type ? new Set([type.set]) : among;
  const test = nameTest(project, name, exact ? 'exact' : 'substring');
  const found = bestFirst(project, findMembers(project, { sets, test, files: file && [file] }), name);
  if (found.length > 0 || name === '') return found;
  const message = `No ${typeName || 'definition'} ${exact ? 'is named' : 'has a name that holds'} "${name}"${file ? ' in that file' : ''}.`;
  return miss('definition_not_found', message + openWorldNote(project), nearestMembers(project, name, sets));
}

interface Vertex {
  definition: Definition;
  distance: number;
  reading: Reading;
}

const symbolOf = ({ definition }: Vertex): SymbolId => definition.symbol;

export class GraphBuilder {
  readonly vertices = new Map<number, Vertex>();
  private readonly byFile = new Map<SourceFile, Span[]>();
  /** Symbols that would be nodes, were there room. */
  private readonly leftOut = new Set<number>();
  /** With `types`, no other use can become an edge. */
  private readonly kept?: ReadonlySet<Name>;
  private unfollowed = 0;
  private references?: Member[];

  constructor(
    private readonly project: Project,
    private readonly request: GraphRequest,
    private readonly sets: ReadonlySet<Name>,
    private readonly entries: Member[],
  ) {
    const { maxNodes, maxEntryPoints = maxNodes, depth } = request;
    this.kept = request.types && new Set([...sets, ...entries.map(({ set }) => this.baseOf(set))]);
    for (const entry of uniqueBy(entries, (each) => symbolKey(project, each))) {
      if (this.vertices.size >= Math.min(maxNodes, maxEntryPoints)) break;
      const symbol = { set: this.baseOf(entry.set), name: entry.name };
      this.add(request.file ? definitionAt(project, entry) : definitionOf(project, symbol), 0);
    }
    for (let distance = 0; distance < depth && this.grow(distance); distance++);
  }

  describe(): Graph {
    const { project, request, vertices } = this;
    const all = [...vertices.values()];
    const counts = new Map<number, number>();
    for (const reference of this.referencesToAll) {
      const key = symbolKey(project, reference);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    const edges = all.flatMap((vertex) => this.edgesOf(vertex)).sort((a, b) => Number(b.resolved) - Number(a.resolved));
    const entriesLeft = new Set(this.entries.map((entry) => symbolKey(project, entry)));
    const matches = entriesLeft.size;
    for (const entry of this.entries) if (this.has(entry)) entriesLeft.delete(symbolKey(project, entry));
    const availableNodes =
      all.length + new Set([...this.leftOut, ...entriesLeft].filter((key) => !vertices.has(key))).size;
    return {
      nodes: [...vertices].map(([key, vertex]) => this.nodeOf(vertex, counts.get(key) ?? 0)),
      edges: edges.slice(0, request.maxEdges),
      matches,
      availableNodes,
      availableEdges: edges.length + this.unfollowed,
      truncated: availableNodes > all.length || this.unfollowed > 0 || edges.length > request.maxEdges,
    };
  }

  private has({ set, name }: Member): boolean {
    return this.vertices.has(symbolKey(this.project, { set: this.baseOf(set), name }));
  }

  private baseOf(set: Name): Name {
    return this.project.rules.typeOfSet.get(set)?.set.id ?? set;
  }

  private get isFull(): boolean {
    return this.vertices.size >= this.request.maxNodes;
  }

  /** Only for when no more vertices can come. Each search is a pass over every reference of the mod. */
  private get referencesToAll(): Member[] {
    return (this.references ??= referencesTo(this.project, Array.from(this.vertices.values(), symbolOf)));
  }

  private add(definition: Definition | undefined, distance: number): void {
    const key = definition && symbolKey(this.project, definition.symbol);
    if (key === undefined || !definition || this.vertices.has(key)) return;
    this.vertices.set(key, { definition, distance, reading: read(this.project, definition, this.kept) });
    addTo(this.byFile, definition.file, definition);
  }

  /** Script that runs comes before pictures and sounds, so that a small budget goes to the chain itself. */
  private grow(distance: number): boolean {
    const { project, vertices } = this;
    const frontier = [...vertices.values()].filter((vertex) => vertex.distance === distance);
    if (frontier.length === 0) return false;
    const leading = new Set([
      ...frontier.map(({ definition }) => definition.symbol.set),
      ...project.rules.callables.map(({ id }) => id),
    ]);
    const uses = frontier.flatMap(({ reading }) => reading.uses).filter((use) => this.isDefined(use));
    const follow = (use: Use): void => {
      if (vertices.has(symbolKey(project, use))) return;
      if (this.isFull) this.leftOut.add(symbolKey(project, use));
      else this.add(definitionOf(project, use), distance + 1);
    };
    uses.filter(({ set }) => leading.has(set)).forEach(follow);
    const references = this.isFull
      ? this.referencesToAll.filter((each) => vertices.get(symbolKey(project, each))?.distance === distance)
      : referencesTo(project, frontier.map(symbolOf));
    this.unfollowed += Math.max(0, references.length - MOST_FOLLOWED);
    for (const { file, start } of references.slice(0, MOST_FOLLOWED)) {
      const isInside = (span: Span): boolean => span.start <= start && start <= span.end;
      if (this.isFull) this.unfollowed += Number(!this.byFile.get(file)?.some(isInside));
      else {
        const user = enclosingDefinition(project, file, start);
        if (user && this.sets.has(user.symbol.set)) this.add(user, distance + 1);
      }
    }
    uses.forEach(follow);
    return !this.isFull || distance + 1 < this.request.depth;
  }

  private isDefined({ set, name }: Use): boolean {
    return this.sets.has(set) && this.project.index.has(set, this.project.names.fold(name));
  }

  private edgesOf({ definition, reading, distance }: Vertex): GraphEdge[] {
    const { project, vertices } = this;
    const { names } = project;
    const { file, instance } = definition;
    const edges = new Map<string, GraphEdge>();
    for (const use of reading.uses) {
      const target = vertices.get(symbolKey(project, use))?.definition;
      const isExternal =
        this.sets.has(use.set) && !this.isDefined(use) && distance < this.request.depth && isSure(project, use);
      if ((!target && !isExternal) || (use.node === instance.nameNode && target === definition)) continue;
      const targetId = names.text((target?.symbol ?? use).name);
      const edge: GraphEdge = {
        source: keyOf(project, definition),
        target: target ? keyOf(project, target) : `external::${targetId}`,
        sourceId: names.text(instance.name),
        targetId,
        targetType: kindOf(project, use.set),
        resolved: target !== undefined,
        label: labelOf(reading.tree, instance.node, use),
        line: lineAt(project, file, project.script(file).offsetOf(use.node)),
      };
      if (!edges.has(`${edge.target} ${edge.label}`)) edges.set(`${edge.target} ${edge.label}`, edge);
    }
    return [...edges.values()];
  }

  private nodeOf({ definition, distance, reading: { tree } }: Vertex, referenceCount: number): GraphNode {
    const { project } = this;
    const { file, instance, start, end } = definition;
    const last = siteAt(project, file, end);
    const title = displayName(project, definition.symbol);
    const node: GraphNode = {
      key: keyOf(project, definition),
      id: project.names.text(instance.name),
      entityType: instance.type.name,
      origin: originOf(file),
      isPrimary: distance === 0,
      referenceCount,
      ...siteAt(project, file, start),
      endLine: last.line,
      endColumn: last.column,
      displayName: title && clip(title, 120),
    };
    if (!this.request.details) return node;
    const leaves = tree
      .children(instance.node)
      .filter((child) => tree.kind(child) === Kind.Leaf && child !== instance.nameNode);
    node.subtypes = project.subtypes(project.script(file), instance).names.map((name) => project.names.text(name));
    node.details = Object.fromEntries(
      leaves.slice(0, MOST_DETAILS).map((leaf) => [tree.keyText(leaf), clip(tree.valueText(leaf), 60)]),
    );
    return node;
  }
}

export function keyOf({ names }: Project, { instance }: Definition): string {
  return `${instance.type.name}::${names.text(instance.name)}`;
}

/** Without the game, an unknown key or number could be of almost any type. Those are left out. */
export function isSure({ rules, words }: Project, { set, name, inValue }: Use): boolean {
  return inValue
    ? !words.is(name, Trait.Number) || rules.sets.find(set)?.name === 'event'
    : rules.callables.some(({ id }) => id === set);
}
