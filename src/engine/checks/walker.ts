import type { Instance } from '../index/instances';
import type { Script } from '../index/script';
import type { Project } from '../project';
import { FieldKind } from '../rules/field';
import type { Block, Overloads, Rule, Subtypes } from '../rules/rule';
import { ANY_SCOPE, type ScopeContext } from '../rules/scopes';
import type { Name } from '../syntax/names';
import { Flag, Kind, Slot, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import { Phase } from '../workspace/source-file';
import { callScopes } from './call-scopes';
import { Cardinality } from './cardinality';

import { Complaints } from './complaints';
import type { Finding } from './finding';
import { Match } from './match';
import type { Matcher } from './matcher';
import {
  couldFit,
  holdsBlocks,
  isBuiltInElsewhere,
  readsAsScript,
  takesBlocks,
  withoutUnlikelyFormulas,
} from './plausibility';

/** How the walk understood one statement. */
export interface Visit {
  node: Node;
  /** The rules in force where it stands. Undefined for an instance itself. */
  block?: Block;
  /** The rule that fits it best, if any has its key and shape. */
  rule?: Rule;
  context: ScopeContext;
  /** For a block: the context and rules inside it. */
  inner?: ScopeContext;
  body?: Block;
}

export interface WalkOptions {
  /** Keep a {@link Visit} for every statement. */
  record?: boolean;
  /** Enter only the blocks for which this holds. */
  enters?: (node: Node) => boolean;
  /** Pass over statements that have no rule, as subtype tests do. */
  tolerant?: boolean;
}

/** What one overload of a block gave, set aside while the others are tried. */
interface Attempt {
  rule: Rule;
  context: ScopeContext;
  cost: number;
  findings: Finding[];
  references: Int32Array;
  visits?: Visit[];
  unchecked: number;
}

const NO_RULES: readonly Rule[] = [];
/** Blocks entered, per statement of the file. Only overloads nested in overloads come near it. */
const BUDGET_PER_STATEMENT = 50;
const BUDGET_FLOOR = 65_536;

/** Where a reference is, as one number: a node, and whether it is in the value. */
export const siteOf = (node: Node, inValue: boolean): number => node * 2 + Number(inValue);

/** The one walk that pairs script with rules and tracks scope. Diagnostics and every query are its clients. */
export class Walker {
  readonly findings: Finding[] = [];
  readonly visits?: Visit[];
  /** References that only the missing game could confirm. */
  unchecked = 0;
  /** Below 0 once overloads are no longer compared. */
  budget: number;
  private readonly tree: Tree;
  private readonly complaints: Complaints;
  private readonly cardinality: Cardinality;
  private readonly enters?: (node: Node) => boolean;
  private readonly tolerant: boolean;
  private subtypes: Subtypes;
  private failures?: Map<Node, Attempt[]> = undefined;
  /** The rule that the last statement was taken for. */
  private taken?: Rule = undefined;
  private inTriggers = false;
  private inEffects = false;

  constructor(
    private readonly project: Project,
    private readonly script: Script,
    private readonly matcher: Matcher,
    options: WalkOptions = {},
  ) {
    this.tree = script.tree;
    this.visits = options.record ? [] : undefined;
    this.enters = options.enters;
    this.tolerant = options.tolerant ?? false;
    this.subtypes = project.rules.noSubtypes;
    this.budget = BUDGET_FLOOR + (BUDGET_PER_STATEMENT * this.tree.nodes.length) / Slot.Width;
    this.complaints = new Complaints(project, matcher, this.tree, this.findings);
    this.cardinality = new Cardinality(this.tree, matcher, this.complaints);
  }

  instance(instance: Instance): void {
    const { project, tree } = this;
    const { type, node } = instance;
    const { anyContext } = project.rules;
    if (!instance.validated || type.rules.length === 0) return;
    this.subtypes = project.subtypes(this.script, instance);
    this.complaints.severity = type.severity ?? 'error';
    this.matcher.file = this.script.file;
    this.failures = undefined;
    const [rule] = type.rules;
    if (tree.kind(node) === Kind.Leaf) {
      const leaves = type.rules.filter(({ shape }) => shape === Kind.Leaf);
      if (this.leaf(node, leaves, anyContext) === Match.No) this.rejectLeaf(node, leaves, anyContext);
    } else if (tree.hasBody(node) && rule.body) {
      const subtype = type.subtypes.find(({ scope, name }) => scope && this.subtypes.names.includes(name));
      const start = subtype?.scope ?? rule.replaceScope;
      const inner = start ? anyContext.replace(start) : anyContext;
      const body = rule.body.for(this.subtypes);
      this.visits?.push({ node, rule, context: anyContext, inner, body });
      this.contents(node, body, rule, inner, instance.mode !== 'inject');
    }
  }

  /** Whether a block gives no finding against these rules. */
  passes(node: Node, block: Block): boolean {
    this.findings.length = 0;
    this.failures = undefined;
    this.contents(node, block, undefined, this.project.rules.anyContext, true);
    return this.findings.length === 0;
  }

  private contents(parent: Node, block: Block, owner: Rule | undefined, context: ScopeContext, isWhole: boolean): void {
    const { tree, cardinality, inTriggers, inEffects } = this;
    if (block.holdsTriggers && !inTriggers) this.inTriggers = this.markBlock(parent, this.project.sets.triggerBlock);
    if (block.holdsEffects && !inEffects) this.inEffects = this.markBlock(parent, this.project.sets.effectBlock);
    const counters = cardinality.open(block);
    for (let child = tree.first(parent), end = tree.after(parent); child < end; child = tree.after(child)) {
      const kind = tree.kind(child);
      let limit = -1;
      this.taken = undefined;
      if (kind <= Kind.Block) {
        const literal = block.literal(tree.key(child));
        if (literal !== null) {
          limit = literal.limit;
          this.keyed(child, literal, block, owner, context);
        } else if (!this.project.words.is(tree.key(child), Trait.Dynamic | Trait.Constant)) {
          this.keyed(child, null, block, owner, context);
          if (this.taken && block.limits.length > 0) limit = block.limitOf(this.taken);
        } else if (!this.runTimeKey(child, block, owner, context)) isWhole = false;
      } else if (kind <= Kind.BareBlock) {
        if (!this.bare(child, block, owner, context)) isWhole = false;
        else if (this.taken) limit = block.limitOf(this.taken);
      } else if (tree.has(child, Flag.Substituted)) isWhole = false;
      if (limit >= 0 && !tree.has(child, Flag.Conditional | Flag.Prefixed)) cardinality.count(counters, limit);
      if (this.visits && kind <= Kind.BareBlock) this.record(child, block, context);
    }
    cardinality.close(counters, parent, block, owner, isWhole && !tree.has(parent, Flag.Unclosed));
    this.inTriggers = inTriggers;
    this.inEffects = inEffects;
  }

  /** Visits come after those of their children. A block that was entered has left one already, to be completed. */
  private record(node: Node, block: Block, context: ScopeContext): void {
    const visits = this.visits as Visit[];
    const last = visits.at(-1);
    if (last?.node === node) last.block = block;
    else visits.push({ node, block, rule: this.taken, context });
  }

  private markBlock(node: Node, set: Name): true {
    this.matcher.site = siteOf(node, false);
    this.matcher.refer(set, this.tree.keySpelling(node));
    return true;
  }

  private keyed(
    node: Node,
    literal: Overloads | null,
    block: Block,
    owner: Rule | undefined,
    context: ScopeContext,
  ): void {
    const isLeaf = this.tree.kind(node) === Kind.Leaf;
    const named = literal === null ? NO_RULES : isLeaf ? literal.leaves : literal.blocks;
    let attempt: Attempt | undefined;
    if (named.length > 0) {
      if (isLeaf ? this.leaf(node, named, context) !== Match.No : !(attempt = this.blocks(node, named, context)))
        return;
    }
    const { firm, unchecked } = this.matcher.patterns(block, this.tree.keySpelling(node));
    const fitting = isLeaf ? firm.leaves : withoutUnlikelyFormulas(this.tree, node, firm.blocks);
    if (named.length > 0 || fitting.length > 0) {
      if (!isLeaf && literal === null && this.isMisspeltField(node, fitting, block)) return;
      if (!isLeaf) this.settle(this.blocks(node, fitting, context, attempt));
      else if (this.leaf(node, fitting, context, named.length > 0) === Match.No) {
        this.rejectLeaf(node, named.length > 0 ? named : fitting, context);
      }
      return;
    }
    const isKnown = literal !== null || firm.leaves.length + firm.blocks.length > 0;
    const guesses = isKnown ? NO_RULES : isLeaf ? unchecked.leaves : unchecked.blocks;
    if (this.otherSubtype(node, block, owner, context) || this.unkeyedBlock(node, block, context)) return;
    if (!this.uncheckedKey(node, guesses, block, context)) this.unexpected(node, block, owner);
  }

  /** A key that has a rule only in a section for another subtype is reported, and then checked by that rule. */
  private otherSubtype(node: Node, block: Block, owner: Rule | undefined, context: ScopeContext): boolean {
    const { general } = block;
    if (general === block || this.tolerant) return false;
    const key = this.tree.key(node);
    const everySection = general.for(this.project.rules.unknownSubtypes);
    const section = general.sections.find((each) => each.block.for(this.project.rules.unknownSubtypes).literal(key));
    if (!section || block.literal(key)) return false;
    this.complaints.otherSubtype(node, section);
    this.keyed(node, everySection.literal(key), everySection, owner, context);
    return true;
  }

  /** `word { }` has no operator, and where rules take blocks without keys, it is one of those. */
  private unkeyedBlock(node: Node, block: Block, context: ScopeContext): boolean {
    if (block.bareBlocks.length === 0 || this.tree.operator(node) !== '') return false;
    this.settle(this.blocks(node, block.bareBlocks, context));
    return true;
  }

  private unexpected(node: Node, block: Block, owner: Rule | undefined): void {
    const { tree } = this;
    if (this.tolerant || tree.has(node, Flag.ValueMissing)) return;
    this.complaints.unexpected(node, block, owner);
    if (tree.kind(node) !== Kind.Block || !(this.inEffects || this.inTriggers)) return;
    // One unknown or misplaced word should not hide the triggers and effects beneath it.
    const { rules } = this.project;
    const readings = rules.scriptBlocks.filter(({ body }) =>
      readsAsScript(this.project, this.matcher, tree, node, body as Block),
    );
    if (readings.length > 0) this.settle(this.blocks(node, readings, rules.anyContext));
    this.taken = undefined;
  }

  /** Where any name may key a block, as in an idea group, `strat = { }` would pass for a new idea. */
  private isMisspeltField(node: Node, [rule]: readonly Rule[], block: Block): boolean {
    const takesNames = rule.key.kind !== FieldKind.Scope && block.own.patterns.includes(rule);
    if (!takesNames || this.tolerant) return false;
    const field = this.matcher.suggestions.typoIn(block.own, this.tree.key(node));
    if (field !== undefined) this.complaints.probableTypo(node, field);
    return field !== undefined;
  }

  /** A key that only the missing game could define. False when no game could, in this shape. */
  private uncheckedKey(node: Node, guesses: readonly Rule[], block: Block, context: ScopeContext): boolean {
    const { tree, project } = this;
    if (guesses.length === 0 || isBuiltInElsewhere(project, tree.key(node), block)) return false;
    const isLeaf = tree.kind(node) === Kind.Leaf;
    if (isLeaf && this.leaf(node, guesses, project.rules.anyContext) === Match.No) return false;
    if (!isLeaf && !guesses.some(({ body }) => !body || takesBlocks(body)) && holdsBlocks(tree, node)) return false;
    const builtIn = this.tolerant ? undefined : this.matcher.suggestions.typoOf(tree.key(node), block);
    if (builtIn !== undefined) this.complaints.probableTypo(node, builtIn);
    else if (!isLeaf) this.guessBlock(node, guesses, context);
    return true;
  }

  /** The key may change scope or be a call. What is inside says which, and so whether faults in it are faults. */
  private guessBlock(node: Node, guesses: readonly Rule[], context: ScopeContext): void {
    const scopeChanges = guesses.filter(({ body }) => body && body.groups.length > 0);
    const body = scopeChanges[0]?.body;
    const isScopeChange = body && readsAsScript(this.project, this.matcher, this.tree, node, body);
    const others = guesses.filter((rule) => !scopeChanges.includes(rule));
    this.settle(this.blocks(node, isScopeChange || others.length === 0 ? scopeChanges : others, context));
  }

  /** `@name = 1`, or a key with a `$PARAMETER$`. False when it could stand for any statement. */
  private runTimeKey(node: Node, block: Block, owner: Rule | undefined, context: ScopeContext): boolean {
    const { tree, project } = this;
    const isLeaf = tree.kind(node) === Kind.Leaf;
    if (project.words.is(tree.key(node), Trait.Constant)) {
      if (!isLeaf) this.keyed(node, null, block, owner, context);
      return !isLeaf || block.patternTables.length === 0;
    }
    const scopeChange = block.patternTables
      .flatMap((table) => table.patterns)
      .find(({ shape, key }) => shape === Kind.Block && key.kind === FieldKind.Scope);
    if (!isLeaf && scopeChange?.body && readsAsScript(project, this.matcher, tree, node, scopeChange.body)) {
      this.enter(node, scopeChange, context);
    }
    return false;
  }

  /** False when the statement could stand for anything. */
  private bare(node: Node, block: Block, owner: Rule | undefined, context: ScopeContext): boolean {
    const { tree } = this;
    if (tree.kind(node) === Kind.BareBlock) {
      if (block.bareBlocks.length > 0) this.settle(this.blocks(node, block.bareBlocks, context));
      else this.unexpected(node, block, owner);
      return true;
    }
    if (this.project.words.is(tree.value(node), Trait.Dynamic)) return false;
    if (this.leaf(node, block.bareValues, context) !== Match.No) return true;
    const isExpectedPrefix = tree.has(node, Flag.Prefix) && this.takesPrefix(node, block);
    const isText =
      block.bareValues.length > 0 &&
      block.bareValues.every(({ value }) => value.kind === FieldKind.Localisation || value.set?.kind === 'value');
    if (isText) this.complaints.badValue(node, block.bareValues, context);
    else if (!isExpectedPrefix) this.unexpected(node, block, owner);
    return true;
  }

  private takesPrefix(node: Node, block: Block): boolean {
    const { tree } = this;
    const rules = block.literal(tree.key(tree.after(node)))?.blocks ?? NO_RULES;
    if (block.bareBlocks.length > 0 && tree.operator(tree.after(node)) === '') return true;
    return this.script.file.key.endsWith('.gui') || rules.some((rule) => rule.prefix === tree.value(node));
  }

  /** Takes a leaf or bare value for the first rule that fits it firmly, or else the first that may. */
  private leaf(node: Node, rules: readonly Rule[], context: ScopeContext, firmOnly: boolean = false): Match {
    const { matcher } = this;
    const mark = matcher.references.length;
    let best = Match.No;
    let bestRule: Rule | undefined;
    for (let i = 0; i < rules.length; i++) {
      const rule = rules[i];
      if (rule.errorIfOnlyMatch !== undefined || !this.inScope(rule, context)) continue;
      let fit = this.valueFit(node, rule, context);
      if (firmOnly && fit === Match.Unchecked) fit = Match.No;
      if (fit === Match.Yes || (fit > best && rules.length === 1)) return this.take(node, rule, fit, context);
      matcher.references.length = mark;
      if (fit > best) {
        best = fit;
        bestRule = rule;
      }
    }
    return bestRule ? this.take(node, bestRule, this.valueFit(node, bestRule, context), context) : Match.No;
  }

  private valueFit(node: Node, rule: Rule, context: ScopeContext): Match {
    const { tree, matcher } = this;
    if (tree.has(node, Flag.ValueMissing)) return Match.Yes;
    const isQuoted = tree.has(node, Flag.ValueQuoted);
    if (isQuoted && rule.value.argument === 'inline') return Match.Yes;
    if (rule.valueQuoted && !isQuoted && rule.value.kind !== FieldKind.Literal) return Match.No;
    matcher.site = siteOf(node, true);
    return matcher.match(rule.value, tree.valueSpelling(node), context);
  }

  private take(node: Node, rule: Rule, fit: Match, context: ScopeContext): Match {
    this.taken = rule;
    if (fit !== Match.Yes) this.unchecked++;
    if (rule.key.kind > FieldKind.Scalar) this.patternKey(node, rule, context);
    if (
      rule.value.argument === 'inline' &&
      this.tree.has(node, Flag.ValueQuoted) &&
      this.matcher.phase === Phase.Check
    ) {
      if (this.matcher.membership.localised(this.tree.valueSpelling(node)) === Match.Yes)
        this.complaints.quotedKey(node);
    }
    return fit;
  }

  private rejectLeaf(node: Node, rules: readonly Rule[], context: ScopeContext): void {
    const { matcher, complaints } = this;
    const mark = matcher.references.length;
    const fitting = rules.filter((rule) => this.valueFit(node, rule, context) !== Match.No);
    matcher.references.length = mark;
    const allowed = rules.filter((rule) => this.inScope(rule, context));
    const forbidden = fitting.find((rule) => allowed.includes(rule));
    const meant = allowed.filter((rule) => rule.errorIfOnlyMatch === undefined);
    const unquoted = (rule: Rule): boolean =>
      rule.valueQuoted && matcher.match(rule.value, this.tree.valueSpelling(node), context) !== Match.No;
    if (forbidden) complaints.forbidden(node, forbidden);
    else if (fitting.length > 0 || allowed.length === 0) {
      complaints.wrongScope(
        node,
        context.current,
        (fitting.length > 0 ? fitting : rules).flatMap((rule) => rule.scopes ?? []),
      );
    } else if (meant.some(unquoted)) complaints.unquoted(node);
    else complaints.badValue(node, meant.length > 0 ? meant : allowed, context);
    // What it names is still a reference: renaming and "who uses this" should not depend on the scope being right.
    this.taken = fitting[0] ?? rules[0];
    this.valueFit(node, this.taken, context);
    if (this.taken.key.kind > FieldKind.Scalar) this.patternKey(node, this.taken, this.project.rules.anyContext);
  }

  private inScope(rule: Rule, context: ScopeContext): boolean {
    return rule.scopes === undefined || this.project.rules.scopes.satisfies(context.current, rule.scopes);
  }

  /** Matches a key that is no literal once more, now in its context, to note what it refers to and what is amiss. */
  private patternKey(node: Node, rule: Rule, context: ScopeContext): Match {
    const { matcher, project, complaints } = this;
    const key = this.tree.keySpelling(node);
    matcher.site = siteOf(node, false);
    const fit = matcher.match(rule.key, key, context);
    if (fit === Match.No) {
      if (rule.key.kind === FieldKind.Localisation) complaints.missingText(node, 'key', key);
      else complaints.brokenChain(node, matcher.chains.resolve(key, context, rule.key.kind === FieldKind.Value));
    } else if (fit !== Match.Yes) this.unchecked++;
    else if (matcher.phase === Phase.Collect) return fit;
    else if (rule.generated) this.checkModifierType(node);
    else if (project.dialect.infersCallScopes && rule.key.set?.tracksContent && context.current !== ANY_SCOPE) {
      const scopes = callScopes(project, rule.key.set, this.tree.key(node));
      if (!project.rules.scopes.satisfies(context.current, scopes))
        complaints.wrongScope(node, context.current, scopes);
    }
    return fit;
  }

  private checkModifierType(node: Node): void {
    const types = this.project.rules.sets.get('type', 'modifier_type');
    const isMissing = types.declared && this.matcher.membership.test(types, this.tree.keySpelling(node)) === Match.No;
    if (isMissing) this.complaints.untypedModifier(node);
  }

  /** Tries the overloads of a block. When none is clean, returns the closest so far, for {@link settle}. */
  private blocks(node: Node, rules: readonly Rule[], context: ScopeContext, closest?: Attempt): Attempt | undefined {
    const { findings, matcher } = this;
    const findingsMark = findings.length;
    const referencesMark = matcher.references.length;
    const visitsMark = this.visits?.length ?? 0;
    const { unchecked } = this;
    const tried = rules.length > 1 ? this.shortlist(node, rules, context) : rules;
    for (let i = 0; i < tried.length; i++) {
      const rule = tried[i];
      let attempt = this.failures && this.knownFailure(node, rule, context);
      if (!attempt) {
        this.enter(node, rule, context);
        if (findings.length === findingsMark) return undefined;
        const own = findings.splice(findingsMark);
        attempt = {
          rule,
          context,
          cost: own.reduce((sum, { cost }) => sum + cost, 0),
          findings: own,
          references: matcher.references.cut(referencesMark),
          visits: this.visits?.splice(visitsMark),
          unchecked: this.unchecked - unchecked,
        };
        this.unchecked = unchecked;
        if (tried.length > 1) this.rememberFailure(node, attempt);
      }
      if (!closest || attempt.cost < closest.cost) closest = attempt;
      if (this.budget < 0) break;
    }
    return closest;
  }

  /** Most overloads can be ruled out by their scope, or by a glance at the block's own keys. */
  private shortlist(node: Node, rules: readonly Rule[], context: ScopeContext): readonly Rule[] {
    const plausible: Rule[] = [];
    for (const rule of rules) {
      const isPlausible = !rule.body || couldFit(this.project, this.tree, node, rule.body.for(this.subtypes));
      if (isPlausible && this.inScope(rule, context)) plausible.push(rule);
    }
    return plausible.length > 0 ? plausible : rules;
  }

  private knownFailure(node: Node, rule: Rule, context: ScopeContext): Attempt | undefined {
    return this.failures?.get(node)?.find((attempt) => attempt.rule === rule && attempt.context === context);
  }

  private rememberFailure(node: Node, attempt: Attempt): void {
    const known = (this.failures ??= new Map()).get(node);
    if (known) known.push(attempt);
    else this.failures.set(node, [attempt]);
  }

  private settle(attempt: Attempt | undefined): void {
    if (!attempt) return;
    for (const each of attempt.findings) this.findings.push(each);
    for (const visit of attempt.visits ?? []) this.visits?.push(visit);
    this.matcher.references.pushAll(attempt.references);
    this.unchecked += attempt.unchecked;
    this.taken = attempt.rule;
  }

  private enter(node: Node, rule: Rule, context: ScopeContext): void {
    const { chains } = this.matcher;
    this.budget--;
    const fit = rule.key.kind > FieldKind.Scalar ? this.patternKey(node, rule, context) : Match.Yes;
    let inner = context;
    // A rule that a key only might match lends it neither its scope limit nor its target.
    if (fit === Match.Unchecked) {
      if (rule.key.kind === FieldKind.Scope || rule.pushScope !== undefined) inner = context.push(ANY_SCOPE);
      else if (rule.replaceScope) inner = context.replace(rule.replaceScope);
    } else {
      if (!this.inScope(rule, context)) this.complaints.wrongScope(node, context.current, rule.scopes);
      if (rule.pushScope !== undefined) inner = context.push(rule.pushScope);
      else if (rule.replaceScope) inner = context.replace(rule.replaceScope);
      else if (rule.key.kind === FieldKind.Scope) {
        const isResolved =
          fit !== Match.No && !this.project.words.is(this.tree.key(node), Trait.Dynamic | Trait.Constant);
        if (!isResolved || !chains.staysHere) inner = context.push(isResolved ? chains.scope : ANY_SCOPE);
      }
    }
    const body = rule.body?.for(this.subtypes);
    if (body && (!this.enters || this.enters(node))) this.contents(node, body, rule, inner, true);
    this.visits?.push({ node, rule, context, inner, body });
    this.taken = rule;
  }
}
