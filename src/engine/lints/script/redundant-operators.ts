import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';

/** These count their children, or choose among them. */
const COUNTERS = ['count_triggers', 'calc_true_if', 'switch', 'inverted_switch'];

const redundantOperator = diagnostic({
  code: 'CW251',
  severity: 'hint',
  isStyle: true,
  explanation: 'An `AND` or `OR` changes nothing where it stands.',
  advice: 'Move its children into the block around it.',
  examples: {
    invalid: 'a = { if = { limit = { AND = { is_ai = yes } } } }',
    valid: 'a = { if = { limit = { is_ai = yes } } }',
  },
  message: ({ key }: { key: string }) =>
    `This ${quote(key)} changes nothing: the block around it already means the same`,
  subject: ({ key }) => [key],
});

/** `NOT` over several triggers means `NOR`. Where a game's modders avoid that, `NOT = { OR }` is the clear form. */
export const redundantOperators = ({ notMeansNor }: { notMeansNor: boolean }): Lint => ({
  reports: [redundantOperator],
  keys: ['and', 'or'],
  check(view, { statements }) {
    const isArithmetic = new Map<number, boolean>();
    for (const operator of statements) {
      const { parent } = operator;
      if (!operator.isBlock || !parent) continue;
      const isRedundant = operator.is('or')
        ? parent.is('or', 'nor') || (notMeansNor && parent.is('not'))
        : !parent.is('or', 'nor', 'not', ...COUNTERS);
      if (!isRedundant || !operator.isInTriggersOrEffects) continue;
      // Beside a `value`, these words are arithmetic.
      if (!isArithmetic.has(parent.node)) isArithmetic.set(parent.node, parent.leaf('value') !== undefined);
      if (!isArithmetic.get(parent.node)) view.report(redundantOperator, operator, { key: operator.keyText });
    }
  },
});
