import type { Name } from '../base/names';
import type { Severity } from '../base/types';
import type { Script } from '../expand/script';
import type { Field } from '../schema/field';
import type { NameSet } from '../schema/name-sets';
import type { Block, Limit, Rule, Section } from '../schema/rule';
import type { Scope, ScopeList } from '../schema/scopes';
import { type Node, ROOT, Kind } from '../syntax/tree';
import type { Place } from '../vfs/source-file';
import type { Step } from './chains';
import type { Project } from './project';

/** The ways in which a value can fit none of its fields. */
export type WrongValue =
  'wrongValue' | 'fraction' | 'tooPrecise' | 'notNumber' | 'notAliasKey' | 'notScope' | 'scopeOrNumber';

/** How a statement differs from the rules. `lints/mismatches` gives each kind its code and words. */
export type Reason =
  | { kind: 'unexpected'; block: Block }
  | { kind: 'undescribed' | 'unquoted' | 'quotedKey' | 'untypedModifier' }
  | { kind: 'otherSubtype'; section: Section }
  | { kind: 'probableTypo'; builtIn: string }
  | { kind: 'forbidden'; rule: Rule }
  | { kind: 'tooFew' | 'tooMany'; limits: Limit[]; count: number }
  | { kind: 'missingText'; key: Name; language: string }
  | { kind: WrongValue; fields: readonly Field[]; unknownLink?: Name }
  | { kind: 'undeclaredSet' | 'wrongSubtype'; set: NameSet }
  | { kind: 'missingFile'; path: string; onDisk?: string }
  | { kind: 'wrongScope' | 'wrongTarget'; scope: Scope; accepted: ScopeList }
  | { kind: 'misplacedLink' | 'unsetVariable' | 'unknownData'; scope: Scope; step: Step };

/** The key or the value of a statement. */
export interface Site {
  node: Node;
  at: 'key' | 'value';
}

/** Most come from overloads that lose, so one holds only what is at hand. */
export interface Mismatch extends Site {
  reason: Reason;
  severity: Severity;
  /** How much it counts against the overload that gave it. */
  cost: number;
}

export function mismatch(reason: Reason, node: Node, at: Site['at'], severity: Severity, cost: number = 1): Mismatch {
  return { reason, node, at, severity, cost };
}

export const isUnexpected = ({ reason: { kind } }: Mismatch): boolean =>
  kind === 'unexpected' || kind === 'undescribed' || kind === 'otherSubtype' || kind === 'probableTypo';

const BY_GRAVITY: readonly Severity[] = ['hint', 'info', 'warning', 'error'];

export const gravity = (severity: Severity): number => BY_GRAVITY.indexOf(severity);

export function placeOf(project: Project, script: Script, { node, at }: Site): Place {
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
