import { quote } from '../../../base/quote';
import { lacksDefinition } from '../../../lints/declared-names';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const unknownCategory = diagnostic({
  code: 'CW343',
  severity: 'error',
  topic: 'reference',
  explanation: 'Decisions lie in a category that nothing defines, so they never show.',
  advice: 'Correct its name, or define it in `common/decisions/categories`.',
  examples: {
    path: 'common/decisions/a.txt',
    invalid: 'harbuor = { dredge = { } }',
    valid: 'harbour = { dredge = { } }',
    beside: {
      'rules/b.cwt': 'types = { type[decision_category] = { path = "game/common/decisions/categories" } }',
      'common/decisions/categories/a.txt': 'harbour = { }',
    },
  },
  message: ({ name }: { name: string }) => `There is no decision category ${quote(name)}`,
  subject: ({ name }) => [name],
});

export const decisionCategories: Lint = {
  reports: [unknownCategory],
  needsGame: true,
  folders: ['common/decisions'],
  check(view) {
    const type = view.type('decision_category');
    if (!type || view.folder !== 'common/decisions/') return;
    for (const category of view.blocks) {
      const name = category.keyText;
      if (!view.ask(lacksDefinition, type.name, name)) continue;
      view.report(unknownCategory, category, { name }, { suggest: () => view.nearest(type, name) });
    }
  },
};
