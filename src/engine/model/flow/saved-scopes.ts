/** Which saved scopes reach a definition, from where, and with what types. The order of statements is not considered. */
import { addTo } from '../../base/add-to';
import type { Name } from '../../base/names';
import type { Memo } from '../../db/dependency-tracker';
import { Phase } from '../../db/summary';
import { Match } from '../../resolve/match';
import type { Scope } from '../../schema/scopes';
import { type FlowGraph, type Site } from './graph';
import { Action, INTERACTION, Mark, type Body } from './steps';

/** What the ways to a definition say about one saved scope. */
export interface Sources {
  saves: Site[];
  /** Temporary saves that have ended by then, since an event on the way is delayed. */
  expired: Site[];
  /** The game's code, or a caller that is not known, may provide it too. */
  isOpen: boolean;
  /** Something on the way tests whether it exists. */
  isTested: boolean;
}

/** With more callers than this above a definition, anything may be saved. */
const MAX_REACH = 200;
/** The game starts these with no saved scopes but those of its own code. */
const FRESH_STARTS = ['on_action', 'decision', 'focus', 'shared_focus'];

export class SavedScopes {
  private readonly mentions = new Map<Body, Memo<Map<Name, Site[]>>>();
  private readonly sources = new Map<Body, Map<Name, Memo<Sources>>>();

  constructor(private readonly graph: FlowGraph) {}

  /** The saves and tests of a body and of what it runs in place, by saved scope. */
  mentionsOf(body: Body): Map<Name, Site[]> {
    return this.graph.project.tracker.memo(this.mentions, body, () => {
      const { graph } = this;
      const found = new Map<Name, Site[]>();
      const own = graph.names.kindOf(body.key) === 'on_action' ? [body, ...graph.bodiesOf(body.key)] : [body];
      const run = own.flatMap((part) => [...graph.runBy(part)]).flatMap((key) => graph.bodiesOf(key));
      for (const part of new Set([...own, ...run])) {
        for (const step of part.steps)
          if (step.action === Action.Save || step.action === Action.Test)
            addTo(found, step.subject, { body: part, step });
      }
      return found;
    });
  }

  savesOf(body: Body, name: Name): Site[] {
    return (this.mentionsOf(body).get(name) ?? []).filter(({ step }) => step.action === Action.Save);
  }

  /** `isLater` asks on behalf of an event that the body fires with a delay. */
  sourcesOf(body: Body, name: Name, isLater: boolean = false): Sources {
    let known = this.sources.get(body);
    if (!known) this.sources.set(body, (known = new Map()));
    return this.graph.project.tracker.memo(known, isLater ? -name : name, () => this.search(body, name, isLater));
  }

  /** The types that saves give, if all are known. */
  typesOf(saves: readonly Site[]): Scope[] | undefined {
    const types = saves.map(({ step }) => this.graph.names.scopesIn(step.detail)?.[0]);
    return types.length === 0 || types.includes(undefined)
      ? undefined
      : [...new Set(types as Scope[])].sort((a, b) => a - b);
  }

  /** The saved scopes that script saves on some way to a body, each with the saves that are nearest. */
  reaching(body: Body): Map<Name, Site[]> {
    const found = new Map<Name, Site[]>();
    const reached = new Set([body]);
    for (const each of reached) {
      for (const name of this.mentionsOf(each).keys()) {
        const saves = found.has(name) ? [] : this.savesOf(each, name);
        if (saves.length > 0) found.set(name, saves);
      }
      for (const caller of this.graph.callersOf(each.key)) if (reached.size < MAX_REACH) reached.add(caller.body);
    }
    return found;
  }

  /** Whether any script saves it, or the game's code does. What the game's own script reads, the game provides. */
  isEverSaved(name: Name): boolean {
    const { project, names } = this.graph;
    if (project.has(names.everSaved, name) || project.has(names.readByGame, name) || this.isEverywhere(name))
      return true;
    const { membership } = project.matcher(Phase.Check);
    const word = project.names.id(names.textOf(name));
    return membership.savedScopes.some((set) => membership.test(set, word) !== Match.No);
  }

  /** Saved for the whole game, by the game's code, or under a name that is made from a parameter. */
  isEverywhere(name: Name): boolean {
    const { graph } = this;
    const { project, names } = graph;
    const text = names.textOf(name);
    const word = project.names.id(text);
    const sets = project.matcher(Phase.Check).membership.savedScopes;
    return (
      project.rules.documentation.savedScopes.includes(text) ||
      sets.some((set) => set.fixed.has(word) || (/global|persistent/.test(set.name) && project.has(set.id, word))) ||
      (!project.has(names.everSaved, name) && project.has(names.readByGame, name)) ||
      graph.mayBeBuilt(names.savedPatterns, text)
    );
  }

  private search(start: Body, name: Name, isLater: boolean): Sources {
    const found: Sources = { saves: [], expired: [], isOpen: false, isTested: false };
    const queue = [{ body: start, isLater }];
    const seen = [new Set<Body>(), new Set<Body>()];
    let leftStart = false;
    for (const { body, isLater } of queue) {
      const mentions = this.mentionsOf(body).get(name) ?? [];
      const saves = this.savesOf(body, name);
      const lasting = saves.filter(({ step }) => !isLater || !(step.marks & Mark.Loose));
      found.isTested ||= mentions.length > saves.length;
      found.saves.push(...lasting);
      if (lasting.length > 0) continue;
      found.expired.push(...saves);
      if (
        queue.length > MAX_REACH ||
        (!leftStart && this.isEverywhere(name)) ||
        this.mayBeGiven(body, name, !leftStart)
      )
        return { ...found, isOpen: true };
      leftStart = true;
      for (const { body: caller, step } of this.graph.callersOf(body.key)) {
        const later = isLater || (step.action === Action.Fire && (step.marks & Mark.Loose) !== 0);
        if (!seen[Number(later)].has(caller)) queue.push({ body: caller, isLater: later });
        seen[Number(later)].add(caller);
      }
    }
    return found;
  }

  /** Whether a body may get a saved scope from anything but the callers that are known. */
  private mayBeGiven({ key, steps }: Body, name: Name, isStart: boolean): boolean {
    const { graph } = this;
    const { project, names } = graph;
    const kind = names.kindOf(key);
    if (!project.plan.closedWorld) return true;
    if (kind === 'on_action' && graph.mayBeBuilt(names.calledPatterns, names.textOf(key))) return true;
    if (FRESH_STARTS.includes(kind)) return project.has(names.readByGame, name) && kind === 'on_action';
    if (kind === INTERACTION && isStart) return project.has(names.readByInteractions, name);
    if (!names.isCallable(key) && !project.dialect.vocabulary.inheritScopes?.[kind]) return true;
    // Where the game's code fires no events with scopes of its own, an event that nothing fires starts a chain.
    const startsChain =
      kind === 'event' &&
      !project.dialect.jomini &&
      steps.some(({ action }) => action === Action.Poll || action === Action.Fire);
    const isCalled = startsChain || graph.isCalled(key);
    return !isCalled || graph.mayBeBuilt(names.calledPatterns, names.textOf(key));
  }
}
