import type { Project } from './project';
import { FieldKind } from '../schema/field';
import type { Block, Rule, Section } from '../schema/rule';
import type { ScopeContext } from '../schema/scopes';
import type { Name } from '../base/names';
import { Flag, Kind, NO_NODE, ROOT, Slot, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { Mismatches } from './mismatches';
import type { Leaves } from './leaves';
import { Match } from './match';
import type { Matcher } from './matcher';
import type { OverloadChoice } from './overload-choice';
import { holdsBlocks, isBuiltInElsewhere, readsAsScript, takesBlocks } from './plausibility';
import type { Walk } from './walk';
import type { Walker } from './walker';

const changesScope = ({ shape, key }: Rule): boolean => shape === Kind.Block && key.kind === FieldKind.Scope;
const isWeightedBranch = ({ shape, key }: Rule): boolean => shape === Kind.Block && key.kind === FieldKind.Number;

/** What the walk makes of statements that no rule firmly fits: unchecked, a slip, or wrong. */
export class UnmatchedStatements {
  private readonly project: Project;
  private readonly tree: Tree;
  private readonly matcher: Matcher;
  private readonly mismatches: Mismatches;
  /** The innermost block around the walk whose key is unchecked. */
  private guessed: Node = NO_NODE;

  constructor(
    private readonly walk: Walk,
    private readonly walker: Walker,
    private readonly leaves: Leaves,
    private readonly overloads: OverloadChoice,
  ) {
    ({ project: this.project, tree: this.tree, matcher: this.matcher, mismatches: this.mismatches } = walk);
  }

  /** `guesses` are the rules that it would fit if the missing game defined its key. */
  key(node: Node, guesses: readonly Rule[], block: Block, owner: Rule | undefined, context: ScopeContext): void {
    if (this.otherSubtype(node, block, owner, context) || this.unkeyedBlock(node, block, context)) return;
    if (!this.uncheckedKey(node, guesses, block, context)) this.unexpected(node, block, owner);
  }

  value(node: Node, block: Block, owner: Rule | undefined, context: ScopeContext): void {
    const { bareValues } = block;
    if ((this.namesList(node) || this.isOperand(node)) && block.groups.length > 0) return;
    const isText = bareValues.every(
      ({ value }) => value.kind === FieldKind.Localisation || value.set?.kind === 'value',
    );
    const isDoubtful = isText || bareValues.some(({ value }) => this.mismatches.values.mayBeRight(node, value));
    if (bareValues.length > 0 && isDoubtful) this.mismatches.values.badValue(node, bareValues, context);
    else if (!(this.tree.has(node, Flag.Prefix) && this.takesPrefix(node, block))) this.unexpected(node, block, owner);
  }

  /** Either side of `gold $OP$ 5`, whose operator is a parameter. */
  private isOperand(node: Node): boolean {
    const { tree, project } = this;
    const isParameter = (each: Node): boolean =>
      tree.kind(each) === Kind.BareValue && project.words.is(tree.valueSpelling(each), Trait.Dynamic);
    const next = tree.after(node);
    return project.dialect.jomini && (isParameter(node - Slot.Width) || (next < tree.after(ROOT) && isParameter(next)));
  }

  /** The last word of `color1 = list "metals"`, for which an alias can have no rule. */
  private namesList(node: Node): boolean {
    const { tree, project } = this;
    const before = node - Slot.Width;
    return (
      project.dialect.jomini &&
      tree.kind(before) === Kind.Leaf &&
      tree.valueSpelling(before) === project.names.id('list')
    );
  }

  /** A key that has a rule only in a section for another subtype is reported, and then checked by that rule. */
  private otherSubtype(node: Node, block: Block, owner: Rule | undefined, context: ScopeContext): boolean {
    const { general } = block;
    if (general === block || this.walk.tolerant) return false;
    const key = this.tree.key(node);
    const everySection = general.for(this.project.rules.unknownSubtypes);
    const section = everySection.literal(key) && this.sectionWith(key, general);
    if (!section || block.literal(key)) return false;
    this.mismatches.otherSubtype(node, section);
    this.walker.keyed(node, everySection.literal(key), everySection, owner, context);
    return true;
  }

  private sectionWith(key: Name, { sections }: Block): Section | undefined {
    return sections.find(({ block }) => block.for(this.project.rules.unknownSubtypes).literal(key));
  }

  /** `word { }` has no operator, and where rules take blocks without keys, it is one of those. */
  private unkeyedBlock(node: Node, block: Block, context: ScopeContext): boolean {
    if (block.bareBlocks.length === 0 || this.tree.operator(node) !== '') return false;
    this.overloads.settle(this.overloads.compare(node, block.bareBlocks, context));
    return true;
  }

  unexpected(node: Node, block: Block, owner: Rule | undefined): void {
    const { tree } = this;
    if (this.walk.tolerant || tree.has(node, Flag.ValueMissing)) return;
    this.mismatches.unexpected(node, block, owner);
    if (tree.kind(node) !== Kind.Block || !(this.walk.inEffects || this.walk.inTriggers)) return;
    // One unknown or misplaced word should not hide the triggers and effects beneath it.
    const { rules } = this.project;
    const readings = rules.scriptBlocks.filter(({ body }) =>
      readsAsScript(this.project, this.matcher, tree, node, body as Block),
    );
    if (readings.length > 0) this.overloads.settle(this.overloads.compare(node, readings, rules.anyContext));
    this.walk.taken = undefined;
  }

  /** Where any name may key a block, as in an idea group, `strat = { }` would pass for a new idea. */
  isMisspeltField(node: Node, [rule]: readonly Rule[], block: Block): boolean {
    const takesNames = rule.key.kind !== FieldKind.Scope && block.own.patterns.includes(rule);
    if (!takesNames || this.walk.tolerant) return false;
    const field = this.matcher.suggestions.typoIn(block.own, this.tree.key(node));
    if (field !== undefined) this.mismatches.probableTypo(node, field);
    return field !== undefined;
  }

  /** A key that only the missing game could define. False when no game could, in this shape. */
  private uncheckedKey(node: Node, guesses: readonly Rule[], block: Block, context: ScopeContext): boolean {
    const { tree, project } = this;
    if (guesses.length === 0 || isBuiltInElsewhere(project, tree.key(node), block)) return false;
    const isLeaf = tree.kind(node) === Kind.Leaf;
    if (isLeaf && this.leaves.take(node, guesses, project.rules.anyContext) === Match.No) return false;
    if (!isLeaf && !guesses.some(({ body }) => !body || takesBlocks(body)) && holdsBlocks(tree, node)) return false;
    const builtIn = this.walk.tolerant ? undefined : this.matcher.suggestions.typoOf(tree.key(node), block);
    if (builtIn !== undefined) this.mismatches.probableTypo(node, builtIn);
    else if (!isLeaf) this.guessBlock(node, guesses, context);
    return true;
  }

  /** The key may change scope or be a call. What is inside says which, and so whether faults in it are faults. */
  private guessBlock(node: Node, guesses: readonly Rule[], context: ScopeContext): void {
    const { names, rules } = this.project;
    // Under an iterator that the rules lack, this is its condition and no name from the game.
    const outer = this.guessed;
    if (outer !== NO_NODE && this.tree.key(node) === names.id('limit') && this.tree.children(outer).includes(node)) {
      const triggers = rules.scriptBlocks.filter(({ body }) => body?.holdsTriggers);
      return this.overloads.settle(this.overloads.compare(node, triggers, rules.anyContext));
    }
    const scopeChanges = guesses.filter(({ body }) => body && body.groups.length > 0);
    const body = scopeChanges[0]?.body;
    const isScopeChange = body && readsAsScript(this.project, this.matcher, this.tree, node, body);
    const others = guesses.filter((rule) => !scopeChanges.includes(rule));
    this.guessed = node;
    this.overloads.settle(
      this.overloads.compare(node, isScopeChange || others.length === 0 ? scopeChanges : others, context),
    );
    this.guessed = outer;
  }

  /** `@name = 1`, or a key with a `$PARAMETER$`. False when it could stand for any statement. */
  runTimeKey(node: Node, block: Block, owner: Rule | undefined, context: ScopeContext): boolean {
    const { tree, project } = this;
    const isLeaf = tree.kind(node) === Kind.Leaf;
    if (project.words.is(tree.key(node), Trait.Constant)) {
      if (!isLeaf) this.walker.keyed(node, null, block, owner, context);
      return !isLeaf || block.patternTables.length === 0;
    }
    // Among the branches of a `random_list`, it is a weight.
    let scopeChange = isLeaf ? undefined : block.own.patterns.find(isWeightedBranch);
    for (let i = 0; !isLeaf && i < block.patternTables.length; i++)
      scopeChange ??= block.patternTables[i].patterns.find(changesScope);
    if (scopeChange?.body && readsAsScript(project, this.matcher, tree, node, scopeChange.body)) {
      this.walker.enter(node, scopeChange, context);
    }
    return false;
  }

  private takesPrefix(node: Node, block: Block): boolean {
    const { tree } = this;
    const rules = block.literal(tree.key(tree.after(node)))?.blocks ?? [];
    if (block.bareBlocks.length > 0 && tree.operator(tree.after(node)) === '') return true;
    return this.walk.script.file.key.endsWith('.gui') || rules.some((rule) => rule.prefix === tree.value(node));
  }
}
