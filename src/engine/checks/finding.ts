import type { FixHint, Severity } from '../base/types';
import type { Rule } from '../schema/rule';
import { quote } from '../base/quote';
import type { Node } from '../syntax/tree';
import { CATALOGUE, type Code } from './catalogue';

export type Wording = string | { message: string; fix?: FixHint };

/** A fault in a statement. Most come from overloads that lose, so the words are put off until one is reported. */
export interface Finding {
  code: Code;
  severity: Severity;
  node: Node;
  at: 'key' | 'value';
  /** How much it counts against the overload that gave it. */
  cost: number;
  word: () => Wording;
  /** The rule for a key that the block lacks. */
  lacks?: Rule;
}

export function finding(
  code: Code,
  node: Node,
  at: Finding['at'],
  word: () => Wording,
  severity: Severity = CATALOGUE[code].severity,
  cost: number = 1,
): Finding {
  return { code, severity, node, at, cost, word, lacks: undefined };
}

/** Adds a finding that says more than "this value does not fit", and takes that one back. */
export function supersede(findings: Finding[], better: Finding): void {
  const general = findings.findIndex(({ code, node }) => code === 'CW240' && node === better.node);
  if (general < 0) findings.push(better);
  else findings[general] = better;
}

const BY_GRAVITY: readonly Severity[] = ['hint', 'info', 'warning', 'error'];

export const gravity = (severity: Severity): number => BY_GRAVITY.indexOf(severity);

export { quote };

export function anyOf(words: readonly string[]): string {
  return words.length <= 1 ? words.join('') : `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;
}

export function suggesting(message: string, nearest: string | undefined): Wording {
  if (nearest === undefined) return message;
  return { message: `${message}. Did you mean ${quote(nearest)}?`, fix: { kind: 'replace', text: nearest } };
}
