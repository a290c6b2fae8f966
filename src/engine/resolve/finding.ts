import { quote } from '../base/quote';
import type { FixHint, Severity } from '../base/types';
import type { Script } from '../expand/script';
import type { Rule } from '../schema/rule';
import { type Node, ROOT, Kind } from '../syntax/tree';
import type { Place } from '../vfs/source-file';
import { CATALOGUE, type Code } from './catalogue';
import type { Project } from './project';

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

export function anyOf(words: readonly string[]): string {
  return words.length <= 1 ? words.join('') : `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;
}

export function suggesting(message: string, nearest: string | undefined): Wording {
  if (nearest === undefined) return message;
  return { message: `${message}. Did you mean ${quote(nearest)}?`, fix: { kind: 'replace', text: nearest } };
}

export function placeOf(project: Project, script: Script, { node, at }: Finding): Place {
  const { tree } = script;
  const file = project.workspace.files[script.sourceOf(node)];
  if (node === ROOT) return { file, start: 0, end: 0 };
  const kind = tree.kind(node);
  const valueStart = tree.valueStart(node);
  if (at === 'key' && kind <= Kind.Block) {
    return { file, start: tree.start(node), end: Math.max(tree.start(node), Math.min(tree.keyEnd(node), valueStart)) };
  }
  return { file, start: valueStart, end: tree.hasBody(node) ? valueStart + 1 : tree.end(node) };
}
