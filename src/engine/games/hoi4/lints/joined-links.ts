import { quote } from '../../../base/quote';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint } from '../../../lints/lint';

/** PREVPREV, FROM_FROM and their like, as other games write them, each with this game's form. */
const JOINED = new Map(
  ['PREV', 'FROM'].flatMap((word) =>
    [2, 3, 4].flatMap((count) => {
      const steps = Array<string>(count).fill(word);
      return ['', '_'].map((joint) => [steps.join(joint).toLowerCase(), steps.join('.')] as const);
    }),
  ),
);

const joinedLink = diagnostic({
  code: 'CW336',
  severity: 'error',
  topic: 'scope',
  explanation: 'A scope is written `PREVPREV` or `FROM_FROM`, as in other games.',
  advice: 'Join the words with a dot.',
  examples: { invalid: 'a = { PREVPREV = { } }', valid: 'a = { PREV.PREV = { } }' },
  replaces: 'CW262',
  message: ({ word }: { word: string }) => `This game has no scope ${quote(word)}`,
  subject: ({ word }) => [word],
});

export const joinedLinks: Lint = {
  reports: [joinedLink],
  keys: [...JOINED.keys()],
  check(view, { statements }) {
    for (const statement of statements.filter(({ isBlock }) => isBlock))
      view.report(joinedLink, statement, { word: statement.keyText }, { suggest: () => JOINED.get(statement.key) });
  },
};
