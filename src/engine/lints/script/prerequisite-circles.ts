/** Focuses, missions and technologies that wait for each other. Each game says where its trees are. */
import { addTo } from '../../base/add-to';
import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { Statement } from '../statement';
import type { CheckView, FileView, Target } from '../view';

/** Every group must be met, by any one of its ids. */
type Needs = string[][];

export interface TreeNode {
  /** In lower case, like the ids that it needs. */
  id: string;
  target: Target;
  needs: Needs;
}

const technology = (id: string, needs: string): string => `${id} = { prerequisites = { ${needs} } }\n`;

const circle = diagnostic({
  code: 'CW337',
  severity: 'error',
  explanation: 'The prerequisites of a focus, mission, technology or perk lead back to itself.',
  advice: 'Remove one link of the circle.',
  examples: {
    game: 'stellaris',
    path: 'common/technology/a.txt',
    invalid: technology('a', 'b') + technology('b', 'a'),
    valid: technology('a', 'b') + technology('b', ''),
  },
  message: ({ path }: { path: string[] }) => `${quote(path[0])} is part of a circle: ${path.join(' → ')}`,
  subject: ({ path }) => [path[0]],
});

/** The search for a way round ends after this many nodes, which is more than any tree has. */
const MAX_SEARCHED = 1000;

/** The known values of some statements, and of the items of those that are lists. */
export const idsIn = (statements: Statement[]): string[] =>
  statements.flatMap((each) => (each.isBlock ? each.items : each)).flatMap(({ value }) => value ?? []);

/** For a node that is named by its key, and needs all that it lists under `key`. An `OR` there is a choice. */
function nodeNeeding(block: Statement, key: string): TreeNode {
  const lists = block.all(key);
  const choices = lists.flatMap((list) => list.all('or')).map((choice) => idsIn([choice]));
  return { id: block.key, target: block, needs: [...idsIn(lists).map((id) => [id]), ...choices] };
}

export function prerequisiteCircles(folder: string, nodesOf: (view: FileView) => TreeNode[]): Lint {
  const relation = `needs in ${folder}`;
  return {
    reports: [circle],
    folders: [folder],
    facts: {
      [folder](view) {
        for (const { id, needs } of nodesOf(view)) view.relate(relation, id, JSON.stringify(needs));
      },
    },
    check(view) {
      const nodes = nodesOf(view);
      const stuck = withoutReachable(graphFrom(view, relation, nodes));
      for (const { id, target } of nodes) {
        const path = wayRound(stuck, id);
        if (path) view.report(circle, target, { path });
      }
    },
  };
}

/** The file's nodes, and all that they need. A node that other files define in several ways is taken to need nothing. */
function graphFrom(view: CheckView, relation: string, nodes: TreeNode[]): Map<string, Needs> {
  const graph = new Map(nodes.map(({ id, needs }) => [id, needs]));
  for (const needs of graph.values()) {
    for (const id of needs.flat()) {
      if (graph.has(id)) continue;
      const found = view.related(relation, id);
      graph.set(id, found.length === 1 ? (JSON.parse(found[0]) as Needs) : []);
    }
  }
  return graph;
}

/** What is left when everything that can be reached is taken: each node with the ids of its unmet groups. */
function withoutReachable(graph: Map<string, Needs>): Map<string, string[]> {
  const unmet = new Map<string, Needs>();
  const dependants = new Map<string, string[]>();
  const reached = new Set<string>();
  for (const [id, needs] of graph) {
    const groups = needs.filter((group) => group.length > 0);
    if (groups.length === 0) reached.add(id);
    else unmet.set(id, groups);
    for (const needed of groups.flat()) addTo(dependants, needed, id);
  }
  for (const id of reached) {
    for (const dependant of dependants.get(id) ?? []) {
      const groups = unmet.get(dependant)?.filter((group) => !group.includes(id)) ?? [];
      if (groups.length > 0) unmet.set(dependant, groups);
      else if (unmet.delete(dependant)) reached.add(dependant);
    }
  }
  return new Map(Array.from(unmet, ([id, groups]) => [id, groups.flat()]));
}

/** The shortest path from a node back to itself. */
function wayRound(edges: Map<string, string[]>, start: string): string[] | undefined {
  const cameFrom = new Map((edges.get(start) ?? []).map((id) => [id, start]));
  for (const id of cameFrom.keys()) {
    if (cameFrom.has(start) || cameFrom.size > MAX_SEARCHED) break;
    for (const next of edges.get(id) ?? []) if (!cameFrom.has(next)) cameFrom.set(next, id);
  }
  if (!cameFrom.has(start)) return undefined;
  const path = [start];
  do path.push(cameFrom.get(path[path.length - 1]) as string);
  while (path[path.length - 1] !== start);
  return path.reverse();
}

/** For a folder whose top-level blocks each list what they need under one key. */
export const circlesAmongBlocks = (folder: string, key: string): Lint =>
  prerequisiteCircles(folder, (view) => view.blocks.map((block) => nodeNeeding(block, key)));

/** For a folder whose top-level blocks are series or trees, with the nodes inside them. */
export const circlesInsideBlocks = (folder: string, key: string): Lint =>
  prerequisiteCircles(folder, (view) =>
    view.blocks
      .flatMap(({ children }) => children)
      .filter((block) => block.all(key).length > 0)
      .map((block) => nodeNeeding(block, key)),
  );
