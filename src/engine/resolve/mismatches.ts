import { distance } from 'fastest-levenshtein';
import { quote } from '../base/quote';
import type { Severity } from '../base/types';
import { FieldKind } from '../schema/field';
import type { Block, Limit, Rule, Section } from '../schema/rule';
import type { Scope, ScopeList } from '../schema/scopes';
import { Kind, Slot, type Node, type Tree } from '../syntax/tree';
import type { Code } from './catalogue';
import { describeField, describeFields } from './describe';
import { anyOf, finding, suggesting, type Finding, type Wording } from './finding';
import type { Matcher } from './matcher';
import type { Project } from './project';
import { ValueMismatches } from './value-mismatches';

const UNEXPECTED: Code[] = ['CW262', 'CW263', 'CW264', 'CW265'];

/** Chooses the code and the words for a statement that is unexpected, misplaced, missing or repeated. */
export class Mismatches {
  /** What rule errors count as in the type being walked. */
  severity: Severity = 'error';
  readonly values: ValueMismatches;

  constructor(
    private readonly project: Project,
    private readonly matcher: Matcher,
    private readonly tree: Tree,
    private readonly findings: Finding[],
  ) {
    this.values = new ValueMismatches(project, matcher, tree, findings, this);
  }

  unexpected(node: Node, block: Block, owner: Rule | undefined): void {
    const { tree } = this;
    const kind = tree.kind(node);
    // What is inside goes unexamined, so this overload explains that much less.
    const cost = 1.5 + (tree.after(node) - node) / Slot.Width;
    const word = (): Wording => {
      if (kind === Kind.BareBlock) return 'A block without a key is not expected here';
      return kind === Kind.BareValue ? this.strayValue(node, block) : this.strayKey(node, block);
    };
    const at = kind >= Kind.BareValue ? 'value' : 'key';
    // Rule writers put `name = { }` for a block that they have yet to describe.
    if (owner && block.general.isBlank) {
      const unknown = (): Wording => 'This is not checked: the rules do not say what the block around it takes';
      return void this.findings.push(finding(UNEXPECTED[kind], node, at, unknown, 'info', cost));
    }
    this.findings.push(finding(UNEXPECTED[kind], node, at, word, owner?.severity ?? this.severity, cost));
  }

  /** The rules tell subtypes apart by signs that real definitions do not always have. */
  otherSubtype(node: Node, { subtype, negated }: Section): void {
    const word = (): Wording => {
      const kind = quote(this.project.names.text(subtype));
      return `${quote(this.tree.keyText(node))} belongs in a definition that is ${negated ? 'not ' : ''}of the kind ${kind}`;
    };
    this.findings.push(finding(UNEXPECTED[this.tree.kind(node)], node, 'key', word, 'warning'));
  }

  probableTypo(node: Node, builtIn: string): void {
    const word = (): Wording =>
      suggesting(`${quote(this.tree.keyText(node))} is not built in or defined here`, builtIn);
    this.findings.push(finding(UNEXPECTED[this.tree.kind(node)], node, 'key', word, 'warning', 2));
  }

  wrongScope(node: Node, current: Scope, accepted: ScopeList): void {
    const word = (): Wording => this.values.misplaced(this.tree.keyText(node), current, accepted);
    this.findings.push(finding('CW247', node, 'key', word, this.severity));
  }

  unquoted(node: Node): void {
    const text = this.tree.valueText(node);
    const word = (): Wording => ({
      message: `${quote(text)} must be in quotes`,
      fix: { kind: 'replace', text: `"${text}"` },
    });
    this.findings.push(finding('CW999', node, 'value', word, this.severity));
  }

  forbidden(node: Node, rule: Rule): void {
    this.findings.push(
      finding('CW272', node, 'key', () => rule.errorIfOnlyMatch ?? '', rule.severity ?? this.severity),
    );
  }

  quotedKey(node: Node): void {
    const text = this.tree.valueText(node);
    const message = `${quote(text)} is a localisation key, but the quotes make it literal text`;
    this.findings.push(finding('CW122', node, 'value', () => ({ message, fix: { kind: 'replace', text } })));
  }

  untypedModifier(node: Node): void {
    const word = (): Wording => `The modifier ${quote(this.tree.keyText(node))} has no modifier type of that name`;
    this.findings.push(finding('CW273', node, 'key', word));
  }

  tooFew(node: Node, alternatives: Limit[], count: number, owner: Rule | undefined): void {
    const [{ rule, min }] = alternatives;
    const word = (): Wording => {
      const what = anyOf([...new Set(alternatives.map((limit) => this.counted(limit.rule)))]);
      const message =
        min > 1
          ? `${this.title(node)} needs at least ${min} of ${what}, and has ${count}`
          : `${this.title(node)} needs ${what}`;
      const isNamed = alternatives.length === 1 && rule.key.kind === FieldKind.Literal;
      return isNamed
        ? { message, fix: { kind: 'addField', key: rule.key.text, block: rule.shape === Kind.Block } }
        : message;
    };
    // The rules ask for much that the games do without, so this is never more than a warning.
    const severity = rule.severity ?? owner?.severity ?? 'warning';
    const shortfall = finding('CW242', node, 'key', word, severity === 'error' ? 'warning' : severity);
    if (alternatives.length === 1 && rule.key.kind === FieldKind.Literal) shortfall.lacks = rule;
    this.findings.push(shortfall);
  }

  tooMany(node: Node, { rule, max }: Limit, count: number): void {
    const word = (): Wording => `${this.title(node)} has ${count} of ${this.counted(rule)}, and takes at most ${max}`;
    this.findings.push(finding('CW242', node, 'key', word, 'warning', 0.5));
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
    const unexpected = this.findings.slice(since).filter(({ code }) => UNEXPECTED.includes(code));
    const rejected = new Set(unexpected.map((each) => each.node));
    return children.length > 0 && children.every((child) => rejected.has(child));
  }

  private strayValue(node: Node, block: Block): Wording {
    if (block.bareValues.length > 0)
      return this.values.mismatch(
        node,
        block.bareValues.map((rule) => rule.value),
      );
    const hint = block.literal(this.tree.value(node)) ? ': "=" and a value must follow it' : '';
    return `${quote(this.tree.valueText(node))} is not expected on its own here${hint}`;
  }

  private strayKey(node: Node, block: Block): Wording {
    const { tree, matcher } = this;
    const key = tree.key(node);
    const text = quote(tree.keyText(node));
    const otherShape = [
      ...(block.literal(key)?.all ?? []),
      ...matcher.patterns(block, tree.keySpelling(node)).firm.all,
    ];
    if (otherShape.length > 0) {
      const values = anyOf([...new Set(otherShape.map((rule) => describeField(this.project, rule.value)))]);
      return tree.kind(node) === Kind.Leaf
        ? `${text} takes a block, not a single value`
        : `${text} takes ${values}, not a block`;
    }
    const here = block.groups.length === 1 ? block.groups[0].name.replaceAll('_', ' ') : undefined;
    const elsewhere = ['effect', 'trigger'].find((group) => this.project.rules.group(group).literals.has(key));
    if (here && elsewhere)
      return `${text} is ${elsewhere === 'effect' ? 'an' : 'a'} ${elsewhere}, but this block takes ${here}s`;
    const named = block.own.patterns.flatMap((rule) => (rule.key.set?.kind === 'type' ? rule.key : []));
    const norNamed = named.length > 0 ? `, and is not ${describeFields(this.project, named)}` : '';
    const message = `${text} is not ${here ? `a known ${here}` : 'expected here'}${norNamed}`;
    return suggesting(message, matcher.suggestions.key(key, block));
  }

  private title(node: Node): string {
    const key = this.tree.keyText(node);
    return key === '' ? (node === 0 ? 'This file' : 'This block') : quote(key);
  }

  private counted(rule: Rule): string {
    if (rule.shape === Kind.BareBlock) return 'a block without a key';
    return describeField(this.project, rule.shape === Kind.BareValue ? rule.value : rule.key);
  }
}
