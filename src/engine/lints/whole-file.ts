/** The codes for a file of any kind that cannot be read, or not all of it. */
import type { Diagnostic, Severity } from '../base/types';
import { diagnostic, show, type DiagnosticKind } from './diagnostic';

/** What a parser says, and the text that it says it about. */
export interface ParserArgs {
  problem: string;
  text: string;
}

export const AS_THE_PARSER_SAYS = {
  message: ({ problem }: ParserArgs): string => problem,
  subject: ({ text }: ParserArgs): string[] => [text],
};

export const syntaxError = diagnostic({
  code: 'CW001',
  severity: 'error',
  topic: 'syntax',
  explanation: 'A syntax error in script or localisation.',
  advice: 'Balance the braces and quotes first: other diagnostics in the file may only follow from this one.',
  examples: { invalid: 'pay = { add_gold = 5', valid: 'pay = { add_gold = 5 }' },
  ...AS_THE_PARSER_SAYS,
});

const GAPS = {
  unreadable: (detail: string) => `This file was not checked: ${detail}`,
  folder: (detail: string) => `This folder was not checked: ${detail}`,
  failure: (detail: string) => `This file was not checked, because of a fault in CWTools Bridge: ${detail}`,
  overloads: () => 'This file nests too many overloaded blocks, so some were not compared',
  calls: (size: string) => `Calls in this file expand to over ${size}; arguments from here on are not checked`,
  faults: (limit: string) => `This file has over ${limit} problems, and the rest were not looked at`,
  unlisted: (detail: string) => `${detail} to see them`,
  shader: (detail: string) => detail,
};

export const notChecked = diagnostic({
  code: 'CW277',
  severity: 'warning',
  explanation:
    'A file was not checked, or only in part, or has too many diagnostics to list. An error when it was not read.',
  advice: 'Do not take the file for clean. Remove the cause that the message names, or split the file.',
  examples: null,
  isAboutWholeFile: true,
  message: ({ why, detail = '' }: { why: keyof typeof GAPS; detail?: string }) => GAPS[why](detail),
  subject: ({ why }) => [why],
});

/** A diagnostic at the start of a file that no check of that file gave. */
export function aboutFile<Args extends object>(
  kind: DiagnosticKind<Args>,
  args: Args,
  severity?: Severity,
): Diagnostic {
  const start = { line: 0, character: 0 };
  return show({ range: { start, end: start }, severity: severity ?? kind.severity, code: kind.code, args });
}
