import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';

const overwrittenValue = diagnostic({
  code: 'CW335',
  severity: 'warning',
  explanation: 'A formula sets its `value` after it has calculated one, which throws that away.',
  advice: 'Put `value` first, or make it an `add`.',
  examples: {
    path: 'common/script_values/a.txt',
    invalid: 'fare = { add = 2 value = 5 }',
    valid: 'fare = { value = 5 add = 2 }',
  },
  message: ({ key }: { key: string }) => `This "value" throws away the result of the ${quote(key)} before it`,
  subject: ({ key }) => [key],
  editsTitle: () => 'Change to "add"',
});

export const overwrittenValues: Lint = {
  reports: [overwrittenValue],
  keys: ['add', 'subtract', 'multiply', 'divide'],
  check(view, { statements }) {
    const formulas = new Map(statements.map(({ parent }) => [parent?.node, parent]));
    for (const formula of formulas.values()) {
      let pending: Statement | undefined;
      for (const step of formula?.children ?? []) {
        if (step.is('add', 'subtract', 'multiply', 'divide')) pending = step;
        else if (step.is('save_temporary_value_as')) pending = undefined;
        else if (pending && step.is('value') && step.operator === '=') {
          view.report(overwrittenValue, step, { key: pending.keyText }, { edits: [{ ...step.place(), text: 'add' }] });
          pending = undefined;
        }
      }
    }
  },
};
