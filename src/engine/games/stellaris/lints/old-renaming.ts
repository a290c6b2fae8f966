import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const oldForm = diagnostic({
  code: 'CW253',
  severity: 'info',
  isStyle: true,
  explanation: '`set_empire_name` or `set_planet_name` has a block; `set_name` replaces both.',
  advice: 'Use `set_name` in the scope of the empire or planet.',
  examples: { invalid: 'a = { set_empire_name = { name = hello } }', valid: 'a = { set_name = hello }' },
  message: ({ key }: { key: string }) => `${quote(key)} is an old form: use "set_name"`,
  subject: ({ key }) => [key],
});

export const oldRenaming: Lint = {
  reports: [oldForm],
  keys: ['set_empire_name', 'set_planet_name'],
  check(view, { statements }) {
    for (const each of statements)
      if (each.isBlock && each.isInEffects) view.report(oldForm, each, { key: each.keyText });
  },
};
