/** Events and jobs that cost the game more time than they need to. */
import { quote } from '../../../base/quote';
import type { GameScript } from '../../../lints/game-script';
import { finding, type Finding } from '../../../resolve/finding';
import { keyOf } from '../../../syntax/reading';
import { NO_NODE, type Node } from '../../../syntax/tree';

const LIMITS = ['is_triggered_only', 'mean_time_to_happen', 'fire_only_once', 'base'];
const OF_PLANETS = 'has_owner is_homeworld original_owner is_ai has_ground_combat is_capital is_occupied_flag';
const OF_POPS = 'has_owner is_enslaved is_being_purged is_being_assimilated has_planet is_sapient';

export function checkEventTiming(game: GameScript, findings: Finding[]): void {
  if (!game.isIn('events')) return;
  for (const event of game.definitions) {
    if (LIMITS.some((key) => game.all(event, key).length > 0)) continue;
    if (game.text(game.block(event, 'trigger'), 'always') === 'no' || game.mayHoldMore(event)) continue;
    const message = 'The game tests this event every day. Add is_triggered_only, mean_time_to_happen or fire_only_once';
    findings.push(finding('CW107', event, 'key', () => message));
  }
}

export function checkPreTriggers(game: GameScript, findings: Finding[]): void {
  const { tree } = game;
  const advise = (block: Node, keys: string, better: string): void => {
    for (const leaf of block === NO_NODE ? [] : keys.split(' ').map((key) => game.leaf(block, key))) {
      if (leaf === NO_NODE || game.script.expansionOf(leaf) || !/^(yes|no)$/i.test(tree.valueText(leaf))) continue;
      findings.push(finding('CW120', leaf, 'key', () => `${quote(tree.keyText(leaf))} runs faster in ${better}`));
    }
  };
  if (game.isIn('events')) {
    const events = game.definitions.filter((event) => keyOf(tree, event) === 'planet_event');
    for (const event of events) advise(game.block(event, 'trigger'), OF_PLANETS, 'pre_triggers');
  } else if (game.isIn('common/pop_jobs')) {
    for (const job of game.definitions) advise(game.block(job, 'possible'), OF_POPS, 'possible_pre_triggers');
  }
}
