/** Whether the event targets that an event and those it calls use have been saved by then. */
import { NO_NAME, type Name } from '../../../base/names';
import { quote } from '../../../base/quote';
import type { Memo } from '../../../db/dependency-tracker';
import { Phase } from '../../../db/summary';
import type { GameScript } from '../../../lints/game-script';
import { holds, related } from '../../../lints/relations';
import { finding, type Finding } from '../../../resolve/finding';
import { Match } from '../../../resolve/match';
import type { Matcher } from '../../../resolve/matcher';
import type { Project } from '../../../resolve/project';
import { unitOf, unknownCaller } from './event-graph';

/** A definition, with the scripted effects and initializers that it runs counted in. */
interface Unit {
  saves: Set<Name>;
  /** Those that it does not save itself. */
  uses: Name[];
  guards: Set<Name>;
  calls: Name[];
  callers: Name[];
}

/** An event that reaches more than this is not examined. */
const MAX_REACH = 500;
const memories = new WeakMap<Matcher, Map<Name, Memo<Unit>>>();

export function checkEventTargets(game: GameScript, findings: Finding[]): void {
  if (!game.isIn('events')) return;
  const { project } = game;
  const { names } = project;
  const graph = new Graph(project);
  for (const node of game.definitions) {
    const event = unitOf(project, 'event', game.word(game.leaf(node, 'id')));
    if (event === NO_NAME || game.mayHoldMore(node)) continue;
    for (const target of graph.candidates(event)) {
      const users = graph.usersOf(event, target);
      if (users.length === 0 || graph.has(event, target)) continue;
      const isSaved = holds(project, 'savedAs', target);
      const isGuarded = users.every((user) => [user, event].some((each) => graph.unit(each).guards.has(target)));
      if (isGuarded && isSaved) continue;
      const [user] = users.map((each) => names.text(each).replace(/^\w+:/, '')).sort();
      const who = users.includes(event) ? 'This event' : `This event leads to ${user}, which`;
      const why = isSaved ? 'not every way here saves it' : 'nothing saves it';
      const message = `${who} uses the event target ${quote(names.text(target))}, but ${why}`;
      findings.push(
        finding(isGuarded ? 'CW221' : 'CW220', node, 'key', () => message, isSaved || isGuarded ? 'warning' : 'error'),
      );
    }
  }
}

class Graph {
  private readonly memory: Map<Name, Memo<Unit>>;

  constructor(private readonly project: Project) {
    const matcher = project.matcher(Phase.Check);
    this.memory = memories.get(matcher) ?? new Map();
    memories.set(matcher, this.memory);
  }

  unit(name: Name): Unit {
    const { project } = this;
    return project.tracker.memo(this.memory, name, () => {
      const parts = new Set([name]);
      for (const part of parts) for (const inner of related(project, 'includes', part)) parts.add(inner);
      const all = (relation: 'saves' | 'uses' | 'guards' | 'calls'): Set<Name> =>
        new Set([...parts].flatMap((part) => related(project, relation, part)));
      const saves = all('saves');
      const uses = [...all('uses')].filter((target) => !saves.has(target) && !this.isAlwaysThere(target));
      const callers = related(project, 'enteredFrom', name);
      return { saves, uses, guards: all('guards'), calls: [...all('calls')], callers };
    });
  }

  /** The targets that an event, or anything it leads to, uses. None for an event that takes part in no call. */
  candidates(event: Name): Set<Name> {
    const { calls, callers } = this.unit(event);
    const isAlone = calls.length === 0 && callers.every((caller) => caller === unknownCaller(this.project));
    const reached = new Set(isAlone ? [] : [event]);
    for (const each of reached) {
      for (const callee of this.unit(each).calls) reached.add(callee);
      if (reached.size > MAX_REACH) return new Set();
    }
    return new Set([...reached].flatMap((each) => this.unit(each).uses));
  }

  /** Those that use a target on some way from the event along which nothing saves it. */
  usersOf(event: Name, target: Name): Name[] {
    const reached = new Set([event]);
    for (const each of reached) {
      const { saves, calls } = this.unit(each);
      if (!saves.has(target)) for (const callee of calls) reached.add(callee);
    }
    return [...reached].filter((each) => this.unit(each).uses.includes(target));
  }

  /** Whether every way to an event saves a target. A caller that is not followed may save whatever is saved at all. */
  has(event: Name, target: Name): boolean {
    const { project } = this;
    const reached = new Set([event]);
    for (const each of reached) {
      if (each === unknownCaller(project)) {
        if (holds(project, 'savedAs', target)) continue;
        return false;
      }
      const { saves, callers } = this.unit(each);
      if (saves.has(target)) continue;
      // A scripted effect that nothing calls is no way in.
      if (callers.length === 0 && project.names.startsWith(each, project.names.id('event:'))) return false;
      for (const caller of callers) reached.add(caller);
    }
    return holds(project, 'savedAs', target);
  }

  /** Saved globally, or perhaps through a parameter. */
  private isAlwaysThere(target: Name): boolean {
    const { project } = this;
    if (holds(project, 'savedAs', target, project.names.id('{global}'))) return true;
    const { membership } = project.matcher(Phase.Check);
    const sets = ['event_target', 'global_event_target'].map((name) => project.rules.sets.get('value', name));
    return !holds(project, 'savedAs', target) && sets.some((set) => membership.test(set, target) !== Match.No);
  }
}
