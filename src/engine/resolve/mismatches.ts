import { distance } from 'fastest-levenshtein';
import type { Severity } from '../base/types';
import { FieldKind } from '../schema/field';
import type { Block, Limit, Rule, Section } from '../schema/rule';
import type { Scope, ScopeList } from '../schema/scopes';
import { Kind, Slot, type Node, type Tree } from '../syntax/tree';
import type { Matcher } from './matcher';
import { isUnexpected, mismatch, type Mismatch } from './mismatch';
import type { Project } from './project';
import { ValueMismatches } from './value-mismatches';

/** Records, with its severity and cost, a statement that is unexpected, misplaced, missing or repeated. */
export class Mismatches {
  /** What rule errors count as in the type being walked. */
  severity: Severity = 'error';
  readonly values: ValueMismatches;

  constructor(
    project: Project,
    matcher: Matcher,
    private readonly tree: Tree,
    private readonly findings: Mismatch[],
  ) {
    this.values = new ValueMismatches(project, matcher, tree, findings, this);
  }

  unexpected(node: Node, block: Block, owner: Rule | undefined): void {
    const { tree, findings } = this;
    // What is inside goes unexamined, so this overload explains that much less.
    const cost = 1.5 + (tree.after(node) - node) / Slot.Width;
    const at = tree.kind(node) >= Kind.BareValue ? 'value' : 'key';
    // Rule writers put `name = { }` for a block that they have yet to describe.
    if (owner && block.general.isBlank) findings.push(mismatch({ kind: 'undescribed' }, node, at, 'info', cost));
    else findings.push(mismatch({ kind: 'unexpected', block }, node, at, owner?.severity ?? this.severity, cost));
  }

  /** The rules tell subtypes apart by signs that real definitions do not always have. */
  otherSubtype(node: Node, section: Section): void {
    this.findings.push(mismatch({ kind: 'otherSubtype', section }, node, 'key', 'warning'));
  }

  probableTypo(node: Node, builtIn: string): void {
    this.findings.push(mismatch({ kind: 'probableTypo', builtIn }, node, 'key', 'warning', 2));
  }

  wrongScope(node: Node, scope: Scope, accepted: ScopeList): void {
    this.findings.push(mismatch({ kind: 'wrongScope', scope, accepted }, node, 'key', this.severity));
  }

  unquoted(node: Node): void {
    this.findings.push(mismatch({ kind: 'unquoted' }, node, 'value', this.severity));
  }

  forbidden(node: Node, rule: Rule): void {
    this.findings.push(mismatch({ kind: 'forbidden', rule }, node, 'key', rule.severity ?? this.severity));
  }

  quotedKey(node: Node): void {
    this.findings.push(mismatch({ kind: 'quotedKey' }, node, 'value', 'info'));
  }

  untypedModifier(node: Node): void {
    this.findings.push(mismatch({ kind: 'untypedModifier' }, node, 'key', 'warning'));
  }

  /** Meeting any one of the limits would do. */
  tooFew(node: Node, limits: Limit[], count: number, owner: Rule | undefined): void {
    // The rules ask for much that the games do without, so this is never more than a warning.
    const asked = limits[0].rule.severity ?? owner?.severity ?? 'warning';
    this.findings.push(mismatch({ kind: 'tooFew', limits, count }, node, 'key', asked === 'error' ? 'warning' : asked));
  }

  tooMany(node: Node, limit: Limit, count: number): void {
    this.findings.push(mismatch({ kind: 'tooMany', limits: [limit], count }, node, 'key', 'warning', 0.5));
  }

  /** Whether a block has an unknown key that was probably meant to be this one, and has been reported as that. */
  misspells(node: Node, block: Block, rule: Rule): boolean {
    const { tree, findings } = this;
    if (rule.key.kind !== FieldKind.Literal) return false;
    for (let i = findings.length - 1; i >= 0 && findings[i].node > node && findings[i].node < tree.after(node); i--) {
      const child = findings[i].node;
      if (tree.kind(child) > Kind.Block || block.literal(tree.key(child))) continue;
      if (distance(tree.keyText(child).toLowerCase(), rule.key.text.toLowerCase()) <= 2) return true;
    }
    return false;
  }

  /** Whether everything in a block has been reported as unexpected, which says enough about what it lacks. */
  rejectsAllOf(node: Node): boolean {
    const children = this.tree.children(node);
    const since = this.findings.findLastIndex((each) => each.node <= node) + 1;
    const unexpected = this.findings.slice(since).filter(isUnexpected);
    const rejected = new Set(unexpected.map((each) => each.node));
    return children.length > 0 && children.every((child) => rejected.has(child));
  }
}
