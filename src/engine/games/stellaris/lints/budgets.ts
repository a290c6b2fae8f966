import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const unbudgeted = diagnostic({
  code: 'CW999',
  variant: 'budget',
  severity: 'warning',
  explanation: 'No `ai_budget` covers an economic category. A hint unless it has `use_for_ai_budget`.',
  advice: 'Add a budget for it, or give it a parent that has one.',
  examples: {
    path: 'common/economic_categories/a.txt',
    invalid: 'docks = { use_for_ai_budget = yes }',
    valid: 'docks = { parent = ships }',
    beside: { 'common/ai_budget/a.txt': 'a = { category = ships }' },
  },
  message: ({ category }: { category: string }) =>
    `No ai_budget has ${quote(category)} or an ancestor as its category, so the AI cannot spend on it`,
  subject: ({ category }) => [category],
});

export const budgets: Lint = {
  reports: [unbudgeted],
  needsGame: true,
  folders: ['common/economic_categories'],
  facts: {
    'common/ai_budget'(view) {
      for (const entry of view.blocks) view.relate('budget', entry.leaf('category')?.value);
    },
    'common/economic_categories'(view) {
      for (const category of view.blocks) view.relate('categoryParent', category.key, category.leaf('parent')?.value);
    },
  },
  check(view) {
    for (const category of view.blocks) {
      const line = new Set([category.key]);
      for (const each of line) for (const parent of view.related('categoryParent', each)) line.add(parent);
      if ([...line].some((each) => view.holds('budget', each))) continue;
      // Many categories only produce, and need no budget.
      const severity = category.leaf('use_for_ai_budget')?.value === 'yes' ? 'warning' : 'hint';
      view.report(unbudgeted, category, { category: category.keyText }, { severity });
    }
  },
};
