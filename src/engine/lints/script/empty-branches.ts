import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { Statement } from '../statement';
import type { CheckView } from '../view';

const emptyBranch = diagnostic({
  code: 'CW121',
  severity: 'warning',
  isStyle: true,
  explanation:
    'An `if` or `else_if` holds nothing but its `limit`. Information when it holds a comment, or only tests a variable.',
  advice: 'Move the effects that it should guard inside its braces, or remove it.',
  examples: {
    invalid: 'a = { if = { limit = { is_ai = yes } } add_gold = 5 }',
    valid: 'a = { if = { limit = { is_ai = yes } add_gold = 5 } }',
  },
  message: ({ key }: { key: string }) => `This ${quote(key)} does nothing: it holds no more than its limit`,
  subject: ({ key }) => [key],
});

export const emptyBranches: Lint = {
  reports: [emptyBranch],
  keys: ['if', 'else_if'],
  check(view, { statements }) {
    for (const branch of statements) {
      if (!branch.isBlock || !branch.children.every((child) => child.is('limit'))) continue;
      // An empty branch before an `else` is a way to say "unless".
      if (branch.next?.is('else', 'else_if') || !branch.isInTriggersOrEffects || branch.mayHoldMore) continue;
      const severity = isMeant(view, branch) ? 'info' : 'warning';
      view.report(emptyBranch, branch, { key: branch.keyText }, { severity });
    }
  },
};

/** The games keep such branches around what they have commented out, and to make a variable count as used. */
function isMeant({ bytes }: CheckView, { span }: Statement): boolean {
  return /#|\b(exists\s*=\s*\w*var:|has_\w*variable\b)/.test(bytes.toString('latin1', span.start, span.end));
}
