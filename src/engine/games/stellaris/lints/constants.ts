import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const undefinedConstant = diagnostic({
  code: 'CW101',
  severity: 'error',
  topic: 'reference',
  explanation: 'An `@constant` is defined neither in its file nor in `common/scripted_variables`.',
  advice: 'Correct its name, or define it at the top of the file.',
  examples: { invalid: 'a = { add_gold = @sum }', valid: '@sum = 5 a = { add_gold = @sum }' },
  message: ({ name }: { name: string }) =>
    `${quote(name)} is defined neither in this file nor in common/scripted_variables`,
  subject: ({ name }) => [name],
});

export const constants: Lint = {
  reports: [undefinedConstant],
  check(view) {
    const uses = view.root.startingWith('@', 'value');
    // Inline scripts may both define and use constants, so this goes by the expanded statements.
    const defined = new Set(uses.length > 0 ? view.root.startingWith('@', 'key').map(({ key }) => key) : []);
    for (const statement of uses) {
      const name = statement.valueText;
      if (defined.has(name.toLowerCase()) || statement.isQuoted || name.includes('[') || view.isDynamic(name)) continue;
      if (view.isSharedConstant(name)) continue;
      const suggest = (): string | undefined => view.nearest('constant', name);
      if (view.hasGame) view.report(undefinedConstant, { statement, at: 'value' }, { name }, { suggest });
      else view.leaveUnchecked();
    }
  },
};
