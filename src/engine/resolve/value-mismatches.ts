import type { Name } from '../base/names';
import type { Severity } from '../base/types';
import { Phase } from '../db/summary';
import { FieldKind, type Field } from '../schema/field';
import type { NameSet } from '../schema/name-sets';
import type { Rule } from '../schema/rule';
import type { ScopeContext } from '../schema/scopes';
import { type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import { Ending, type Step } from './chains';
import { findReferencedFile, referencedPath } from './file-references';
import { Match } from './match';
import type { Matcher } from './matcher';
import { gravity, mismatch, type Mismatch, type Site, type WrongValue } from './mismatch';
import type { Project } from './project';

/** Not `ai_accept`, whose reasons the player sees. */
const AI_SUM = /^(ai_(will_\w+|select_\w+|chance|score|weight|\w+_score)|weight|weight_multiplier)$/;

/** Finds the likeliest reason why a value or a chain fits no rule. */
export class ValueMismatches {
  constructor(
    private readonly project: Project,
    private readonly matcher: Matcher,
    private readonly tree: Tree,
    private readonly findings: Mismatch[],
    private readonly walked: { readonly severity: Severity },
  ) {}

  /** One mismatch for a value that fits none of these rules. */
  badValue(node: Node, rules: readonly Rule[], context: ScopeContext): void {
    const { matcher, project } = this;
    const value = this.tree.valueSpelling(node);
    const fields = rules.map((rule) => rule.value);
    const mildest = rules
      .map((rule) => (rule.errorIfOnlyMatch === undefined ? rule.severity : undefined))
      .reduce((a, b) => (a && b && gravity(a) < gravity(b) ? a : (b ?? a)));
    const mayBeText = fields.some(({ kind }) => kind === FieldKind.Localisation);
    // A form such as `tech_effect|<technology>` is no rival to a text unless the value starts like it.
    const isRuledOut = ({ kind, parts }: Field): boolean =>
      kind === FieldKind.Template &&
      !!parts &&
      !parts[0].set &&
      !project.names.startsWith(project.names.fold(value), parts[0].name);
    const isText = (): boolean =>
      fields.every((field) => field.kind === FieldKind.Localisation || isRuledOut(field)) ||
      matcher.membership.missingLanguages(value).length < matcher.membership.languageSets.length;
    if (mayBeText && this.isUnseenText(node)) return;
    if (mayBeText && isText()) return this.missingText(node, 'value', value, mildest);
    const mark = matcher.references.length;
    const explained = fields.map((field) => this.explain(node, field, fields, context));
    matcher.references.length = mark;
    const chosen = explained.reduce((a, b) => (b.cost < a.cost ? b : a));
    const isOnlyLikely = !project.plan.closedWorld && fields.some((field) => this.namesUnknownEvent(field, value));
    const usual = this.isDefinedNowhere(value, fields) ? 'error' : chosen.severity;
    const own = mayBeText || isOnlyLikely ? 'warning' : usual;
    const severity = mildest ?? (gravity(this.walked.severity) < gravity(own) ? this.walked.severity : own);
    this.findings.push({ ...chosen, severity, cost: 1 });
  }

  /**
   * Beside the game, a missing dependency or DLC seldom defines a name that is a slip away from a known one. False when
   * the value stays unchecked.
   */
  probableTypo(node: Node, field: Field, fit: Match): boolean {
    const { matcher, project } = this;
    const set = field.kind === FieldKind.Member ? field.set : undefined;
    if (fit !== Match.Unchecked || !set || set.kind === 'value' || !project.workspace.gameCopy.isLoaded) return false;
    if (matcher.phase !== Phase.Check || matcher.file?.layer.origin !== 'workspace') return false;
    if (!matcher.suggestions.isTypoOfMember(set.id, this.tree.value(node))) return false;
    this.findings.push(mismatch({ kind: 'wrongValue', fields: [field] }, node, 'value', 'warning', 0.5));
    return true;
  }

  /** A name of the right type and another subtype, or an event that only seems to be the mod's to define. */
  mayBeRight(node: Node, field: Field): boolean {
    const { project } = this;
    const base = field.kind === FieldKind.Member ? field.set?.base : undefined;
    if (base && project.has(base.id, this.tree.value(node))) return true;
    return !project.plan.closedWorld && this.namesUnknownEvent(field, this.tree.valueSpelling(node));
  }

  /** Where a value picks the overload, as `type` does, one that picks none is told about them all. */
  widen(wrong: Mismatch, fields: readonly Field[], context: ScopeContext): void {
    const { matcher } = this;
    const mark = matcher.references.length;
    const value = this.tree.valueSpelling(wrong.node);
    const fitsNone = fields.every((field) => matcher.match(field, value, context) === Match.No);
    matcher.references.length = mark;
    if (fitsNone && fields.length > 1) wrong.reason = { kind: 'wrongValue', fields };
  }

  /** After the matcher has failed to resolve a key that is plainly meant as a chain. */
  brokenChain(node: Node, ending: Ending): void {
    if (ending >= Ending.UnsetVariable) this.findings.push(this.chain(node, 'key', ending, []));
  }

  missingText(node: Node, at: Site['at'], key: Name, severity: Severity = 'warning'): void {
    for (const language of this.matcher.membership.missingLanguages(key)) {
      this.findings.push(mismatch({ kind: 'missingText', key, language }, node, at, severity, 0.5));
    }
  }

  /** The `desc` of a step in a sum that only the AI reads is a note for whoever debugs it. */
  private isUnseenText(node: Node): boolean {
    const { tree } = this;
    if (!this.project.dialect.jomini || tree.keyText(node) !== 'desc') return false;
    return tree.pathAt(tree.start(node)).some((outer) => AI_SUM.test(tree.keyText(outer)));
  }

  /** An unset variable is only a warning. But where a definition could stand too, an unknown name was meant as one. */
  private isDefinedNowhere(value: Name, fields: readonly Field[]): boolean {
    const { dialect, names, plan, words } = this.project;
    const takesDefinitions = ({ kind, set }: Field): boolean =>
      kind === FieldKind.Member ? set?.kind === 'type' && set.declared : kind === FieldKind.Value && dialect.jomini;
    const name = names.fold(value);
    if (!plan.closedWorld || !fields.some(takesDefinitions) || this.matcher.isYesOrNo(name)) return false;
    if (words.is(value, Trait.Number | Trait.Chained)) return false;
    return !this.project.setsWith(name).some((set) => this.project.rules.sets.find(set));
  }

  private namesUnknownEvent({ set }: Field, value: Name): boolean {
    const type = set?.base ?? set;
    return type?.label === '<event>' && !this.project.has(type.id, this.project.names.fold(value));
  }

  /** Here a lower cost marks an explanation as nearer to what the writer meant. */
  private explain(node: Node, field: Field, all: Field[], context: ScopeContext): Mismatch {
    const { matcher, project, tree } = this;
    const value = tree.valueSpelling(node);
    const plain = (kind: WrongValue, severity: Severity = 'error', cost: number = 5): Mismatch =>
      mismatch({ kind, fields: all }, node, 'value', severity, cost);
    switch (field.kind) {
      case FieldKind.Scope:
        return this.chain(node, 'value', matcher.chains.resolve(value, context, false), all, field);
      case FieldKind.Variable:
      case FieldKind.Value:
        if (!project.words.is(value, Trait.Number)) {
          return this.chain(node, 'value', matcher.chains.resolve(value, context, true), all, field);
        }
        if (field.whole && !project.words.is(value, Trait.Whole)) return plain('fraction', 'warning', 1);
        return plain(field.argument === '32' ? 'tooPrecise' : 'notNumber', 'warning', 1);
      case FieldKind.File:
        return this.missingFile(node, field);
      case FieldKind.AliasKey:
        return plain('notAliasKey');
      case FieldKind.Member:
        return (
          this.notMember(node, field.set as NameSet) ??
          (field.set?.kind === 'value' ? plain('wrongValue', 'warning', 4) : plain('wrongValue'))
        );
      default:
        return plain('wrongValue');
    }
  }

  private notMember(node: Node, set: NameSet): Mismatch | undefined {
    if (!(set.base ?? set).declared) return mismatch({ kind: 'undeclaredSet', set }, node, 'value', 'info', 0);
    if (!set.base || !this.project.has(set.base.id, this.tree.value(node))) return undefined;
    return mismatch({ kind: 'wrongSubtype', set }, node, 'value', 'warning');
  }

  private missingFile(node: Node, field: Field): Mismatch {
    const value = this.tree.valueText(node);
    const path = referencedPath(field, value);
    const onDisk = findReferencedFile(this.project, field, value, this.matcher.file)?.file?.path;
    if (onDisk !== undefined) return mismatch({ kind: 'missingFile', path, onDisk }, node, 'value', 'warning');
    // Where a name would do too, a word with no folder or extension was meant as one.
    return mismatch({ kind: 'missingFile', path }, node, 'value', 'error', /[./\\]/.test(path) ? 3 : 5.5);
  }

  private chain(node: Node, at: Site['at'], ending: Ending, fields: Field[], field?: Field): Mismatch {
    const { scope, step } = this.matcher.chains;
    const wantsScope = field?.kind === FieldKind.Scope;
    switch (ending) {
      case Ending.WrongScope:
        return mismatch({ kind: 'misplacedLink', scope, step }, node, at, 'error');
      case Ending.UnsetVariable:
        return mismatch({ kind: 'unsetVariable', scope, step }, node, at, 'warning', 2);
      case Ending.NotFound:
        if (step.sources.length > 0) {
          return mismatch({ kind: 'unknownData', scope, step }, node, at, readsVariable(step) ? 'warning' : 'error', 2);
        }
        return wantsScope
          ? mismatch({ kind: 'notScope', fields, unknownLink: step.name }, node, at, 'error', 6)
          : mismatch({ kind: 'notNumber', fields, unknownLink: step.name }, node, at, 'warning', 4);
      default: {
        if (!wantsScope || ending === Ending.Value)
          return mismatch({ kind: 'scopeOrNumber', fields }, node, at, 'error', 4.5);
        const accepted = fields.flatMap((each) => each.scopes ?? []);
        return mismatch({ kind: 'wrongTarget', scope, accepted }, node, at, 'error');
      }
    }
  }
}

export const readsVariable = ({ sources }: Step): boolean => sources.every(({ set }) => set?.kind === 'value');
