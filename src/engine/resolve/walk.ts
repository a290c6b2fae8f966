import type { Script } from '../expand/script';
import type { Project } from './project';
import type { Rule, Subtypes } from '../schema/rule';
import type { ScopeContext } from '../schema/scopes';
import { objectList } from '../base/object-list';
import { Slot, type Node, type Tree } from '../syntax/tree';
import { Mismatches } from './mismatches';
import type { Mismatch } from './mismatch';
import type { Matcher } from './matcher';
import type { Visits } from './visits';

export interface WalkOptions {
  /** Where to add a visit for every statement. */
  visits?: Visits;
  /** But keep none for the numbers of a list that fit. A map has millions. */
  skipsNumbers?: boolean;
  /** Enter only the blocks for which this holds. */
  enters?: (node: Node) => boolean;
  /** Of the instance's own statements, which choose no overload, pass over those for which this does not hold. */
  takes?: (node: Node) => boolean;
  /** Pass over statements that have no rule, and ask only whether there is a mismatch, as subtype tests do. */
  tolerant?: boolean;
}

/** Blocks entered, per statement of the file. Only overloads nested in overloads come near it. */
const BUDGET_PER_STATEMENT = 50;
const BUDGET_FLOOR = 65_536;

/** Where a reference is, as one number: a node, and whether it is in the value. */
export const siteOf = (node: Node, inValue: boolean): number => node * 2 + (inValue ? 1 : 0);

/** The state of one walk over one script, which the walker's parts share. */
export class Walk {
  readonly tree: Tree;
  readonly findings = objectList<Mismatch>();
  readonly visits?: Visits;
  readonly mismatches: Mismatches;
  readonly tolerant: boolean;
  /** References that only the missing game could confirm. */
  unchecked = 0;
  /** Below 0 once overloads are no longer compared. */
  budget = BUDGET_FLOOR;
  subtypes: Subtypes;
  /** The rule that the last statement was taken for. */
  taken?: Rule = undefined;
  inTriggers = false;
  inEffects = false;

  constructor(
    readonly project: Project,
    readonly script: Script,
    readonly matcher: Matcher,
    options: WalkOptions,
  ) {
    this.tree = script.tree;
    this.visits = options.visits;
    this.tolerant = options.tolerant ?? false;
    this.subtypes = project.rules.noSubtypes;
    this.budget += BUDGET_PER_STATEMENT * ((this.tree.nodes.length / Slot.Width) | 0);
    this.mismatches = new Mismatches(project, matcher, this.tree, this.findings);
  }

  inScope(rule: Rule, context: ScopeContext): boolean {
    return this.project.rules.scopes.satisfies(context.current, rule.scopes);
  }
}
