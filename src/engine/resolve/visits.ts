import { objectList } from '../base/object-list';
import type { Block, Rule } from '../schema/rule';
import type { ScopeContext } from '../schema/scopes';
import type { Node } from '../syntax/tree';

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

export function copyOfVisit({ node, block, rule, context, inner, body }: Visit): Visit {
  return { node, block, rule, context, inner, body };
}

/**
 * The visits of a walk, each after those of its children. A game has millions of statements, so a list that is
 * shortened fills the same objects again: copy a visit to keep it beyond that.
 */
export class Visits {
  length = 0;
  /** Only the first `length` count. */
  readonly items = objectList<Visit>();

  add(
    node: Node,
    block: Block | undefined,
    rule: Rule | undefined,
    context: ScopeContext,
    inner: ScopeContext | undefined,
    body: Block | undefined,
  ): void {
    if (this.length++ === this.items.length) return void this.items.push({ node, block, rule, context, inner, body });
    const visit = this.items[this.length - 1];
    visit.node = node;
    visit.block = block;
    visit.rule = rule;
    visit.context = context;
    visit.inner = inner;
    visit.body = body;
  }

  addAll(visits: readonly Visit[]): void {
    for (const { node, block, rule, context, inner, body } of visits) this.add(node, block, rule, context, inner, body);
  }

  /** Removes everything from `start` on, and returns copies. */
  cut(start: number = 0): Visit[] {
    const removed = objectList<Visit>();
    for (let i = start; i < this.length; i++) removed.push(copyOfVisit(this.items[i]));
    this.length = start;
    return removed;
  }
}
