import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { Statement } from '../statement';

const strayBranch = diagnostic({
  code: 'CW238',
  severity: 'error',
  explanation: 'An `else`, `else_if` or their `trigger_` form has no `if` before it.',
  advice: 'Move it to just after its `if`, or make it an `if`.',
  examples: {
    invalid: 'a = { else = { add_gold = 5 } }',
    valid: 'a = { if = { add_gold = 1 } else = { add_gold = 5 } }',
  },
  message: ({ key, opener }: { key: string; opener: string }) => `The ${quote(key)} here follows no ${quote(opener)}`,
  subject: ({ key }) => [key],
  editsTitle: ({ opener }) => `Change to ${quote(opener)}`,
});

export const strayBranches: Lint = {
  reports: [strayBranch],
  keys: ['else', 'else_if', 'trigger_else', 'trigger_else_if'],
  check(view, { statements }) {
    const parents = new Map(statements.map(({ parent }) => [parent?.node, parent]));
    for (const parent of parents.values()) {
      if (!parent?.parent) continue;
      const { checksBranchesByBlock: byBlock = false } = view.vocabulary;
      for (const [stray, opener] of [...straysIn(parent, '', byBlock), ...straysIn(parent, 'trigger_', byBlock)]) {
        if (parent.mayHoldMore || parent.children.some((child) => child.isConditional)) break;
        const edits = stray.block('limit') && [{ ...stray.place(), text: opener }];
        const related = byBlock ? [{ ...stray.place(), message: 'The branch' }] : undefined;
        view.report(strayBranch, byBlock ? parent : stray, { key: stray.keyText, opener }, { edits, related });
        if (byBlock) break;
      }
    }
  },
};

function straysIn(parent: Statement, prefix: string, isStrict: boolean): [Statement, string][] {
  const [opener, middle, last] = ['if', 'else_if', 'else'].map((key) => prefix + key);
  // The older games also take the other branches inside the first.
  let isOpen = parent.is(opener, middle) && (!isStrict || parent.all(last).length > 0);
  const strays: [Statement, string][] = [];
  for (const child of parent.children) {
    if (!child.isBlock) continue;
    if (!isOpen && child.is(middle, last)) strays.push([child, opener]);
    if (child.is(opener, middle)) isOpen = true;
    else if (child.is(last)) isOpen = parent.is(opener, middle) && parent.all(opener).length > 0;
  }
  return strays;
}
