import { quote } from '../../base/quote';
import type { Project } from '../../resolve/project';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';

const comparedEffect = diagnostic({
  code: 'CW362',
  severity: 'warning',
  topic: 'syntax',
  explanation: 'An effect is written with an operator that compares.',
  advice: 'Write `=`.',
  examples: { invalid: 'a = { add_gold == 5 }', valid: 'a = { add_gold = 5 }' },
  message: ({ key, operator }: { key: string; operator: string }) =>
    `${quote(key)} compares nothing, so it takes "=" and not ${quote(operator)}`,
  subject: ({ key }) => [key],
  editsTitle: () => 'Change to "="',
});

/** An effect that is named by a noun, such as `prestige`, may also be a value. Scopes are saved among triggers too. */
function isEffect({ rules, names }: Project, key: string): boolean {
  const isIn = (group: string): boolean => rules.group(group).literals.has(names.id(key));
  return (
    /^(add|change|clear|clr|remove|save|set)_/.test(key) && isIn('effect') && (/^save/.test(key) || !isIn('trigger'))
  );
}

export const comparedEffects: Lint = {
  reports: [comparedEffect],
  check(view) {
    for (const statement of view.root.comparisonsWithin()) {
      const { key, keyText, operator } = statement;
      if (!view.ask(isEffect, key)) continue;
      const start = view.isExpanded(statement) ? -1 : view.bytes.indexOf(operator, statement.place().end);
      const edits = start < 0 ? undefined : [{ start, end: start + operator.length, text: '=' }];
      view.report(comparedEffect, statement, { key: keyText, operator }, { edits });
    }
  },
};
