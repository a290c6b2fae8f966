/** Whether the event targets that an event and those it calls use have been saved by then. */
import { NO_NAME } from '../../../base/names';
import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import { collectEventGraph, Graph, unitOf } from './event-graph';

/** `user` is the definition that uses the target, unless the event does so itself. */
type Unsaved = { target: string; user?: string; isSaved: boolean };

const caller = (effects: string): string =>
  `event = { id = a.1 immediate = { ${effects} country_event = { id = a.2 } } }`;

const UNSAVED = {
  topic: 'reference',
  advice: 'Save it with `save_event_target_as` before each call that leads here, or correct its name.',
  message: ({ target, user, isSaved }: Unsaved): string => {
    const who = user === undefined ? 'This event' : `This event leads to ${user}, which`;
    return `${who} uses the event target ${quote(target)}, but ${isSaved ? 'not every way here saves it' : 'nothing saves it'}`;
  },
  subject: ({ target }: Unsaved): string[] => [target],
} as const;
const CALLERS = { path: 'events/a.txt', invalid: caller(''), valid: caller('save_event_target_as = rival') };

const unsavedTarget = diagnostic({
  ...UNSAVED,
  code: 'CW220',
  severity: 'error',
  explanation:
    'An event needs an event target that its callers do not save. A warning when something saves it, but not on every path.',
  examples: {
    ...CALLERS,
    beside: { 'events/b.txt': 'event = { id = a.2 immediate = { ally = event_target:rival } }' },
  },
});

const neverSavedTarget = diagnostic({
  ...UNSAVED,
  code: 'CW221',
  severity: 'warning',
  explanation: 'An event tests whether an event target exists, and nothing saves it.',
  examples: {
    ...CALLERS,
    beside: { 'events/b.txt': 'event = { id = a.2 trigger = { exists = event_target:rival } }' },
  },
});

export const eventTargets: Lint = {
  reports: [unsavedTarget, neverSavedTarget],
  needsGame: true,
  folders: ['events'],
  facts: { common: collectEventGraph, events: collectEventGraph, map: collectEventGraph },
  check(view) {
    const graph = view.ask((project) => new Graph(project));
    for (const block of view.blocks) {
      const event = view.ask(unitOf, 'event', block.leaf('id')?.value);
      if (event === NO_NAME || block.mayHoldMore) continue;
      for (const id of graph.candidates(event)) {
        const users = graph.usersOf(event, id);
        if (users.length === 0 || graph.has(event, id)) continue;
        const target = view.text(id);
        const isSaved = view.holds('savedAs', target);
        const isGuarded = users.every((user) => [user, event].some((each) => graph.unit(each).guards.has(id)));
        if (isGuarded && isSaved) continue;
        const [user] = users.includes(event) ? [] : users.map((each) => view.text(each).replace(/^\w+:/, '')).sort();
        const severity = isSaved || isGuarded ? 'warning' : 'error';
        view.report(isGuarded ? neverSavedTarget : unsavedTarget, block, { target, user, isSaved }, { severity });
      }
    }
  },
};
