import type { Name } from '../base/names';
import type { Script } from '../expand/script';
import { FieldKind } from '../schema/field';
import { NO_RULES, type Block, type Overloads, type Rule } from '../schema/rule';
import { ANY_SCOPE, type ScopeContext } from '../schema/scopes';
import { Flag, Kind, ROOT, type Node } from '../syntax/tree';
import { Trait } from '../syntax/words';
import { Cardinality } from './cardinality';
import type { Instance } from './instances';
import { Leaves } from './leaves';
import { Match } from './match';
import type { Matcher } from './matcher';
import { OverloadChoice, type Attempt } from './overload-choice';
import { withoutUnlikelyFormulas } from './plausibility';
import type { Project } from './project';
import { UnmatchedStatements } from './unmatched-statements';
import type { Visits } from './visits';
import { siteOf, Walk, type WalkOptions } from './walk';

const isNotKeyedByValue = ({ key }: Rule): boolean => key.kind !== FieldKind.Value;

/** The one walk that pairs script with rules and tracks scope. Diagnostics and every query are its clients. */
export class Walker extends Walk {
  private readonly cardinality: Cardinality;
  private readonly leaves: Leaves;
  private readonly overloads: OverloadChoice;
  private readonly unmatched: UnmatchedStatements;
  private readonly enters?: (node: Node) => boolean;
  private readonly takes?: (node: Node) => boolean;
  private readonly skipsNumbers: boolean;

  constructor(project: Project, script: Script, matcher: Matcher, options: WalkOptions = {}) {
    super(project, script, matcher, options);
    this.enters = options.enters;
    this.takes = options.takes;
    this.skipsNumbers = options.skipsNumbers ?? false;
    this.cardinality = new Cardinality(this.tree, matcher, this.mismatches);
    this.leaves = new Leaves(this);
    this.overloads = new OverloadChoice(this, this);
    this.unmatched = new UnmatchedStatements(this, this, this.leaves, this.overloads);
  }

  instance(instance: Instance): void {
    const { project, tree } = this;
    const { type, node } = instance;
    const { anyContext } = project.rules;
    if (!instance.validated || type.rules.length === 0) return;
    const subtypes = (this.subtypes = project.subtypes(this.script, instance));
    this.mismatches.severity = type.severity ?? 'error';
    this.matcher.file = this.script.file;
    this.overloads.forget();
    const rule = type.rules[0];
    if (tree.kind(node) === Kind.Leaf) {
      const leaves = type.rules.filter(({ shape }) => shape === Kind.Leaf);
      if (this.leaves.take(node, leaves, anyContext) === Match.No) this.leaves.reject(node, leaves, anyContext);
    } else if (tree.hasBody(node) && rule.body) {
      const start = subtypes.scope ?? rule.replaceScope;
      const inner = start ? anyContext.replace(start) : anyContext;
      const body = rule.body.for(subtypes);
      this.visits?.add(node, undefined, rule, anyContext, inner, body);
      // An empty file is how a mod takes one of the game's away.
      const isBlank = node === ROOT && tree.first(node) === tree.after(node);
      this.contents(node, body, rule, inner, instance.mode !== 'inject' && !isBlank, this.takes);
    }
  }

  /** Whether a block gives no finding against these rules. */
  passes(node: Node, block: Block): boolean {
    this.findings.length = 0;
    this.overloads.forget();
    this.contents(node, block, undefined, this.project.rules.anyContext, true);
    return this.findings.length === 0;
  }

  keyed(node: Node, literal: Overloads | null, block: Block, owner: Rule | undefined, context: ScopeContext): void {
    const { tree, leaves, overloads } = this;
    const isLeaf = tree.kind(node) === Kind.Leaf;
    const named = literal === null ? NO_RULES : isLeaf ? literal.leaves : literal.blocks;
    let attempt: Attempt | undefined;
    if (named.length > 0) {
      if (
        isLeaf ? leaves.take(node, named, context) !== Match.No : !(attempt = overloads.compare(node, named, context))
      )
        return;
    }
    const { firm, unchecked } = this.matcher.patterns(block, tree.keySpelling(node));
    const fitting = isLeaf
      ? firm.leaves
      : firm.blocks.length < 2
        ? firm.blocks
        : withoutUnlikelyFormulas(tree, node, firm.blocks);
    if (named.length === 0 && fitting.length === 0) {
      const isKnown = literal !== null || firm.leaves.length + firm.blocks.length > 0;
      this.unmatched.key(
        node,
        isKnown ? NO_RULES : isLeaf ? unchecked.leaves : unchecked.blocks,
        block,
        owner,
        context,
      );
    } else if (isLeaf) {
      const fit = leaves.take(node, fitting, context, named.length > 0);
      if (fit === Match.No) leaves.reject(node, named.length > 0 ? named : fitting, context);
    } else if (literal !== null || !this.unmatched.isMisspeltField(node, fitting, block)) {
      // A trigger with a block of its own is not also a number to compare with a formula, which takes almost any word.
      const others = attempt ? fitting.filter(isNotKeyedByValue) : fitting;
      overloads.settle(overloads.compare(node, others, context, attempt));
    }
  }

  /** Takes a block for one rule, and walks what is inside. */
  enter(node: Node, rule: Rule, context: ScopeContext): void {
    this.budget--;
    const fit = rule.hasPatternKey ? this.leaves.patternKey(node, rule, context) : Match.Yes;
    // A rule that a key only might match lends it neither its scope limit nor its target.
    const isSure = fit !== Match.Unchecked;
    if (isSure && !this.inScope(rule, context)) this.mismatches.wrongScope(node, context.current, rule.scopes);
    let inner = context;
    if (rule.pushScope !== undefined) inner = context.push(isSure ? rule.pushScope : ANY_SCOPE);
    else if (rule.replaceScope) inner = context.replace(rule.replaceScope);
    else if (rule.hasPatternKey && rule.key.kind === FieldKind.Scope) {
      const { chains } = this.matcher;
      const isResolved =
        fit > Match.Unchecked && !this.project.words.is(this.tree.key(node), Trait.Dynamic | Trait.Constant);
      if (!isResolved || !chains.staysHere) inner = context.push(isResolved ? chains.scope : ANY_SCOPE);
    }
    const body = rule.body?.for(this.subtypes);
    if (body && (!this.enters || this.enters(node))) this.contents(node, body, rule, inner, true);
    this.visits?.add(node, undefined, rule, context, inner, body);
    this.taken = rule;
  }

  private contents(
    parent: Node,
    block: Block,
    owner: Rule | undefined,
    context: ScopeContext,
    isWhole: boolean,
    takes?: (node: Node) => boolean,
  ): void {
    const { tree, cardinality, inTriggers, inEffects } = this;
    if (block.holdsTriggers && !inTriggers) this.inTriggers = this.markBlock(parent, this.project.sets.triggerBlock);
    if (block.holdsEffects && !inEffects) this.inEffects = this.markBlock(parent, this.project.sets.effectBlock);
    const counters = cardinality.open(block);
    const earlierFindings = this.findings.length;
    for (let child = tree.first(parent), end = tree.after(parent); child < end; child = tree.after(child)) {
      if (takes && !takes(child)) continue;
      const kind = tree.kind(child);
      let limit = -1;
      this.taken = undefined;
      if (kind <= Kind.Block) {
        const key = tree.key(child);
        const literal = block.literal(key);
        if (literal !== null) {
          limit = literal.limit;
          this.keyed(child, literal, block, owner, context);
        } else if (this.project.words.is(key, Trait.Dynamic | Trait.Constant)) {
          if (!this.unmatched.runTimeKey(child, block, owner, context)) isWhole = false;
        } else if (!this.tolerant || block.patternTables.length > 0) {
          this.keyed(child, null, block, owner, context);
          if (this.taken && block.limits.length > 0) limit = block.limitOf(this.taken);
        }
      } else if (kind <= Kind.BareBlock) {
        if (!this.bare(child, block, owner, context)) isWhole = false;
        else if (this.taken && block.limits.length > 0) limit = block.limitOf(this.taken);
      } else if (tree.has(child, Flag.Substituted)) isWhole = false;
      if (limit >= 0 && !tree.has(child, Flag.Conditional | Flag.Prefixed)) cardinality.count(counters, limit);
      if (this.visits && kind <= Kind.BareBlock) this.record(child, block, context);
      if (this.tolerant && this.findings.length > earlierFindings) {
        isWhole = false;
        break;
      }
    }
    if (block.limits.length > 0)
      cardinality.close(counters, parent, block, owner, isWhole && !tree.has(parent, Flag.Unclosed));
    this.inTriggers = inTriggers;
    this.inEffects = inEffects;
  }

  /** False when the statement could stand for anything. */
  private bare(node: Node, block: Block, owner: Rule | undefined, context: ScopeContext): boolean {
    const { tree, overloads } = this;
    if (tree.kind(node) === Kind.BareBlock) {
      if (block.bareBlocks.length > 0) overloads.settle(overloads.compare(node, block.bareBlocks, context));
      else this.unmatched.unexpected(node, block, owner);
    } else if (this.project.words.is(tree.valueSpelling(node), Trait.Dynamic)) return false;
    else if (this.leaves.take(node, block.bareValues, context) === Match.No)
      this.unmatched.value(node, block, owner, context);
    return true;
  }

  /** A block that was entered has left a visit already, to be completed. */
  private record(node: Node, block: Block, context: ScopeContext): void {
    const { tree, findings } = this;
    if (this.skipsNumbers && tree.kind(node) === Kind.BareValue && findings.at(-1)?.node !== node)
      if (this.project.words.is(tree.valueSpelling(node), Trait.Number)) return;
    const visits = this.visits as Visits;
    const last = visits.length > 0 ? visits.items[visits.length - 1] : undefined;
    if (last?.node === node) last.block = block;
    else visits.add(node, block, this.taken, context, undefined, undefined);
  }

  private markBlock(node: Node, set: Name): true {
    this.matcher.site = siteOf(node, false);
    this.matcher.refer(set, this.tree.keySpelling(node));
    return true;
  }
}
