import type { Name } from '../base/names';
import { quote } from '../base/quote';
import type { Severity } from '../base/types';
import { FieldKind, type Field } from '../schema/field';
import type { NameSet } from '../schema/name-sets';
import type { Rule } from '../schema/rule';
import type { Scope, ScopeContext, ScopeList } from '../schema/scopes';
import { Kind, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import { CATALOGUE, type Code } from './catalogue';
import { Ending, type Step } from './chains';
import { describeFields } from './describe';
import { findReferencedFile, referencedPath } from './file-references';
import { anyOf, finding, gravity, suggesting, type Finding, type Wording } from './finding';
import { Match } from './match';
import type { Matcher } from './matcher';
import type { Project } from './project';

/** Chooses the code and the words for a value or a chain that fits no rule. */
export class ValueMismatches {
  constructor(
    private readonly project: Project,
    private readonly matcher: Matcher,
    private readonly tree: Tree,
    private readonly findings: Finding[],
    private readonly walked: { readonly severity: Severity },
  ) {}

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
    const severity = mildest ?? (gravity(this.walked.severity) < gravity(own) ? this.walked.severity : own);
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

  /** After the matcher has failed to resolve a key that is plainly meant as a chain. */
  brokenChain(node: Node, ending: Ending): void {
    if (ending >= Ending.UnsetVariable) this.findings.push(this.chain(node, 'key', ending, []));
  }

  missingText(node: Node, at: Finding['at'], key: Name, severity?: Severity): void {
    for (const language of this.matcher.membership.missingLanguages(key)) {
      this.findings.push(
        finding('CW100', node, at, () => missingText(this.project.names.text(key), language), severity, 0.5),
      );
    }
  }

  mismatch(node: Node, fields: readonly Field[]): Wording {
    const { tree } = this;
    const place = tree.kind(node) === Kind.Leaf ? `for ${quote(tree.keyText(node))}` : 'here';
    const list = describeFields(this.project, fields);
    const message = `${quote(tree.valueText(node))} is not valid ${place}: expected ${list}`;
    return suggesting(message, this.matcher.suggestions.value(tree.value(node), fields));
  }

  misplaced(text: string, current: Scope, accepted: ScopeList): string {
    const { scopes } = this.project.rules;
    return `${quote(text)} cannot be used in scope ${scopes.name(current)}: it needs ${this.scopeNames(accepted ?? [])}`;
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

  private scopeNames(list: readonly Scope[]): string {
    return anyOf([...new Set(list)].map((scope) => this.project.rules.scopes.name(scope)));
  }
}

export function languageTitle(language: string): string {
  return language.replace(/(^|_)(.)/g, (_, gap: string, letter: string) => (gap && ' ') + letter.toUpperCase());
}

export function missingText(key: string, language: string): Wording {
  const name = languageTitle(language);
  return { message: `${quote(key)} has no ${name} localisation`, fix: { kind: 'addLocalisation', key, language } };
}
