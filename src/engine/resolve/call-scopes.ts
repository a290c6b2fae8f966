import { mix } from '../base/hash';
import type { Name } from '../base/names';
import type { Memo } from '../db/dependency-tracker';
import { Phase } from '../db/summary';
import type { NameSet } from '../schema/name-sets';
import type { Scope, ScopeList } from '../schema/scopes';
import { Flag, Kind, type Node, type Tree } from '../syntax/tree';
import type { Matcher } from './matcher';
import type { Project } from './project';

/** Their contents run in the caller's scope, every time. A branch or an `OR` may be there to serve several scopes. */
const TRANSPARENT = ['and', 'hidden_effect', 'hidden_trigger'];
const MAX_CALL_DEPTH = 8;

/** The scopes that a built-in statement accepts, or the key of another, which may be a call. */
type Demand = readonly Scope[] | Name;

const memories = new WeakMap<Matcher, Map<number, Memo<ScopeList>>>();

/** The scopes in which a scripted effect or trigger can work, judging by what it holds. */
export function callScopes(project: Project, set: NameSet, name: Name, depth: number = 0): ScopeList {
  if (depth > MAX_CALL_DEPTH || !project.rules.callables.includes(set)) return undefined;
  const matcher = project.matcher(Phase.Check);
  let memory = memories.get(matcher);
  if (!memory) memories.set(matcher, (memory = new Map()));
  const key = (name * 2 + project.rules.callables.indexOf(set)) * (MAX_CALL_DEPTH + 1) + depth;
  return project.tracker.memo(memory, key, () => {
    const definition = project.definition(set, name);
    if (!definition) return undefined;
    let scopes: ScopeList;
    for (const demand of demandsIn(project, set, definition.script.tree, definition.instance.node)) {
      if (typeof demand !== 'number') scopes = intersect(scopes, demand);
      else if (project.has(set.id, demand)) scopes = intersect(scopes, callScopes(project, set, demand, depth + 1));
    }
    return scopes?.length === 0 ? undefined : scopes;
  });
}

/** A hash of all that {@link callScopes} reads in a definition. Most edits leave it as it is. */
export function hashOfDemands(project: Project, set: NameSet, tree: Tree, definition: Node): number {
  const hashes = demandsIn(project, set, tree, definition).map((demand) =>
    typeof demand === 'number' ? demand : demand.reduce(mix, -1),
  );
  return [...new Set(hashes)].reduce(mix, 1);
}

function demandsIn(project: Project, set: NameSet, tree: Tree, block: Node, found: Demand[] = []): Demand[] {
  for (let child = tree.first(block), end = tree.after(block); child < end; child = tree.after(child)) {
    if (tree.kind(child) > Kind.Block || tree.has(child, Flag.Conditional)) continue;
    const key = tree.key(child);
    if (tree.hasBody(child) && TRANSPARENT.some((word) => project.names.id(word) === key)) {
      demandsIn(project, set, tree, child, found);
      continue;
    }
    const demand = demandOf(project, set, key);
    if (demand !== undefined) found.push(demand);
  }
  return found;
}

function demandOf({ rules }: Project, set: NameSet, key: Name): Demand | undefined {
  const overloads = rules.group(set === rules.callables[0] ? 'effect' : 'trigger').literals.get(key);
  const options = overloads?.all.map((rule) => rule.scopes) ?? rules.links.named.get(key)?.map((link) => link.inputs);
  if (!options) return key;
  if (options.includes(undefined)) return undefined;
  return options.length === 1 ? options[0] : options.flatMap((scopes) => scopes ?? []);
}

function intersect(a: ScopeList, b: ScopeList): ScopeList {
  return a && b ? a.filter((scope) => b.includes(scope)) : (a ?? b);
}
