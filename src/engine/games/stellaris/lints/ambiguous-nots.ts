import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const ambiguousNot = diagnostic({
  code: 'CW223',
  severity: 'info',
  isStyle: true,
  explanation: 'A `NOT` has several children, so it reads as "not all" but means "none".',
  advice: 'Write `NOR` to keep what it does, or `NAND` if "not all" was meant.',
  examples: {
    invalid: 'a = { if = { limit = { NOT = { is_ai = yes always = no } } } }',
    valid: 'a = { if = { limit = { NOR = { is_ai = yes always = no } } } }',
  },
  message: () => '"NOT" with several triggers is true when none is. Say which you mean: NOR or NAND',
  subject: () => [],
  editsTitle: () => 'Change to NOR, which means the same',
});

export const ambiguousNots: Lint = {
  reports: [ambiguousNot],
  keys: ['not'],
  check(view, { statements }) {
    for (const not of statements) {
      const { children } = not;
      if (children.length < 2 || children.some((child) => child.isConditional) || !not.isInTriggersOrEffects) continue;
      view.report(ambiguousNot, not, {}, { edits: [{ ...not.place('key'), text: 'NOR' }] });
    }
  },
};
