/** What a scope is, and how script gets from one to another. */
import type { Project } from '../../project';
import { readDocumentation } from '../../rules/options';
import { ANY_SCOPE, type Scope } from '../../rules/scopes';
import { isMiss, uniqueBy, type Miss } from '../lookup/answer';
import { allowedIn, enteredBy, entriesOf, lineOfRule, scopeNamed, scopeNames, type Entry } from './entries';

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
    source: source && { file: source.file.path, line: lineOfRule(source) },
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
  steps: { name: string; kind: 'link' | 'trigger' | 'effect'; from: string; to: string }[];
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

interface Route {
  steps: Entry[];
  at: Scope;
  cost: number;
}

const MOST_STEPS = 3;
/** Kept for each scope on the way. */
const BEAM = 6;
const ITERATOR = /^(any|every|random|all|ordered)_/;

export function scopeBridges(project: Project, request: BridgeSearch): { paths: ScopePath[] } | Miss {
  const [from, to] = [request.fromScope, request.toScope].map((name) => scopeNamed(project, name));
  if (isMiss(from)) return from;
  if (isMiss(to)) return to;
  const { scopes } = project.rules;
  const context = request.context.toLowerCase();
  const only =
    /effect/.test(context) === /trigger|limit|condition/.test(context)
      ? undefined
      : /effect/.test(context)
        ? 'effect'
        : 'trigger';
  const words = (context.match(/[a-z]{4,}/g) ?? []).filter((word) => !scopes.find(word));
  const moves = entriesOf(project, 'scope_change').filter(
    (each) =>
      enteredBy(each) !== ANY_SCOPE &&
      (each.link ? !each.link.data : ITERATOR.test(each.lower) && each.category === (only ?? each.category)),
  );
  // A step that works from anywhere has nothing to do with where it starts.
  const costOf = (each: Entry): number =>
    (each.link ? 10 : 16) +
    (allowedIn(each) ? 0 : 18) +
    each.lower.length / 20 -
    (words.some((word) => each.lower.includes(word)) ? 8 : 0);
  const costs = new Map(moves.map((each) => [each, costOf(each)]));
  const arrived: Route[] = [];
  let routes: Route[] = [{ steps: [], at: from.scope, cost: 0 }];
  for (let length = 0; length < MOST_STEPS; length++) {
    const longer = routes.flatMap(({ steps, at, cost }) =>
      moves
        .filter((each) => scopes.satisfies(at, allowedIn(each)) && (length === 0 || allowedIn(each)))
        .filter((each) => each.link || steps.every(({ link, category }) => link || category === each.category))
        .map((each) => ({
          steps: [...steps, each],
          at: enteredBy(each) as Scope,
          cost: cost + (costs.get(each) as number),
        })),
    );
    const kept = new Map<Scope, number>();
    routes = [];
    for (const route of longer.sort((a, b) => a.cost - b.cost)) {
      const isThere = scopes.satisfies(route.at, [to.scope]);
      const isCircle = route.at === from.scope || route.steps.slice(0, -1).some((step) => enteredBy(step) === route.at);
      if (isThere) arrived.push(route);
      else if (!isCircle && (kept.set(route.at, (kept.get(route.at) ?? 0) + 1).get(route.at) as number) <= BEAM)
        routes.push(route);
    }
  }
  const best = uniqueBy(
    arrived.sort((a, b) => a.cost - b.cost),
    ({ steps }) => steps.map(({ name }) => name).join(),
  );
  return {
    paths: best.slice(0, request.limit).map(({ steps }, index) => ({
      rank: index + 1,
      confidence: !allowedIn(steps[0]) ? 'low' : steps.every(({ link }) => link) ? 'high' : 'medium',
      example: steps.reduceRight((inside, { name }) => `${name} = { ${inside} }`, '...'),
      steps: steps.map((each, at) => ({
        name: each.name,
        kind: each.link ? 'link' : (each.category as 'trigger' | 'effect'),
        from: scopes.name(at === 0 ? from.scope : (enteredBy(steps[at - 1]) as Scope)),
        to: scopes.name(enteredBy(each) as Scope),
      })),
    })),
  };
}
