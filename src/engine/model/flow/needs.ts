/** What a definition asks of its caller: the types of its scopes, and the saved scopes that must be there. */
import type { Name } from '../../base/names';
import type { Memo } from '../../db/dependency-tracker';
import type { Scope, ScopeList } from '../../schema/scopes';
import { type FlowGraph, type Site } from './graph';
import type { SavedScopes } from './saved-scopes';
import { Action, isCall, Mark, type Body, type Step } from './steps';

/** The scopes that a holder must have, and the calls that lead to the statement which says so. */
export interface Need {
  scopes: readonly Scope[];
  chain: Site[];
  /** Only a branch has it. */
  isOptional: boolean;
}

/** Calls are followed this deep. The limit also ends circles, whichever definition is asked about first. */
const MAX_DEPTH = 6;
const DEPTHS = MAX_DEPTH + 2;

export class Needs {
  /** By holder, and then like `reads` by key and depth. */
  private readonly types = new Map<Name, Map<number, Memo<Need[]>>>();
  private readonly reads = new Map<number, Memo<Map<Name, Site[]>>>();

  constructor(
    private readonly graph: FlowGraph,
    private readonly saved: SavedScopes,
  ) {}

  /** The different needs that a definition has of THIS, ROOT or a saved scope, those outside branches first. */
  of(key: Name, holder: Name, depth: number = 0): Need[] {
    if (depth > MAX_DEPTH) return [];
    let memory = this.types.get(holder);
    if (!memory) this.types.set(holder, (memory = new Map()));
    return this.graph.project.tracker.memo(memory, key * DEPTHS + depth, () => {
      const found: Need[] = [];
      for (const body of this.graph.bodiesOf(key))
        for (const need of this.ofBody(body, holder, depth)) found.push(need);
      if (found.length < 2) return found;
      const distinct = new Map<string, Need>();
      for (const need of found.sort((a, b) => Number(a.isOptional) - Number(b.isOptional)))
        if (!distinct.has(String(need.scopes))) distinct.set(String(need.scopes), need);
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
    return this.graph.project.tracker.memo(this.reads, key * DEPTHS + depth, () => {
      const found = new Map<Name, Site[]>();
      const isSure = ({ action, marks }: Step): boolean =>
        !(marks & Mark.Optional) && (action === Action.Read || isCall(action));
      for (const site of depth > MAX_DEPTH ? [] : this.graph.sitesOf(key, isSure)) {
        const { action, subject } = site.step;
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
    const found: Need[] = [];
    for (const step of body.steps) {
      const { action, subject, detail, marks } = step;
      const isOptional = (marks & Mark.Optional) !== 0;
      if (action === Action.Need && holders.includes(subject))
        found.push({ scopes: names.scopesIn(detail) ?? [], chain: [{ body, step }], isOptional });
      if (!isCall(action)) continue;
      const inherit = (inner: Name): void => {
        for (const need of this.of(subject, inner, depth + 1)) {
          const chain = [{ body, step }, ...need.chain];
          found.push({ scopes: need.scopes, chain, isOptional: isOptional || need.isOptional });
        }
      };
      if (holders.includes(detail)) inherit(names.self);
      if (isSaved) inherit(holder);
      else if (action === Action.Call && holders.includes(names.root)) inherit(names.root);
    }
    return found;
  }

  private common(needs: readonly Need[]): ScopeList {
    const { scopes } = this.graph.project.rules;
    if (needs.length === 0) return undefined;
    const named = [...new Set(needs.flatMap((need) => need.scopes))].sort((a, b) => a - b);
    return named.filter((scope) => needs.every((need) => scopes.satisfies(scope, need.scopes)));
  }
}
