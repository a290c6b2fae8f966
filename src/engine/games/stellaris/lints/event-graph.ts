/** Who saves and uses which event target, and who calls whom. It reads every statement of the game, so it goes by ids. */
import { NO_NAME, type Name } from '../../../base/names';
import type { Memo } from '../../../db/dependency-tracker';
import { Phase } from '../../../db/summary';
import { holds, present, related, type Relation } from '../../../lints/relations';
import type { Statement } from '../../../lints/statement';
import type { FactView, FileView } from '../../../lints/view';
import { Match } from '../../../resolve/match';
import type { Matcher } from '../../../resolve/matcher';
import type { Project } from '../../../resolve/project';
import { Kind, Slot } from '../../../syntax/tree';

/** A definition in the graph is named by its kind and its name. */
type UnitKind = 'event' | 'script' | 'project' | 'initializer';

export const unitOf = ({ names }: Project, kind: UnitKind, name: string | undefined): Name =>
  name ? names.id(`${kind}:${name}`) : NO_NAME;

/** The caller of an event that is named in some way which the graph does not follow. It may have saved anything. */
const unknownCaller = present;

const TARGET = /^event_target:([^.@?|]+)/;

function unitAt(project: Project, view: FileView, block: Statement): Name {
  if (view.isIn('events')) return unitOf(project, 'event', block.leaf('id')?.value);
  if (view.isIn('common/special_projects')) return unitOf(project, 'project', block.leaf('key')?.value);
  if (view.isIn('common/solar_system_initializers')) return unitOf(project, 'initializer', block.key);
  const isScript = view.isIn('common/scripted_effects') || view.isIn('common/scripted_triggers');
  return isScript ? unitOf(project, 'script', block.key) : NO_NAME;
}

export function collectEventGraph(view: FactView): void {
  for (const block of view.blocks) view.ask(collectUnit, view, block);
}

function collectUnit(project: Project, view: FactView, definition: Statement): void {
  const { tree } = project.script(view.file);
  const { names, rules } = project;
  const [prefix, eventSuffix, save, saveGlobal, exists, initializer, enable, global] = [
    'event_target:',
    '_event',
    'save_event_target_as',
    'save_global_event_target_as',
    'exists',
    'initializer',
    'enable_special_project',
    '{global}',
  ].map((word) => names.id(word));
  const events = rules.sets.get('type', 'event').id;
  const unit = unitAt(project, view, definition);
  const said = new Set<string>();
  const say = (relation: Relation, subject: Name, object: Name = present(project)): void => {
    const fact = `${relation} ${subject} ${object}`;
    if (!said.has(fact)) view.relate(relation, subject, object);
    said.add(fact);
  };
  const enter = (relation: 'calls' | 'includes', other: Name): void => {
    say(relation, unit, other);
    say('enteredFrom', other, unit || unknownCaller(project));
  };
  const use = (word: Name, relation: 'uses' | 'guards'): void => {
    const target = names.startsWith(word, prefix) ? TARGET.exec(names.text(word))?.[1] : undefined;
    if (target === undefined || target.includes('$')) return;
    say('uses', unit, names.id(target));
    say(relation, unit, names.id(target));
  };

  let id = definition.leaf('id');
  for (let node = tree.first(definition.node), end = tree.after(definition.node); node < end; node += Slot.Width) {
    const key = tree.key(node);
    const value = tree.value(node);
    const isBlock = tree.kind(node) === Kind.Block;
    use(key, 'uses');
    use(value, key === exists ? 'guards' : 'uses');
    if (key === save || key === saveGlobal) {
      const target = names.id(names.text(value).replace(/@.*/, ''));
      say('saves', unit, target);
      say('savedAs', target, key === save ? undefined : global);
    } else if (isBlock && names.endsWith(key, eventSuffix)) {
      id = view.statementAt(node).leaf('id');
      enter('calls', unitOf(project, 'event', id?.value));
    } else if (isBlock && key === enable)
      enter('calls', unitOf(project, 'project', view.statementAt(node).leaf('name')?.value));
    else if (key === initializer) enter('includes', unitOf(project, 'initializer', view.statementAt(node).value));
    else if (rules.callables.some((set) => project.has(set.id, key)))
      enter('includes', unitOf(project, 'script', names.text(key)));
    else if (!isBlock && node !== id?.node && project.has(events, value)) {
      say('enteredFrom', unitOf(project, 'event', names.text(value)), unknownCaller(project));
    }
  }
}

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

export class Graph {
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
