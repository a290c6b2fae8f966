import { Phase } from '../db/summary';
import { type Field, FieldKind } from '../schema/field';
import type { Rule } from '../schema/rule';
import { type ScopeContext } from '../schema/scopes';
import { Flag, type Node, type Tree } from '../syntax/tree';
import { Match } from './match';
import type { Matcher } from './matcher';
import type { Mismatches } from './mismatches';
import type { Project } from './project';
import { siteOf, type Walk } from './walk';

/** The walk's judgement of single words: values, and keys that are no literals. */
export class Leaves {
  private readonly project: Project;
  private readonly tree: Tree;
  private readonly matcher: Matcher;
  private readonly mismatches: Mismatches;

  constructor(private readonly walk: Walk) {
    ({ project: this.project, tree: this.tree, matcher: this.matcher, mismatches: this.mismatches } = walk);
  }

  /** Takes a leaf or bare value for the first rule that fits it firmly, or else the first that may. */
  take(node: Node, rules: readonly Rule[], context: ScopeContext, firmOnly: boolean = false): Match {
    const { matcher } = this;
    const mark = matcher.references.length;
    const enough = rules.length === 1 ? Match.Unchecked : Match.Yes;
    let best = Match.No;
    let bestRule: Rule | undefined;
    for (let i = 0; i < rules.length; i++) {
      const rule = rules[i];
      if (rule.errorIfOnlyMatch !== undefined || !this.walk.inScope(rule, context)) continue;
      let fit = this.valueFit(node, rule, context);
      if (fit === Match.Unchecked && firmOnly) fit = Match.No;
      if (fit >= enough) return this.accept(node, rule, fit, context);
      matcher.references.length = mark;
      if (fit > best) {
        best = fit;
        bestRule = rule;
      }
    }
    return bestRule ? this.accept(node, bestRule, this.valueFit(node, bestRule, context), context) : Match.No;
  }

  private valueFit(node: Node, rule: Rule, context: ScopeContext): Match {
    const { tree, matcher } = this;
    if (tree.has(node, Flag.ValueMissing)) return Match.Yes;
    const isQuoted = tree.has(node, Flag.ValueQuoted);
    if (rule.value.isInline && isQuoted) return Match.Yes;
    if (rule.valueQuoted && !isQuoted && rule.value.kind !== FieldKind.Literal) return Match.No;
    matcher.site = siteOf(node, true);
    return matcher.match(rule.value, tree.valueSpelling(node), context);
  }

  private accept(node: Node, rule: Rule, fit: Match, context: ScopeContext): Match {
    this.walk.taken = rule;
    if (fit !== Match.Yes && !this.mismatches.values.probableTypo(node, rule.value, fit)) this.walk.unchecked++;
    if (rule.usually && this.matcher.file?.layer.origin === 'workspace') this.usualName(node, rule.usually, context);
    if (rule.hasPatternKey) this.patternKey(node, rule, context);
    if (rule.value.isInline && this.tree.has(node, Flag.ValueQuoted) && this.matcher.phase === Phase.Check) {
      if (this.matcher.membership.localised(this.tree.valueSpelling(node)) === Match.Yes)
        this.mismatches.quotedKey(node);
    }
    return fit;
  }

  private usualName(node: Node, field: Field, context: ScopeContext): void {
    const { matcher } = this;
    const mark = matcher.references.length;
    const fit = matcher.match(field, this.tree.valueSpelling(node), context);
    // It may only be spelt like the name, as an icon's file is, so a rename must not change it.
    matcher.references.length = mark;
    if (fit !== Match.Yes) this.mismatches.values.probableTypo(node, field, Match.Unchecked);
  }

  reject(node: Node, rules: readonly Rule[], context: ScopeContext): void {
    const { matcher, mismatches } = this;
    if (this.walk.tolerant) return mismatches.forbidden(node, (this.walk.taken = rules[0]));
    const mark = matcher.references.length;
    const fitting = rules.filter((rule) => this.valueFit(node, rule, context) !== Match.No);
    matcher.references.length = mark;
    const allowed = rules.filter((rule) => this.walk.inScope(rule, context));
    const forbidden = fitting.find((rule) => allowed.includes(rule));
    const meant = allowed.filter((rule) => rule.errorIfOnlyMatch === undefined);
    const unquoted = (rule: Rule): boolean =>
      rule.valueQuoted && matcher.match(rule.value, this.tree.valueSpelling(node), context) !== Match.No;
    if (forbidden) mismatches.forbidden(node, forbidden);
    else if (fitting.length > 0 || allowed.length === 0) {
      mismatches.wrongScope(
        node,
        context.current,
        (fitting.length > 0 ? fitting : rules).flatMap((rule) => rule.scopes ?? []),
      );
    } else if (meant.some(unquoted)) mismatches.unquoted(node);
    else mismatches.values.badValue(node, meant.length > 0 ? meant : allowed, context);
    // What it names is still a reference: renaming and "who uses this" should not depend on the scope being right.
    this.walk.taken = fitting[0] ?? rules[0];
    this.valueFit(node, this.walk.taken, context);
    if (this.walk.taken.hasPatternKey) this.patternKey(node, this.walk.taken, this.project.rules.anyContext);
  }

  /** Matches a key that is no literal once more, now in its context, to note what it refers to and what is amiss. */
  patternKey(node: Node, rule: Rule, context: ScopeContext): Match {
    const { matcher, mismatches } = this;
    const key = this.tree.keySpelling(node);
    matcher.site = siteOf(node, false);
    const fit = matcher.match(rule.key, key, context);
    if (fit === Match.No) {
      if (rule.key.kind === FieldKind.Localisation) mismatches.values.missingText(node, 'key', key);
      else mismatches.values.brokenChain(node, matcher.chains.resolve(key, context, rule.key.kind === FieldKind.Value));
    } else if (fit !== Match.Yes) this.walk.unchecked++;
    else if (matcher.phase === Phase.Collect) return fit;
    else if (rule.generated) this.checkModifierType(node);
    return fit;
  }

  private checkModifierType(node: Node): void {
    const types = this.project.rules.sets.get('type', 'modifier_type');
    const isMissing = types.declared && this.matcher.membership.test(types, this.tree.keySpelling(node)) === Match.No;
    if (isMissing) this.mismatches.untypedModifier(node);
  }
}
