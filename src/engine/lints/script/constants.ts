import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';

const undefinedConstant = diagnostic({
  code: 'CW101',
  severity: 'error',
  topic: 'reference',
  explanation: 'An `@constant` is not defined in its file nor, in Stellaris, in `common/scripted_variables`.',
  advice: 'Correct its name, or define it at the top of the file.',
  examples: { invalid: 'a = { add_gold = @sum }', valid: '@sum = 5 a = { add_gold = @sum }' },
  message: ({ name, folder }: { name: string; folder?: string }) =>
    `${quote(name)} is ${folder ? `defined neither in this file nor in ${folder}` : 'not defined in this file'}`,
  subject: ({ name }) => [name],
});

export const constants: Lint = {
  reports: [undefinedConstant],
  check(view) {
    const folder = view.ask(({ dialect }) => dialect.constantsFolder);
    const uses = view.constantsAt('value');
    // Inline scripts may both define and use constants, so this goes by the expanded statements.
    const defined = new Set(uses.length > 0 ? view.constantsAt('key').map(({ key }) => key) : []);
    for (const statement of uses) {
      const name = statement.valueText;
      if (defined.has(name.toLowerCase()) || statement.isQuoted || /[[!]/.test(name) || view.isDynamic(name)) continue;
      if (view.isSharedConstant(name)) continue;
      const suggest = (): string | undefined => view.nearest('constant', name);
      if (view.hasGame || !folder)
        view.report(undefinedConstant, { statement, at: 'value' }, { name, folder }, { suggest });
      else view.leaveUnchecked();
    }
  },
};
