/** Statements that the rules do not expect where they stand. */
import { quote } from '../../base/quote';
import { diagnostic, type DiagnosticKind } from '../diagnostic';

/** `word` is the key, or the bare value. */
export type Unexpected = { word?: string } & (
  | { why: 'undescribed' | 'bareBlock' | 'typo' | 'takesBlock' }
  | { why: 'bareValue'; isKey: boolean }
  | { why: 'notInList' | 'takesValue'; expected: string }
  | { why: 'otherSubtype'; subtype: string; negated: boolean }
  | { why: 'otherGroup'; is: string; takes: string }
  | { why: 'unknown'; group?: string; names?: string }
);

function message(args: Unexpected): string {
  const word = quote(args.word ?? '');
  switch (args.why) {
    case 'undescribed':
      return 'This is not checked: the rules do not say what the block around it takes';
    case 'bareBlock':
      return 'A block without a key is not expected here';
    case 'bareValue':
      return `${word} is not expected on its own here${args.isKey ? ': "=" and a value must follow it' : ''}`;
    case 'notInList':
      return `${word} is not valid here: expected ${args.expected}`;
    case 'typo':
      return `${word} is not built in or defined here`;
    case 'takesBlock':
      return `${word} takes a block, not a single value`;
    case 'takesValue':
      return `${word} takes ${args.expected}, not a block`;
    case 'otherSubtype':
      return `${word} belongs in a definition that is ${args.negated ? 'not ' : ''}of the kind ${quote(args.subtype)}`;
    case 'otherGroup':
      return `${word} is ${args.is === 'effect' ? 'an' : 'a'} ${args.is}, but this block takes ${args.takes}s`;
    case 'unknown':
      return `${word} is not ${args.group ? `a known ${args.group}` : 'expected here'}${args.names ? `, and is not ${args.names}` : ''}`;
  }
}

const unexpected = (code: string, explanation: string, invalid: string): DiagnosticKind<Unexpected> =>
  diagnostic({
    code,
    severity: 'error',
    explanation,
    advice: 'Check its spelling and the block that it is in. Completion lists what fits there.',
    examples: { invalid, valid: 'a = { add_gold = 5 }' },
    message,
    subject: ({ word }) => [word],
  });

const OF_THE_GAME = 'A warning when only a missing game could define the key.';

/** By the `Kind` of the statement. */
export const UNEXPECTED = [
  unexpected('CW262', `An unexpected \`key = value\`. ${OF_THE_GAME}`, 'a = { add_glod = 5 }'),
  unexpected('CW263', `An unexpected \`key = { }\`. ${OF_THE_GAME}`, 'a = { add_gold = { } }'),
  unexpected('CW264', 'An unexpected bare value.', 'a = { add_gold }'),
  unexpected('CW265', 'An unexpected bare block.', 'a = { { add_gold = 5 } }'),
];

export const forbiddenForm = diagnostic({
  code: 'CW272',
  severity: 'error',
  explanation: 'The rules mark this form as a mistake, and say why.',
  advice: 'Write the form that the message names.',
  examples: { invalid: 'a = { win = no }', valid: 'a = { win = yes }' },
  message: ({ reason }: { key: string; reason: string }) => reason,
  subject: ({ key }) => [key],
});

export const untypedModifier = diagnostic({
  code: 'CW273',
  severity: 'warning',
  explanation: 'A generated modifier has no modifier type.',
  advice: 'Define a modifier type of the same name.',
  examples: {
    path: 'common/docks/a.txt',
    invalid: 'pier = { pier_speed = 1 }',
    valid: 'quay = { quay_speed = 1 }',
    beside: { 'common/modifier_types/a.txt': 'quay_speed = { }' },
  },
  message: ({ key }: { key: string }) => `The modifier ${quote(key)} has no modifier type of that name`,
  subject: ({ key }) => [key],
});
