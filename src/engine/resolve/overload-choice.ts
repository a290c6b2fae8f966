import type { Rule } from '../schema/rule';
import type { ScopeContext } from '../schema/scopes';
import { addTo } from '../base/add-to';
import { objectList } from '../base/object-list';
import { Kind, type Node } from '../syntax/tree';
import type { Mismatch } from './mismatch';
import { couldFit } from './plausibility';
import type { Visit } from './visits';
import type { Walk } from './walk';
import type { Walker } from './walker';
import { NO_INTS } from '../base/int-list';

/** How far a walk had got. */
interface Marks {
  findings: number;
  references: number;
  visits: number;
  unchecked: number;
}

/** What one overload of a block gave. It stays in the walk until another is tried, since most blocks have no other. */
export interface Attempt {
  rule: Rule;
  context: ScopeContext;
  cost: number;
  findings: Mismatch[];
  /** Where its results start, while they are in the walk. */
  marks?: Marks;
  references: Int32Array;
  visits?: Visit[];
  unchecked: number;
}

/** Chooses among the rules that a block could be: the first that is clean, or else the closest. */
export class OverloadChoice {
  /** Without these, overloads nested in overloads would take exponential time. */
  private failures?: Map<ScopeContext, Map<Node, Attempt[]>> = undefined;

  constructor(
    private readonly walk: Walk,
    private readonly walker: Walker,
  ) {}

  forget(): void {
    this.failures = undefined;
  }

  /** When no rule is clean, returns the closest so far, for {@link settle}. */
  compare(node: Node, rules: readonly Rule[], context: ScopeContext, closest?: Attempt): Attempt | undefined {
    if (rules.length === 0) return closest;
    if (closest) this.setAside(closest);
    const tried = rules.length > 1 ? this.shortlist(node, rules, context) : rules;
    for (let i = 0; i < tried.length; i++) {
      const known = this.failures && this.knownFailure(node, tried[i], context);
      const attempt = known ?? this.attempt(node, tried[i], context);
      if (!attempt) return undefined;
      const isClosest = !closest || attempt.cost < closest.cost;
      if (!isClosest || tried.length > 1) this.setAside(attempt);
      if (!known && tried.length > 1) this.rememberFailure(node, attempt);
      if (isClosest) closest = attempt;
      if (this.walk.budget < 0) break;
    }
    if (closest && rules.length > 1) this.speakForAll(node, rules, closest);
    return closest;
  }

  /** Undefined when the block is clean. */
  private attempt(node: Node, rule: Rule, context: ScopeContext): Attempt | undefined {
    const { walk } = this;
    const { unchecked } = walk;
    const findings = walk.findings.length;
    const references = walk.matcher.references.length;
    const visits = walk.visits?.length ?? 0;
    this.walker.enter(node, rule, context);
    if (walk.findings.length === findings) return undefined;
    const own = walk.findings.slice(findings);
    const marks = { findings, references, visits, unchecked };
    return {
      rule,
      context,
      cost: costOf(own),
      findings: own,
      marks,
      references: NO_INTS,
      visits: undefined,
      unchecked: 0,
    };
  }

  private setAside(attempt: Attempt): void {
    const { walk } = this;
    const { marks } = attempt;
    if (!marks) return;
    attempt.marks = undefined;
    walk.findings.length = marks.findings;
    attempt.references = walk.matcher.references.cut(marks.references);
    attempt.visits = walk.visits?.cut(marks.visits);
    attempt.unchecked = walk.unchecked - marks.unchecked;
    walk.unchecked = marks.unchecked;
  }

  private speakForAll(node: Node, rules: readonly Rule[], { findings, context }: Attempt): void {
    const { tree, subtypes, mismatches } = this.walk;
    let children: Set<Node> | undefined;
    for (const wrong of findings) {
      if (wrong.reason.kind !== 'wrongValue' || wrong.severity !== 'error') continue;
      if (!(children ??= new Set(tree.children(node))).has(wrong.node)) continue;
      const leaves = rules.flatMap(({ body }) => body?.for(subtypes).literal(tree.key(wrong.node))?.leaves ?? []);
      mismatches.values.widen(wrong, [...new Set(leaves.map(({ value }) => value))], context);
    }
  }

  settle(attempt: Attempt | undefined): void {
    if (!attempt) return;
    const { walk } = this;
    walk.taken = attempt.rule;
    if (attempt.marks) return;
    for (const each of attempt.findings) walk.findings.push(each);
    if (attempt.visits) walk.visits?.addAll(attempt.visits);
    walk.matcher.references.pushAll(attempt.references);
    walk.unchecked += attempt.unchecked;
  }

  /** Most overloads can be ruled out by their scope, or by a glance at the block's own keys. */
  private shortlist(node: Node, rules: readonly Rule[], context: ScopeContext): readonly Rule[] {
    const { walk } = this;
    const plausible = objectList<Rule>();
    for (let i = 0; i < rules.length; i++) {
      const { body } = rules[i];
      const isPlausible = !body || couldFit(walk.project, walk.tree, node, body.for(walk.subtypes));
      if (isPlausible && walk.inScope(rules[i], context)) plausible.push(rules[i]);
    }
    if (plausible.length > 1 && !walk.project.plan.closedWorld) {
      for (let i = plausible.length - 1; i >= 0; i--) {
        if (this.guessesAtField(node, plausible[i], plausible)) plausible.splice(i, 1);
      }
    }
    return plausible.length > 0 ? plausible : rules;
  }

  /** Whether an overload could take a key only as unchecked, while a rival has a field of that name. */
  private guessesAtField(node: Node, rule: Rule, rivals: Rule[]): boolean {
    const { tree, matcher, subtypes } = this.walk;
    const body = rule.body?.for(subtypes);
    if (!body || body.patternTables.length === 0) return false;
    for (let child = tree.first(node), end = tree.after(node); child < end; child = tree.after(child)) {
      const key = tree.key(child);
      if (tree.kind(child) > Kind.Block || body.literal(key) !== null) continue;
      let isField = false;
      for (let i = 0; i < rivals.length; i++) isField ||= rivals[i].body?.own.literals.has(key) === true;
      if (!isField) continue;
      const { firm } = matcher.patterns(body, tree.keySpelling(child));
      if (firm.leaves.length + firm.blocks.length === 0) return true;
    }
    return false;
  }

  private knownFailure(node: Node, rule: Rule, context: ScopeContext): Attempt | undefined {
    const known = this.failures?.get(context)?.get(node);
    for (let i = 0; known && i < known.length; i++) if (known[i].rule === rule) return known[i];
    return undefined;
  }

  private rememberFailure(node: Node, attempt: Attempt): void {
    let byNode = (this.failures ??= new Map()).get(attempt.context);
    if (!byNode) this.failures.set(attempt.context, (byNode = new Map()));
    addTo(byNode, node, attempt);
  }
}

function costOf(findings: Mismatch[]): number {
  let sum = 0;
  for (const { cost } of findings) sum += cost;
  return sum;
}
