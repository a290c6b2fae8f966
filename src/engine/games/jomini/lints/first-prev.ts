import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';

const STAYS = 'and or not nor nand if else_if else limit trigger trigger_if trigger_else_if trigger_else hidden_effect';
const SAME_SCOPE = STAYS.split(' ');

const event = (effects: string): string => `a.1 = { immediate = { ${effects} } }`;

const nothingBefore = diagnostic({
  code: 'CW363',
  severity: 'warning',
  topic: 'scope',
  explanation: '`prev` stands in an event, decision or journal entry before anything has changed the scope.',
  advice: 'Remove it, or name the scope that is meant.',
  examples: { path: 'events/a.txt', invalid: event('prev = { }'), valid: event('capital = { prev = { } }') },
  message: () => 'There is no previous scope here',
  subject: () => [],
});

/** Whether only blocks that keep the scope lie between it and a field of its definition. */
function isAtStart(statement: Statement): boolean {
  const above: Statement[] = [];
  for (let each = statement.parent; each?.parent; each = each.parent) above.unshift(each);
  // A scripted effect or trigger among events has its caller's scopes.
  return above.length > 1 && !above[0].hasPrefix && above.slice(2).every((each) => each.is(...SAME_SCOPE));
}

export const firstPrev: Lint = {
  reports: [nothingBefore],
  folders: ['events', 'common/decisions', 'common/journal_entries'],
  keys: ['prev'],
  check(view, { statements }) {
    for (const statement of statements.filter(isAtStart)) view.report(nothingBefore, statement, {});
  },
};
