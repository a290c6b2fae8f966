import type { Remembered } from '../index/trail';
import type { Project } from '../project';
import type { NameSet } from '../rules/name-sets';
import type { ScopeList } from '../rules/scopes';
import type { Name } from '../syntax/names';
import { Flag, Kind, type Node, type Tree } from '../syntax/tree';
import { Phase } from '../workspace/source-file';
import type { Matcher } from './matcher';

/** Their contents run in the caller's scope, every time. A branch or an `OR` may be there to serve several scopes. */
const TRANSPARENT = ['and', 'hidden_effect', 'hidden_trigger'];
const MAX_CALL_DEPTH = 8;

const memories = new WeakMap<Matcher, Map<number, Remembered<ScopeList>>>();

/** The scopes in which a scripted effect or trigger can work, judging by what it holds. */
export function callScopes(project: Project, set: NameSet, name: Name, depth: number = 0): ScopeList {
  if (depth > MAX_CALL_DEPTH || !project.rules.callables.includes(set)) return undefined;
  const matcher = project.matcher(Phase.Check);
  let memory = memories.get(matcher);
  if (!memory) memories.set(matcher, (memory = new Map()));
  const key = (name * 2 + project.rules.callables.indexOf(set)) * (MAX_CALL_DEPTH + 1) + depth;
  const known = memory.get(key);
  if (known) return project.trail.recall(known);
  return project.trail.memo(memory, key, () => {
    const definition = project.definition(set, name);
    if (!definition) return undefined;
    const scopes = demands(project, set, definition.script.tree, definition.instance.node, depth);
    return scopes?.length === 0 ? undefined : scopes;
  });
}

function demands(project: Project, set: NameSet, tree: Tree, block: Node, depth: number): ScopeList {
  let scopes: ScopeList;
  for (let child = tree.first(block), end = tree.after(block); child < end; child = tree.after(child)) {
    if (tree.kind(child) > Kind.Block || tree.has(child, Flag.Conditional)) continue;
    const key = tree.key(child);
    const isTransparent = tree.hasBody(child) && TRANSPARENT.some((word) => project.names.id(word) === key);
    scopes = intersect(
      scopes,
      isTransparent ? demands(project, set, tree, child, depth) : demandOf(project, set, key, depth),
    );
  }
  return scopes;
}

function demandOf(project: Project, set: NameSet, key: Name, depth: number): ScopeList {
  const { rules } = project;
  const overloads = rules.group(set === rules.callables[0] ? 'effect' : 'trigger').literals.get(key);
  const options = overloads?.all.map((rule) => rule.scopes) ?? rules.links.named.get(key)?.map((link) => link.inputs);
  if (!options) return project.has(set.id, key) ? callScopes(project, set, key, depth + 1) : undefined;
  return options.includes(undefined)
    ? undefined
    : options.length === 1
      ? options[0]
      : options.flatMap((scopes) => scopes ?? []);
}

function intersect(a: ScopeList, b: ScopeList): ScopeList {
  return a && b ? a.filter((scope) => b.includes(scope)) : (a ?? b);
}
