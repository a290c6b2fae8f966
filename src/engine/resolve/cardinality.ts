import { FieldKind } from '../schema/field';
import type { Block, Limit, Rule } from '../schema/rule';

import { Kind, type Node, type Tree } from '../syntax/tree';
import type { Mismatches } from './mismatches';
import { Match } from './match';
import type { Matcher } from './matcher';

/** Counts the children of the blocks that are open, against the limits of their rules. */
export class Cardinality {
  private readonly counts: number[] = [];
  private top = 0;

  constructor(
    private readonly tree: Tree,
    private readonly matcher: Matcher,
    private readonly mismatches: Mismatches,
  ) {}

  /** Returns the place of this block's counters. */
  open({ limits }: Block): number {
    const base = this.top;
    this.top += limits.length;

    for (let i = base; i < this.top; i++) this.counts[i] = 0;
    return base;
  }

  count(base: number, limit: number): void {
    if (limit >= 0) this.counts[base + limit]++;
  }

  /** `isWhole` is false when the block may hold more than was counted. A subtype test, which has no owner, allows repeats. */
  close(base: number, node: Node, block: Block, owner: Rule | undefined, isWhole: boolean): void {
    const { limits, allowedCountBits } = block;
    let isShort = false;
    for (let i = 0; i < allowedCountBits.length; i++) {
      const count = this.counts[base + i];
      if (count < 2 && (allowedCountBits[i] & (1 << count)) !== 0) continue;
      const { maxFrom } = limits[i].rule;
      const max = maxFrom === undefined ? limits[i].max : this.matcher.defines.limit(maxFrom);
      if (count > max && (owner || max === 0)) this.reportExcess(node, { ...limits[i], max }, count);
      else if (count < limits[i].min) isShort = true;
    }
    if (isShort && isWhole) this.reportShortfalls(base, node, block, owner);
    this.top = base;
  }

  /** "At most once" on a key that stands for a list of words is meant for each word. */
  private reportExcess(node: Node, limit: Limit, count: number): void {
    const { tree, matcher } = this;
    const { key, shape } = limit.rule;
    if (limit.max === 1 && limit.min === 0 && shape <= Kind.Block && key.kind === FieldKind.Member) {
      const mark = matcher.references.length;
      const keys = tree
        .children(node)
        .filter(
          (child) => tree.kind(child) <= Kind.Block && matcher.matchKey(key, tree.keySpelling(child)) !== Match.No,
        )
        .map((child) => tree.key(child));
      matcher.references.length = mark;
      if (new Set(keys).size === keys.length) return;
    }
    this.mismatches.tooMany(node, limit, count);
  }

  /** Rules list alternatives as several required patterns, or with `~`. Any one of those is enough. */
  private reportShortfalls(base: number, node: Node, block: Block, owner: Rule | undefined): void {
    const alternatives: Limit[] = [];
    let isAnyMet = false;
    let found = 0;
    for (let i = 0; i < block.limits.length; i++) {
      const limit = block.limits[i];
      if (limit.min <= 0) continue;
      const { rule } = limit;
      let count = this.counts[base + i];
      if (count < limit.min) count = Math.max(count, this.countLoosely(node, rule));
      if (rule.soft || rule.key.kind !== FieldKind.Literal) {
        if (count >= limit.min) isAnyMet = true;
        else if (alternatives.push(limit) === 1) found = count;
      } else if (count < limit.min && !this.mismatches.misspells(node, block, rule)) {
        this.mismatches.tooFew(node, [limit], count, owner);
      }
    }
    if (alternatives.length === 0 || isAnyMet || (owner && this.mismatches.rejectsAllOf(node))) return;
    // An empty list is how script says "none".
    const [{ rule, min }] = alternatives;
    const isList =
      alternatives.length > 1 || (rule.shape === Kind.BareValue ? rule.value : rule.key).kind !== FieldKind.Literal;
    const isEmpty = this.tree.children(node).every((child) => this.tree.kind(child) > Kind.BareBlock);
    if (!(owner && isList && isEmpty && min === 1)) this.mismatches.tooFew(node, alternatives, found, owner);
  }

  /** Every child that the rule could stand for, also those that another rule took or that have a fault of their own. */
  private countLoosely(node: Node, rule: Rule): number {
    const { tree, matcher } = this;
    const mark = matcher.references.length;
    let count = 0;
    for (let child = tree.first(node), end = tree.after(node); child < end; child = tree.after(child)) {
      const kind = tree.kind(child);
      const isUnkeyed = kind === Kind.Block && tree.operator(child) === '';
      if (rule.shape > Kind.Block) count += Number(kind === rule.shape || isUnkeyed);
      else if (kind > Kind.Block) continue;
      else if (rule.key.kind === FieldKind.Literal) count += Number(tree.key(child) === rule.key.name);
      else count += Number(matcher.matchKey(rule.key, tree.keySpelling(child)) !== Match.No);
    }
    matcher.references.length = mark;
    return count;
  }
}
