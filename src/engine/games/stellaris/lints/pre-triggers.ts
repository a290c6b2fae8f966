import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';
import type { CheckView } from '../../../lints/view';

const OF_PLANETS = 'has_owner is_homeworld original_owner is_ai has_ground_combat is_capital is_occupied_flag';
const OF_POPS = 'has_owner is_enslaved is_being_purged is_being_assimilated has_planet is_sapient';

const slowTrigger = diagnostic({
  code: 'CW120',
  severity: 'info',
  explanation: 'A trigger of a planet event or job would run faster as a pre-trigger.',
  advice: 'Move it to the block that the message names.',
  examples: {
    path: 'common/pop_jobs/a.txt',
    invalid: 'miner = { possible = { is_enslaved = no } }',
    valid: 'miner = { possible_pre_triggers = { is_enslaved = no } }',
  },
  message: ({ key, better }: { key: string; better: string }) => `${quote(key)} runs faster in ${better}`,
  subject: ({ key }) => [key],
});

export const preTriggers: Lint = {
  reports: [slowTrigger],
  folders: ['events', 'common/pop_jobs'],
  check(view) {
    for (const each of view.blocks) {
      if (!view.isIn('events')) advise(view, each.block('possible'), OF_POPS, 'possible_pre_triggers');
      else if (each.is('planet_event')) advise(view, each.block('trigger'), OF_PLANETS, 'pre_triggers');
    }
  },
};

function advise(view: CheckView, block: Statement | undefined, keys: string, better: string): void {
  for (const leaf of keys.split(' ').flatMap((key) => block?.leaf(key) ?? [])) {
    if (view.isExpanded(leaf) || (leaf.value !== 'yes' && leaf.value !== 'no')) continue;
    view.report(slowTrigger, leaf, { key: leaf.keyText, better });
  }
}
