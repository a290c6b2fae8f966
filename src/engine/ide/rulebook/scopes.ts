/** What a scope is, and how script gets from one to another. */
import { uniqueBy } from '../../base/collections';
import { placeOfRule } from '../../model/provenance';
import type { Project } from '../../resolve/project';
import { readDocumentation } from '../../schema/options';
import { ANY_SCOPE, type Scope, type ScopeList } from '../../schema/scopes';
import { isMiss, type Miss } from '../answer';
import { allowedIn, enteredBy, entriesOf, scopeNamed, scopeNames, type Entry } from './entries';

export interface ScopeExplanation {
  canonicalName: string;
  aliases: string[];
  isSubscopeOf: string[];
  description: string;
  source?: { file: string; line: number };
  /** Links that start here, each with the scope that it leads to. */
  links: Record<string, string>;
  reachedBy: string[];
  /** How many are meant for this scope in particular. */
  triggerCount: number;
  effectCount: number;
}

export function explainScope(project: Project, request: { scope: string }): ScopeExplanation | Miss {
  const named = scopeNamed(project, request.scope);
  if (isMiss(named)) return named;
  const { rules } = project;
  const { scope } = named;
  const { title, aliases, parents } = rules.scopes.all[scope];
  const source = rules
    .section('scopes')
    .flatMap(({ file, node }) => file.tree.children(node).map((child) => ({ file, node: child })))
    .find(({ file, node }) => file.tree.keyText(node) === title);
  const isMeantHere = (each: Entry): boolean =>
    allowedIn(each) !== undefined && rules.scopes.satisfies(scope, allowedIn(each));
  const links = entriesOf(project, 'scope_change').filter(({ link }) => link);
  return {
    canonicalName: title,
    aliases,
    isSubscopeOf: scopeNames(project, parents),
    description: source ? readDocumentation(source) : '',
    source: placeOfRule(source),
    links: Object.fromEntries(
      links.filter(isMeantHere).map((each) => [each.name, rules.scopes.name(enteredBy(each) ?? ANY_SCOPE)]),
    ),
    reachedBy: [...new Set(links.filter((each) => enteredBy(each) === scope).map(({ name }) => name))],
    triggerCount: entriesOf(project, 'trigger').filter(isMeantHere).length,
    effectCount: entriesOf(project, 'effect').filter(isMeantHere).length,
  };
}

export interface ScopePath {
  rank: number;
  steps: { name: string; kind: Move['kind']; from: string; to: string }[];
  /** `high`: links only, each to one certain object. Otherwise a step picks among many. */
  confidence: 'high' | 'medium' | 'low';
  example: string;
}

export interface BridgeSearch {
  fromScope: string;
  toScope: string;
  /** Free text. `trigger` or `effect` in it limits the iterators, and its other words favour steps that have them. */
  context: string;
  limit: number;
}

interface Move {
  name: string;
  kind: 'link' | 'trigger' | 'effect';
  inputs: ScopeList;
  to: Scope;
  cost: number;
}

interface Route {
  steps: Move[];
  at: Scope;
  cost: number;
}

const MOST_STEPS = 3;
/** Kept for each scope on the way. */
const BEAM = 3;
const ITERATOR = /^(any|every|random|all|ordered)_/;

/** The links and iterators that the context allows, the cheapest first. */
function movesFor(project: Project, context: string): Move[] {
  const [forEffect, forTrigger] = [/effect/, /trigger|limit|condition/].map((pattern) => pattern.test(context));
  const only = forEffect === forTrigger ? undefined : forEffect ? 'effect' : 'trigger';
  const words = (context.match(/[a-z]{4,}/g) ?? []).filter((word) => !project.rules.scopes.find(word));
  const moves = entriesOf(project, 'scope_change').flatMap((each): Move[] => {
    const { name, lower, link, category } = each;
    const [inputs, to = ANY_SCOPE] = [allowedIn(each), enteredBy(each)];
    const isUsable = link ? !link.data : ITERATOR.test(lower) && category === (only ?? category);
    if (!isUsable || to === ANY_SCOPE) return [];
    // A step that works from anywhere has nothing to do with where it starts.
    const cost =
      (link ? 10 : 16) + (inputs ? 0 : 18) + lower.length / 20 - (words.some((word) => lower.includes(word)) ? 8 : 0);
    return [{ name, kind: link ? 'link' : (category as Move['kind']), inputs, to, cost }];
  });
  return moves.sort((a, b) => a.cost - b.cost);
}

/** Keeps the first few for each scope. */
function fewForEach<T>(items: T[], scopeOf: (item: T) => Scope, most: number): T[] {
  const counts: number[] = [];
  return items.filter((item) => (counts[scopeOf(item)] = (counts[scopeOf(item)] ?? 0) + 1) <= most);
}

export function scopeBridges(project: Project, request: BridgeSearch): { paths: ScopePath[] } | Miss {
  const [from, to] = [request.fromScope, request.toScope].map((name) => scopeNamed(project, name));
  if (isMiss(from)) return from;
  if (isMiss(to)) return to;
  const { scopes } = project.rules;
  const moves = movesFor(project, request.context.toLowerCase());
  const onward: Move[][] = [];
  const movesFrom = ({ steps, at }: Route): Move[] => {
    const fits = ({ inputs }: Move): boolean => scopes.satisfies(at, inputs);
    if (steps.length === 0) return moves.filter(fits);
    return (onward[at] ??= fewForEach(
      moves.filter((move) => move.inputs && fits(move)),
      (move) => move.to,
      BEAM,
    ));
  };
  const isThere = ({ at }: Route): boolean => scopes.satisfies(at, [to.scope]);
  const isCircle = ({ steps, at }: Route): boolean =>
    at === from.scope || steps.slice(0, -1).some((step) => step.to === at);
  const byCost = (a: Route, b: Route): number => a.cost - b.cost;
  const arrived: Route[] = [];
  let routes: Route[] = [{ steps: [], at: from.scope, cost: 0 }];
  for (let length = 0; length < MOST_STEPS; length++) {
    const longer = routes.flatMap((route) =>
      movesFrom(route)
        .filter(
          ({ kind }) => kind === 'link' || route.steps.every((step) => step.kind === 'link' || step.kind === kind),
        )
        .map((move) => ({ steps: [...route.steps, move], at: move.to, cost: route.cost + move.cost })),
    );
    arrived.push(...longer.filter(isThere));
    routes = fewForEach(
      longer.filter((route) => !isThere(route) && !isCircle(route)).sort(byCost),
      ({ at }) => at,
      BEAM,
    );
  }
  const best = uniqueBy(arrived.sort(byCost), ({ steps }) => steps.map(({ name }) => name).join());
  return {
    paths: best.slice(0, request.limit).map(({ steps }, index) => ({
      rank: index + 1,
      confidence: !steps[0].inputs ? 'low' : steps.every(({ kind }) => kind === 'link') ? 'high' : 'medium',
      example: steps.reduceRight((inside, { name }) => `${name} = { ${inside} }`, '...'),
      steps: steps.map(({ name, kind, to }, at) => ({
        name,
        kind,
        from: scopes.name(steps[at - 1]?.to ?? from.scope),
        to: scopes.name(to),
      })),
    })),
  };
}
