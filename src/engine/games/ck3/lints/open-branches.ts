import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

const BRANCHES = 'trigger_if = { } trigger_else_if = { }';

const noLastBranch = diagnostic({
  code: 'CW364',
  severity: 'warning',
  explanation: 'A `trigger_else_if` is the last branch, so nothing says what holds when no limit does.',
  advice: 'End with a `trigger_else`, such as `trigger_else = { always = no }`.',
  examples: { invalid: `a = { ${BRANCHES} }`, valid: `a = { ${BRANCHES} trigger_else = { } }` },
  message: () => 'No "trigger_else" follows this "trigger_else_if"',
  subject: () => [],
});

/** This game's own script never leaves the last branch out, though Victoria 3's does. */
export const openBranches: Lint = {
  reports: [noLastBranch],
  keys: ['trigger_else_if'],
  check(view, { statements }) {
    for (const branch of statements)
      if (!branch.next?.is('trigger_else', 'trigger_else_if')) view.report(noLastBranch, branch, {});
  },
};
