import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const strayBranch = diagnostic({
  code: 'CW238',
  severity: 'error',
  explanation: 'An `else` or `else_if` does not follow an `if` or `else_if`.',
  advice: 'Move it to just after its `if`, or make it an `if`.',
  examples: {
    invalid: 'a = { else = { add_gold = 5 } }',
    valid: 'a = { if = { add_gold = 1 } else = { add_gold = 5 } }',
  },
  message: ({ key }: { key: string }) => `An ${quote(key)} in this block does not follow an "if" or "else_if"`,
  subject: ({ key }) => [key],
});

export const strayBranches: Lint = {
  reports: [strayBranch],
  keys: ['else', 'else_if'],
  check(view, { statements }) {
    const parents = new Map(
      statements.map((each) => (each.isInEffects ? each.parent : undefined)).map((each) => [each?.node, each]),
    );
    for (const parent of parents.values()) {
      if (!parent) continue;
      const { children } = parent;
      const blocks = children.filter((child) => child.isBlock);
      const stray = blocks.find((block, i) => block.is('else', 'else_if') && !blocks[i - 1]?.is('if', 'else_if'));
      if (!stray) continue;
      const isNestedElse = parent.is('if') && parent.all('else').length > 0 && parent.all('if').length === 0;
      if (isNestedElse || children.some((child) => child.isConditional) || parent.mayHoldMore) continue;
      view.report(strayBranch, parent, { key: stray.keyText });
    }
  },
};
