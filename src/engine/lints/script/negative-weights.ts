import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';

const negativeWeight = diagnostic({
  code: 'CW334',
  severity: 'warning',
  explanation: 'An entry of a random list has a weight below zero.',
  advice: 'Give it a weight of 0, and let its modifiers add to that.',
  examples: { invalid: 'a = { random_list = { -5 = { } } }', valid: 'a = { random_list = { 5 = { } } }' },
  message: ({ weight }: { weight: string }) => `The weight ${weight} is negative, which can make the whole list fail`,
  subject: ({ weight }) => [weight],
});

export const negativeWeights: Lint = {
  reports: [negativeWeight],
  keys: ['random_list', 'locked_random_list', 'random_events', 'random_on_actions'],
  check(view, { statements }) {
    for (const entry of statements.flatMap((list) => list.children)) {
      if (Number(entry.key) < 0) view.report(negativeWeight, entry, { weight: entry.key });
    }
  },
};
