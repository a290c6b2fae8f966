/** What a definition asks of its caller: the types of its scopes, and the saved scopes that must be there. */
import type { Name } from '../../base/names';
import type { Scope, ScopeList } from '../../schema/scopes';
import { cached, type FlowGraph, type Site } from './graph';
import type { SavedScopes } from './saved-scopes';
import { Action, isCall, Mark, type Body } from './steps';

/** The scopes that a holder must have, and the calls that lead to the statement which says so. */
export interface Need {
  scopes: readonly Scope[];
  chain: Site[];
  /** Only a branch has it. */
  isOptional: boolean;
}

/** Calls are followed this deep. The limit also ends circles, whichever definition is asked about first. */
const MAX_DEPTH = 6;

export class Needs {
  private readonly types = new Map<string, Need[]>();
  private readonly reads = new Map<string, Map<Name, Site[]>>();

  constructor(
    private readonly graph: FlowGraph,
    private readonly saved: SavedScopes,
  ) {}

  /** The different needs that a definition has of THIS, ROOT or a saved scope, those outside branches first. */
  of(key: Name, holder: Name, depth: number = 0): Need[] {
    if (depth > MAX_DEPTH) return [];
    return cached(this.types, `${key} ${holder} ${depth}`, () => {
      const found = this.graph.bodiesOf(key).flatMap((body) => this.ofBody(body, holder, depth));
      const distinct = new Map<string, Need>();
      for (const need of found.sort((a, b) => Number(a.isOptional) - Number(b.isOptional)))
        cached(distinct, String(need.scopes), () => need);
      // Branches that disagree are there to serve several scopes.
      const all = [...distinct.values()];
      if (this.common(all)?.length !== 0) return all;
      const sure = all.filter(({ isOptional }) => !isOptional);
      return this.common(sure)?.length === 0 ? [] : sure;
    });
  }

  /** The scopes in which a definition can run. */
  scopesOf(key: Name): ScopeList {
    return this.common(this.of(key, this.graph.names.self));
  }

  /** The scope that a body starts in: by the rules, the game's dumps, or the game's own script for that on_action. */
  rootOf({ key, root }: Body): Scope | undefined {
    const { names, project } = this.graph;
    if (root || names.kindOf(key) !== 'on_action') return names.scopesIn(root)?.[0];
    const entry = project.rules.documentation.onActions.get(names.textOf(key));
    const dumped = entry?.isFromCode ? project.rules.scopes.find(entry.root) : undefined;
    const own = this.graph.allBodies(key).filter(({ file }) => file.layer.origin === 'vanilla');
    const scopes = this.common(own.flatMap((body) => this.ofBody(body, names.self, 0)));
    // The dump may be older than the game.
    if (dumped && (scopes?.length === 0 || project.rules.scopes.satisfies(dumped, scopes))) return dumped;
    return scopes?.length === 1 ? scopes[0] : undefined;
  }

  /** The saved scopes that a definition always reads and neither saves nor tests, each with the way to one read. */
  savedScopesOf(key: Name, depth: number = 0): Map<Name, Site[]> {
    return cached(this.reads, `${key} ${depth}`, () => {
      const found = new Map<Name, Site[]>();
      for (const site of depth > MAX_DEPTH ? [] : this.graph.sitesOf(key)) {
        const { action, subject, marks } = site.step;
        if (marks & Mark.Optional || (action !== Action.Read && !isCall(action))) continue;
        const reads = action === Action.Read ? [[subject, []] as const] : this.savedScopesOf(subject, depth + 1);
        for (const [name, chain] of reads)
          if (!found.has(name) && !this.saved.mentionsOf(site.body).has(name)) found.set(name, [site, ...chain]);
      }
      return found;
    });
  }

  private ofBody(body: Body, holder: Name, depth: number): Need[] {
    const { names } = this.graph;
    const isSaved = names.isSaved(holder);
    const root = isSaved ? undefined : names.scopesIn(body.root);
    const kind = names.kindOf(body.key);
    // These run on what they create, not on their caller's scope.
    if (!isSaved && this.graph.project.dialect.vocabulary.inheritScopes?.[kind]) return [];
    if (root) {
      const step = { action: Action.Start, subject: body.key, detail: body.root, marks: Mark.None, offset: body.start };
      return holder === names.self ? [{ scopes: root, chain: [{ body, step }], isOptional: false }] : [];
    }
    if (isSaved && this.saved.savesOf(body, holder).length > 0) return [];
    // An event or on_action has one scope as THIS and as ROOT.
    const holders =
      holder === names.self && (kind === 'event' || kind === 'on_action') ? [holder, names.root] : [holder];
    return body.steps.flatMap((step) => {
      const { action, subject, detail, marks } = step;
      const site = { body, step };
      const isOptional = (marks & Mark.Optional) !== 0;
      if (action === Action.Need)
        return holders.includes(subject) ? { scopes: names.scopesIn(detail) ?? [], chain: [site], isOptional } : [];
      if (!isCall(action)) return [];
      const inherited = holders.filter((each) => isSaved || (each === names.root && action === Action.Call));
      return [...(holders.includes(detail) ? [names.self] : []), ...inherited]
        .flatMap((each) => this.of(subject, each, depth + 1))
        .map((need) => ({ ...need, chain: [site, ...need.chain], isOptional: isOptional || need.isOptional }));
    });
  }

  private common(needs: readonly Need[]): ScopeList {
    const { scopes } = this.graph.project.rules;
    if (needs.length === 0) return undefined;
    const named = [...new Set(needs.flatMap((need) => need.scopes))].sort((a, b) => a - b);
    return named.filter((scope) => needs.every((need) => scopes.satisfies(scope, need.scopes)));
  }
}
