import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';
import type { Statement } from '../../../lints/statement';

/** Each entry names a narrow iterator, then the wide one and the keys that must be nested in that, in order. */
const SECTION = 'list_merge_optimisations';
const TARGETS = ['root', 'from', 'fromfrom'];

const narrowerIterator = diagnostic({
  code: 'CW269',
  severity: 'hint',
  isStyle: true,
  explanation: 'A narrower iterator does the same faster.',
  advice: 'Use the iterator that the message names, from the scope that the condition tests for.',
  examples: {
    invalid: 'a = { every_state = { limit = { is_owned_by = ROOT } } }',
    valid: 'a = { every_owned_state = { } }',
    beside: { 'rules/b.cwt': `${SECTION} = { every_owned_state = { every_state limit is_owned_by } }` },
  },
  message: ({ better }: { key: string; better: string }) =>
    `${quote(better)} does the same, and looks at fewer candidates`,
  subject: ({ key }) => [key],
});

export const narrowerIterators: Lint = {
  reports: [narrowerIterator],
  keys: (rules) => rules.ruleLists(SECTION).flatMap(({ words }) => words.slice(0, 1)),
  check(view, { statements }) {
    const merges = view.ruleLists(SECTION).filter(({ words }) => words.length > 1);
    for (const iterator of statements) {
      const merge = merges.find(({ words }) => iterator.is(words[0]) && contains(iterator, words, 1));
      if (!merge || !iterator.isInTriggersOrEffects) continue;
      view.report(narrowerIterator, iterator, { key: iterator.keyText, better: merge.key });
    }
  },
};

function contains(parent: Statement, path: string[], level: number): boolean {
  return parent.all(path[level]).some((child) => {
    if (level < path.length - 1) return contains(child, path, level + 1);
    return level > 1 || child.isBlock || TARGETS.includes(child.value ?? '');
  });
}
