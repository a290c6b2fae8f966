import { distance } from 'fastest-levenshtein';
import type { Severity } from '../model';
import type { Project } from '../project';
import { FieldKind, type Field } from '../rules/field';
import type { NameSet } from '../rules/name-sets';
import type { Block, Limit, Rule, Section } from '../rules/rule';
import type { Scope, ScopeContext, ScopeList } from '../rules/scopes';
import type { Name } from '../syntax/names';
import { Kind, Slot, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import { CATALOGUE, type Code } from './catalogue';
import { Ending, type Step } from './chains';
import { describeField, describeFields } from './describe';
import { findReferencedFile, referencedPath } from './file-references';
import { anyOf, finding, gravity, quote, suggesting, type Finding, type Wording } from './finding';
import { Match } from './match';
import type { Matcher } from './matcher';

const UNEXPECTED: Code[] = ['CW262', 'CW263', 'CW264', 'CW265'];

/** Chooses the code and the words for what the walk found wrong. */
export class Complaints {
  /** What rule errors count as in the type being walked. */
  severity: Severity = 'error';

  constructor(
    private readonly project: Project,
    private readonly matcher: Matcher,
    private readonly tree: Tree,
    private readonly findings: Finding[],
  ) {}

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
    const word = (): Wording => this.misplaced(this.tree.keyText(node), current, accepted);
    this.findings.push(finding('CW247', node, 'key', word, this.severity));
  }

  /** After the matcher has failed to resolve a key that is plainly meant as a chain. */
  brokenChain(node: Node, ending: Ending): void {
    if (ending >= Ending.UnsetVariable) this.findings.push(this.chain(node, 'key', ending, []));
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

  missingText(node: Node, at: Finding['at'], key: Name, severity?: Severity): void {
    for (const language of this.matcher.membership.missingLanguages(key)) {
      this.findings.push(
        finding('CW100', node, at, () => missingText(this.project.names.text(key), language), severity, 0.5),
      );
    }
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

  /** One finding for a value that fits none of these rules. */
  badValue(node: Node, rules: readonly Rule[], context: ScopeContext): void {
    const { matcher, project } = this;
    const value = this.tree.valueSpelling(node);
    const fields = rules.map((rule) => rule.value);
    const mildest = rules
      .map((rule) => (rule.errorIfOnlyMatch === undefined ? rule.severity : undefined))
      .reduce((a, b) => (a && b && gravity(a) < gravity(b) ? a : (b ?? a)));
    const mayBeText = fields.some(({ kind }) => kind === FieldKind.Localisation);
    const isText = (): boolean =>
      fields.every(({ kind }) => kind === FieldKind.Localisation) ||
      matcher.membership.missingLanguages(value).length < matcher.membership.languageSets.length;
    if (mayBeText && isText()) return this.missingText(node, 'value', value, mildest);
    const mark = matcher.references.length;
    const explained = fields.map((field) => this.explain(node, field, fields, context));
    matcher.references.length = mark;
    const chosen = explained.reduce((a, b) => (b.cost < a.cost ? b : a));
    const isOnlyLikely = !project.plan.closedWorld && fields.some((field) => this.namesUnknownEvent(field, value));
    const own = mayBeText || isOnlyLikely ? 'warning' : chosen.severity;
    const severity = mildest ?? (gravity(this.severity) < gravity(own) ? this.severity : own);
    this.findings.push({ ...chosen, severity, cost: 1 });
  }

  /** A name of the right type and another subtype, or an event that only seems to be the mod's to define. */
  mayBeRight(node: Node, field: Field): boolean {
    const { project } = this;
    const base = field.kind === FieldKind.Member ? field.set?.base : undefined;
    if (base && project.has(base.id, this.tree.value(node))) return true;
    return !project.plan.closedWorld && this.namesUnknownEvent(field, this.tree.valueSpelling(node));
  }

  /** Where a value picks the overload, as `type` does, one that picks none is told about them all. */
  widen(wrong: Finding, fields: readonly Field[], context: ScopeContext): void {
    const { matcher } = this;
    const mark = matcher.references.length;
    const value = this.tree.valueSpelling(wrong.node);
    const fitsNone = fields.every((field) => matcher.match(field, value, context) === Match.No);
    matcher.references.length = mark;
    if (fitsNone && fields.length > 1) wrong.word = () => this.mismatch(wrong.node, fields);
  }

  private namesUnknownEvent({ set }: Field, value: Name): boolean {
    const type = set?.base ?? set;
    return type?.label === '<event>' && !this.project.has(type.id, this.project.names.fold(value));
  }

  /** Here a lower cost marks an explanation as nearer to what the writer meant. */
  private explain(node: Node, field: Field, all: Field[], context: ScopeContext): Finding {
    const { matcher, project, tree } = this;
    const value = tree.valueSpelling(node);
    const plain = (code: Code, severity?: Severity, cost: number = 5): Finding =>
      finding(code, node, 'value', () => this.mismatch(node, all), severity, cost);
    switch (field.kind) {
      case FieldKind.Scope:
        return this.chain(node, 'value', matcher.chains.resolve(value, context, false), all, field);
      case FieldKind.Variable:
      case FieldKind.Value:
        if (!project.words.is(value, Trait.Number)) {
          return this.chain(node, 'value', matcher.chains.resolve(value, context, true), all, field);
        }
        if (field.whole && !project.words.is(value, Trait.Whole)) return plain('CW271', undefined, 1);
        return field.argument === '32' ? plain('CW270', undefined, 1) : plain('CW249', undefined, 1);
      case FieldKind.File:
        return this.missingFile(node, field);
      case FieldKind.AliasKey:
        return plain('CW267');
      case FieldKind.Member:
        return (
          this.notMember(node, field.set as NameSet) ??
          plain('CW240', field.set?.kind === 'value' ? 'warning' : undefined, field.set?.kind === 'value' ? 4 : 5)
        );
      default:
        return plain('CW240');
    }
  }

  private notMember(node: Node, set: NameSet): Finding | undefined {
    const text = (): string => quote(this.tree.valueText(node));
    if (!(set.base ?? set).declared) {
      const word = (): Wording => `${text()} cannot be checked: the rules use ${set.label} and do not define it`;
      return finding(set.kind === 'enum' ? 'CW998' : 'CW999', node, 'value', word, 'info', 0);
    }
    if (!set.base || !this.project.has(set.base.id, this.tree.value(node))) return undefined;
    const [type, subtype] = set.name.split('.');
    return finding('CW240', node, 'value', () => `The ${type} ${text()} is not of the kind "${subtype}"`, 'warning', 1);
  }

  private missingFile(node: Node, field: Field): Finding {
    const value = this.tree.valueText(node);
    const path = quote(referencedPath(field, value));
    const found = findReferencedFile(this.project, field, value, this.matcher.file)?.file;
    // Where a name would do too, a word with no folder or extension was meant as one.
    const cost = /[./\\]/.test(referencedPath(field, value)) ? 3 : 5.5;
    if (!found) return finding('CW113', node, 'value', () => `There is no file ${path}`, undefined, cost);
    const message = `${path} is spelt ${quote(found.path)} on disk, so the game will not find it on Linux`;
    return finding('CW113', node, 'value', () => message, 'warning', 1);
  }

  private chain(node: Node, at: Finding['at'], ending: Ending, all: Field[], field?: Field): Finding {
    const { scope, step } = this.matcher.chains;
    const { scopes } = this.project.rules;
    const text = (): string => quote(at === 'key' ? this.tree.keyText(node) : this.tree.valueText(node));
    const make = (code: Code, cost: number, word: () => Wording): Finding =>
      finding(code, node, at, word, CATALOGUE[code].severity, cost);
    const segment = (): string => this.project.names.text(step.name);
    const wantsScope = field?.kind === FieldKind.Scope;
    switch (ending) {
      case Ending.WrongScope:
        return make('CW245', 1, () =>
          this.misplaced(
            segment(),
            scope,
            step.links.flatMap((link) => link.inputs ?? []),
          ),
        );
      case Ending.UnsetVariable:
        return make('CW246', 2, () => `The variable ${quote(segment())} is never set`);
      case Ending.NotFound:
        if (step.sources.length > 0) return this.unknownData(node, at, step);
        return make(wantsScope ? 'CW244' : 'CW249', wantsScope ? 6 : 4, () => {
          const wording = this.mismatch(node, all);
          const link = typeof wording === 'string' && this.matcher.suggestions.link(this.project.names.fold(step.name));
          return link
            ? suggesting(
                wording,
                this.tree.valueText(node).replace(segment(), () => link),
              )
            : wording;
        });
      default:
        if (!wantsScope || ending === Ending.Value) return make('CW999', 4.5, () => this.mismatch(node, all));
        return make('CW243', 1, () => {
          const wanted = all.flatMap((each) => each.scopes ?? []);
          return `${text()} is in scope ${scopes.name(scope)}, but ${this.scopeNames(wanted)} is expected`;
        });
    }
  }

  private unknownData(node: Node, at: Finding['at'], { name: written, sources }: Step): Finding {
    const text = this.project.names.text(written);
    const isVariable = sources.every(({ set }) => set?.kind === 'value');
    const word = (): Wording => {
      const name = text.slice(text.indexOf(':') + 1);
      const expected = describeFields(this.project, sources);
      const nearest = this.matcher.suggestions.value(this.project.names.id(name), sources);
      const whole = at === 'key' ? this.tree.keyText(node) : this.tree.valueText(node);
      const meant = nearest && whole.replace(text, () => text.slice(0, -name.length) + nearest);
      return suggesting(`${quote(name)} in ${quote(text)} is not ${expected}`, meant);
    };
    return finding(isVariable ? 'CW246' : at === 'key' ? 'CW248' : 'CW244', node, at, word, undefined, 2);
  }

  private mismatch(node: Node, fields: readonly Field[]): Wording {
    const { tree } = this;
    const place = tree.kind(node) === Kind.Leaf ? `for ${quote(tree.keyText(node))}` : 'here';
    const list = describeFields(this.project, fields);
    const message = `${quote(tree.valueText(node))} is not valid ${place}: expected ${list}`;
    return suggesting(message, this.matcher.suggestions.value(tree.value(node), fields));
  }

  private strayValue(node: Node, block: Block): Wording {
    if (block.bareValues.length > 0)
      return this.mismatch(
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

  private misplaced(text: string, current: Scope, accepted: ScopeList): string {
    const { scopes } = this.project.rules;
    return `${quote(text)} cannot be used in scope ${scopes.name(current)}: it needs ${this.scopeNames(accepted ?? [])}`;
  }

  private scopeNames(list: readonly Scope[]): string {
    return anyOf([...new Set(list)].map((scope) => this.project.rules.scopes.name(scope)));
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

export function languageTitle(language: string): string {
  return language.replace(/(^|_)(.)/g, (_, gap: string, letter: string) => (gap && ' ') + letter.toUpperCase());
}

export function missingText(key: string, language: string): Wording {
  const name = languageTitle(language);
  return { message: `${quote(key)} has no ${name} localisation`, fix: { kind: 'addLocalisation', key, language } };
}
