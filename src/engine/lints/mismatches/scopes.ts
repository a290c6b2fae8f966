/** Statements and chains of links, such as `owner.capital`, that do not fit their scope. */
import { anyOf, quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';
import { NOT_VALID, type NotValid } from './values';

interface Misplaced {
  word: string;
  scope: string;
  accepted: string[];
}

const MISPLACED = {
  severity: 'error',
  topic: 'scope',
  advice: 'Add the links that lead from the scope that it is in to one that it takes.',
  message: ({ word, scope, accepted }: Misplaced): string =>
    `${quote(word)} cannot be used in scope ${scope}: it needs ${anyOf(accepted)}`,
  subject: ({ word }: Misplaced): string[] => [word],
} as const;

/** `step` is `prefix:name`, and the name is not what the prefix takes. */
interface UnknownData {
  name: string;
  step: string;
  expected: string;
}

const unknownData = ({ name, step, expected }: UnknownData): string =>
  `${quote(name)} in ${quote(step)} is not ${expected}`;

export const wrongTarget = diagnostic({
  ...MISPLACED,
  code: 'CW243',
  explanation: 'A chain ends in a scope that the field does not take.',
  examples: { invalid: 'a = { ally = capital }', valid: 'a = { ally = capital.owner }' },
  message: ({ word, scope, accepted }: Misplaced) =>
    `${quote(word)} is in scope ${scope}, but ${anyOf(accepted)} is expected`,
});

export const notScope = diagnostic({
  code: 'CW244',
  severity: 'error',
  topic: 'scope',
  explanation: 'A value is not a scope or a chain of links.',
  advice: 'Check the spelling of each link. Completion lists those that can follow.',
  examples: { invalid: 'a = { ally = onwer }', valid: 'a = { ally = owner }' },
  message: (args: NotValid | UnknownData) => ('step' in args ? unknownData(args) : NOT_VALID.message(args)),
  subject: (args) => ('step' in args ? [args.name, args.step] : NOT_VALID.subject(args)),
});

export const misplacedLink = diagnostic({
  ...MISPLACED,
  code: 'CW245',
  explanation: 'A link is used from the wrong scope.',
  examples: { invalid: 'a = { ally = owner.owner }', valid: 'a = { ally = capital.owner }' },
});

export const unsetVariable = diagnostic({
  code: 'CW246',
  severity: 'warning',
  topic: 'reference',
  explanation: 'A variable is never set.',
  advice: 'Set it somewhere, or spell it as it is spelt where it is set.',
  examples: { invalid: 'a = { add_ships = var:size }', valid: 'a = { set_variable = size add_ships = var:size }' },
  message: (args: UnknownData | { name: string }) =>
    'step' in args ? unknownData(args) : `The variable ${quote(args.name)} is never set`,
  subject: (args) => [args.name, 'step' in args ? args.step : undefined],
});

export const wrongScope = diagnostic({
  ...MISPLACED,
  code: 'CW247',
  explanation: 'A trigger, effect or modifier is used in the wrong scope.',
  examples: { invalid: 'a = { capital = { add_gold = 5 } }', valid: 'a = { owner = { add_gold = 5 } }' },
});

export const unknownKeyData = diagnostic({
  code: 'CW248',
  severity: 'error',
  topic: 'scope',
  explanation: 'A key such as `prefix:name` names nothing that the prefix takes.',
  advice: 'Correct the name after the colon, or add its definition.',
  examples: {
    invalid: 'a = { dock:peir = { } }',
    valid: 'a = { dock:pier = { } }',
    beside: { 'common/docks/a.txt': 'pier = { }' },
  },
  message: unknownData,
  subject: ({ name, step }) => [name, step],
});
