import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const LIMITS = ['is_triggered_only', 'mean_time_to_happen', 'fire_only_once', 'base'];

const polledEvent = diagnostic({
  code: 'CW107',
  severity: 'info',
  explanation: 'Nothing limits when an event fires, so the game tests it every day.',
  advice: 'Add `is_triggered_only = yes` and fire it from an on_action or another event.',
  examples: {
    path: 'events/a.txt',
    invalid: 'event = { id = a.1 }',
    valid: 'event = { id = a.1 is_triggered_only = yes }',
  },
  message: () => 'The game tests this event every day. Add is_triggered_only, mean_time_to_happen or fire_only_once',
  subject: ({ id }: { id?: string }) => [id],
});

export const polledEvents: Lint = {
  reports: [polledEvent],
  folders: ['events'],
  check(view) {
    for (const event of view.blocks) {
      if (LIMITS.some((key) => event.all(key).length > 0)) continue;
      if (event.block('trigger')?.leaf('always')?.value === 'no' || event.mayHoldMore) continue;
      view.report(polledEvent, event, { id: event.leaf('id')?.valueText });
    }
  },
};
