/** Who saves and uses which event target, and who calls whom, as facts of the collect phase. */
import type { FactList } from '../../../db/name-index';
import type { Project } from '../../../resolve/project';
import { NO_NAME, type Name } from '../../../base/names';
import { Kind, Slot, type Node } from '../../../syntax/tree';
import type { GameScript } from '../../../lints/game-script';
import { present, relate, type Relation } from '../../../lints/relations';

/** A definition in the graph is named by its kind and its name. */
export type UnitKind = 'event' | 'script' | 'project' | 'initializer';

export const unitOf = ({ names }: Project, kind: UnitKind, name: Name): Name =>
  name === NO_NAME ? NO_NAME : names.join(names.id(kind), names.id(':'), name);

/** The caller of an event that is named in some way which the graph does not follow. It may have saved anything. */
export const unknownCaller = present;

const TARGET = /^event_target:([^.@?|]+)/;

function unitAt(game: GameScript, node: Node): Name {
  const { project, tree } = game;
  if (game.isIn('events')) return unitOf(project, 'event', game.word(game.leaf(node, 'id')));
  if (game.isIn('common/special_projects')) return unitOf(project, 'project', game.word(game.leaf(node, 'key')));
  if (game.isIn('common/solar_system_initializers')) return unitOf(project, 'initializer', tree.key(node));
  const isScript = game.isIn('common/scripted_effects') || game.isIn('common/scripted_triggers');
  return isScript ? unitOf(project, 'script', tree.key(node)) : NO_NAME;
}

export function collectEventGraph(game: GameScript, facts: FactList): void {
  if (!game.isIn('common') && !game.isIn('events') && !game.isIn('map')) return;
  for (const node of game.definitions) collectUnit(game, node, facts);
}

function collectUnit(game: GameScript, definition: Node, facts: FactList): void {
  const { project, tree } = game;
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
  const unit = unitAt(game, definition);
  const said = new Set<string>();
  const say = (relation: Relation, subject: Name, object?: Name): void => {
    const fact = `${relation} ${subject} ${object}`;
    if (!said.has(fact)) relate(project, facts, relation, subject, object);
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

  let id = game.leaf(definition, 'id');
  for (let node = tree.first(definition), end = tree.after(definition); node < end; node += Slot.Width) {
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
      id = game.leaf(node, 'id');
      enter('calls', unitOf(project, 'event', game.word(id)));
    } else if (isBlock && key === enable)
      enter('calls', unitOf(project, 'project', game.word(game.leaf(node, 'name'))));
    else if (key === initializer) enter('includes', unitOf(project, 'initializer', game.word(node)));
    else if (rules.callables.some((set) => project.has(set.id, key))) enter('includes', unitOf(project, 'script', key));
    else if (!isBlock && node !== id && project.has(events, value)) {
      say('enteredFrom', unitOf(project, 'event', value), unknownCaller(project));
    }
  }
}
