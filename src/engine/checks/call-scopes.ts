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
  return project.trail.memo(memory, key, () => {
    const definition = project.definition(set, name);
    if (!definition) return undefined;
    const scopes = demands(project, set, definition.script.tree, definition.instance.node, depth).reduce(
      intersect,
      undefined,
    );
    return scopes?.length === 0 ? undefined : scopes;
  });
}

function demands(project: Project, set: NameSet, tree: Tree, block: Node, depth: number): ScopeList[] {
  const { rules, names } = project;
  const group = rules.group(set.name.replace('scripted_', ''));
  return tree.children(block).flatMap((child): ScopeList[] => {
    const key = tree.key(child);
    if (tree.kind(child) > Kind.Block || tree.has(child, Flag.Conditional)) return [];
    if (tree.hasBody(child) && TRANSPARENT.includes(names.text(key))) return demands(project, set, tree, child, depth);
    const options =
      group.literals.get(key)?.all.map((rule) => rule.scopes) ?? rules.links.named.get(key)?.map((link) => link.inputs);
    if (!options) return project.has(set.id, key) ? [callScopes(project, set, key, depth + 1)] : [];
    return [options.includes(undefined) ? undefined : options.flatMap((scopes) => scopes ?? [])];
  });
}

function intersect(a: ScopeList, b: ScopeList): ScopeList {
  return a && b ? a.filter((scope) => b.includes(scope)) : (a ?? b);
}
