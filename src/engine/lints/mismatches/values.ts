/** Values that fit none of the fields that the rules allow. */
import { quote } from '../../base/quote';
import { diagnostic } from '../diagnostic';

/** A bare value has no `key`. */
export interface NotValid {
  value: string;
  key?: string;
  expected: string;
}

export const NOT_VALID = {
  advice: 'Write one of the forms that the message lists. Completion lists the names that fit.',
  message: ({ value, key, expected }: NotValid): string =>
    `${quote(value)} is not valid ${key === undefined ? 'here' : `for ${quote(key)}`}: expected ${expected}`,
  subject: ({ value, key }: { value: string; key?: string }): (string | undefined)[] => [value, key],
};

export const wrongValue = diagnostic({
  ...NOT_VALID,
  code: 'CW240',
  severity: 'error',
  topic: 'reference',
  explanation: 'A value does not fit its field. A warning for a flag or variable that is never set.',
  examples: { invalid: 'a = { add_gold = much }', valid: 'a = { add_gold = 5 }' },
  message: (args: NotValid | { value: string; type: string; subtype: string }) =>
    'type' in args
      ? `The ${args.type} ${quote(args.value)} is not of the kind "${args.subtype}"`
      : NOT_VALID.message(args),
});

export const notNumber = diagnostic({
  ...NOT_VALID,
  code: 'CW249',
  severity: 'warning',
  explanation: 'A value is neither a number in range nor a known variable or value.',
  examples: { invalid: 'a = { add_ships = 500 }', valid: 'a = { add_ships = 5 }' },
});

export const tooPrecise = diagnostic({
  ...NOT_VALID,
  code: 'CW270',
  severity: 'warning',
  explanation: 'A number has more than three decimals where the game keeps only three.',
  advice: 'Round it to three decimals.',
  examples: { invalid: 'a = { add_share = 0.1234 }', valid: 'a = { add_share = 0.123 }' },
});

export const fraction = diagnostic({
  ...NOT_VALID,
  code: 'CW271',
  severity: 'warning',
  explanation: 'A fraction stands where a whole number or variable belongs.',
  advice: 'Round it to a whole number.',
  examples: { invalid: 'a = { add_ships = 1.5 }', valid: 'a = { add_ships = 2 }' },
});

export const notAliasKey = diagnostic({
  ...NOT_VALID,
  code: 'CW267',
  severity: 'error',
  explanation: 'A value is not the name of a trigger, effect or modifier.',
  examples: { invalid: 'a = { export_trigger = add_gold }', valid: 'a = { export_trigger = is_ai }' },
});

export const missingFile = diagnostic({
  code: 'CW113',
  severity: 'error',
  topic: 'reference',
  explanation: 'A file does not exist. A warning when it exists in other letter case.',
  advice: 'Add the file, or spell its path as it is on disk.',
  examples: { invalid: 'a = { show = gfx/b.dds }', valid: 'a = { show = gfx/a.dds }', beside: { 'gfx/a.dds': '' } },
  message: ({ path, onDisk }: { path: string; onDisk?: string }) =>
    onDisk === undefined
      ? `There is no file ${quote(path)}`
      : `${quote(path)} is spelt ${quote(onDisk)} on disk, so the game will not find it on Linux`,
  subject: ({ path }) => [path],
});

export const quotedKey = diagnostic({
  code: 'CW122',
  severity: 'info',
  topic: 'localisation',
  explanation: 'A quoted text is also a localisation key, so the quotes are probably a slip.',
  advice: 'Remove the quotes, unless the key itself is meant to be shown.',
  examples: { invalid: 'a = { set_title = "hello" }', valid: 'a = { set_title = hello }' },
  message: ({ value }: { value: string }) =>
    `${quote(value)} is a localisation key, but the quotes make it literal text`,
  subject: ({ value }) => [value],
  fix: ({ value }) => ({ kind: 'replace', text: value }),
});

type Undeclared = { value: string; set: string };

const undeclared = ({ value, set }: Undeclared): string =>
  `${quote(value)} cannot be checked: the rules use ${set} and do not define it`;

export const undeclaredEnum = diagnostic({
  code: 'CW998',
  severity: 'info',
  explanation: 'The rules name an enum that they do not define, so a value cannot be checked.',
  advice: "The script may well be right. Compare it with the game's own, and tell the rules' maintainers.",
  examples: { invalid: 'a = { set_mood = calm }', valid: 'a = { add_gold = 5 }' },
  message: undeclared,
  subject: NOT_VALID.subject,
});

export const otherFault = diagnostic({
  code: 'CW999',
  severity: 'error',
  explanation: 'A fault with no code of its own, such as missing quotes or a scope where a number belongs.',
  advice: 'Write the form that the message asks for.',
  examples: { invalid: 'a = { set_motto = onward }', valid: 'a = { set_motto = "onward" }' },
  message: (args: NotValid | Undeclared | { value: string; needsQuotes: true }) => {
    if ('needsQuotes' in args) return `${quote(args.value)} must be in quotes`;
    return 'set' in args ? undeclared(args) : NOT_VALID.message(args);
  },
  subject: NOT_VALID.subject,
  fix: (args) => ('needsQuotes' in args ? { kind: 'replace', text: `"${args.value}"` } : undefined),
});
