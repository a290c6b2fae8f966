/** Whether ship designs and planet killers fit what other files define. */
import { NO_NAME, type Name } from '../../../base/names';
import { quote } from '../../../base/quote';
import type { FactList } from '../../../db/name-index';
import type { GameScript } from '../../../lints/game-script';
import { holds, relate } from '../../../lints/relations';
import { finding, supersede, type Finding } from '../../../resolve/finding';
import { NO_NODE, type Node } from '../../../syntax/tree';

const BUILT_IN_SECTIONS = /^default_(colonization|construction)_section$/;
const UTILITY_SIZES = ['small', 'medium', 'large', 'aux'];
const UTILITY_SLOT = /^(\w+_utility_)\d+$/;
const MAX_UTILITY_SLOTS = 200;
const HOOKS = [
  { folder: 'common/on_actions', noun: 'on_action', prefix: 'on_destroy_planet_with_' },
  { folder: 'common/scripted_triggers', noun: 'scripted trigger', prefix: 'can_destroy_planet_with_' },
];

export function defineShipParts(game: GameScript, facts: FactList): void {
  const { project } = game;
  const keyOf = (node: Node): Name => game.word(game.leaf(node, 'key'));
  if (game.isIn('common/component_templates')) {
    for (const component of game.definitions) relate(project, facts, 'component', keyOf(component));
  } else if (game.isIn('common/section_templates')) {
    for (const section of game.definitions) {
      relate(project, facts, 'sectionSlots', keyOf(section));
      for (const slot of slotsOf(game, section)) relate(project, facts, 'sectionSlots', keyOf(section), slot);
    }
  }
}

/** A count that is a constant gives the bare prefix, which stands for every number. */
function slotsOf(game: GameScript, section: Node): Name[] {
  const named = game.all(section, 'component_slot').map((slot) => game.word(game.leaf(slot, 'name')));
  const utilities = UTILITY_SIZES.flatMap((size) => {
    const leaf = game.leaf(section, `${size}_utility_slots`);
    const count = leaf === NO_NODE ? 0 : Number(game.tree.valueText(leaf));
    if (!(count <= MAX_UTILITY_SLOTS)) return [`${size}_utility_`];
    return Array.from({ length: count }, (_, i) => `${size}_utility_${i + 1}`);
  });
  return [...named, ...utilities.map((slot) => game.project.names.id(slot))];
}

export function checkShipDesigns(game: GameScript, findings: Finding[]): void {
  if (!game.isIn('common/global_ship_designs')) return;
  const { project, tree } = game;
  const { names } = project;
  const report = (code: Finding['code'], leaf: Node, says: (word: string) => string): void => {
    supersede(
      findings,
      finding(code, leaf, 'value', () => says(quote(tree.valueText(leaf)))),
    );
  };
  for (const section of game.definitions.flatMap((design) => game.blocksWithin(design, 'section'))) {
    const leaf = game.leaf(section, 'template');
    const template = game.word(leaf);
    if (template === NO_NAME || BUILT_IN_SECTIONS.test(names.text(template))) continue;
    if (!holds(project, 'sectionSlots', template)) {
      report('CW227', leaf, (word) => `There is no section template ${word}`);
      continue;
    }
    for (const component of game.all(section, 'component')) {
      const slot = game.leaf(component, 'slot');
      const part = game.leaf(component, 'template');
      const spellings = [game.word(slot), names.id(game.text(component, 'slot').replace(UTILITY_SLOT, '$1'))];
      if (spellings[0] !== NO_NAME && !spellings.some((each) => holds(project, 'sectionSlots', template, each))) {
        report('CW228', slot, (word) => `The section ${quote(tree.valueText(leaf))} has no slot ${word}`);
      } else if (game.word(part) !== NO_NAME && !holds(project, 'component', game.word(part))) {
        report('CW229', part, (word) => `There is no component template ${word}`);
      }
    }
  }
}

export function definePlanetKillerHooks(game: GameScript, facts: FactList): void {
  const { project, tree } = game;
  const hook = HOOKS.find(({ folder }) => game.isIn(folder));
  if (!hook) return;
  for (const name of game.definitions.map((node) => tree.key(node))) {
    if (project.names.startsWith(name, project.names.id(hook.prefix))) relate(project, facts, 'hook', name);
  }
}

export function checkPlanetKillers(game: GameScript, findings: Finding[]): void {
  if (!game.isIn('common/component_templates')) return;
  const { project, tree } = game;
  for (const component of game.definitions) {
    const key = game.leaf(component, 'key');
    if (game.text(component, 'type') !== 'planet_killer' || game.word(key) === NO_NAME) continue;
    for (const { noun, prefix } of HOOKS) {
      const name = prefix + tree.valueText(key);
      if (holds(project, 'hook', project.names.id(name))) continue;
      findings.push(finding('CW250', component, 'key', () => `This planet killer needs the ${noun} ${quote(name)}`));
    }
  }
}
