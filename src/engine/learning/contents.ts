/** Tells what kind of statements some blocks hold: triggers, effects, modifiers, a formula, or fields of their own. */
import { partition } from '../base/collections';
import type { Name } from '../base/names';
import { Phase } from '../db/summary';
import { Match } from '../resolve/match';
import type { Project } from '../resolve/project';
import { type RuleTable, Block, type Rule, isKeyedByChain } from '../schema/rule';
import { type Scope, ANY_SCOPE } from '../schema/scopes';
import { Kind } from '../syntax/tree';
import { type Sample, keyOfSample, hasBody, childrenOf, isKeyed } from './samples';

const MAX_EXAMINED = 400;
/** The share of a block's statements that a group must explain to be what the block is made of. */
const MAINLY = 0.5;
/** With this many different keys that only a group has, it is there beside the block's own fields. */
const ENOUGH_KEYS = 3;
const LOGIC = /^(and|or|not|nor|nand|always|exists|if|else)$/;
const CONTROL = /^(if|else|else_if|switch|(every|random|ordered|save)_\w+)$/;

/** Triggers, effects and modifiers have longer names than the fields of a block, or start with a verb. */
export const looksLikeStatement = (key: string): boolean =>
  /^(is|has|can|any|every|random|ordered|add|set|remove|change|clear|create|destroy|num)_|_.*_.*_|_(add|mult|opinion)$/.test(
    key,
  );

const HINTS: Record<string, RegExp | undefined> = {
  trigger:
    /^(limit|trigger|potential|allow|possible|(is|can|valid|should)_\w+|\w+_(trigger|valid)|alias\[trigger:any_.*)$/,
  effect: /^(effect|immediate|on_\w+|\w+_effects?|alias\[effect:(every|random|ordered)_.*)$/,
};
const SURE_HINT = /^(limit|trigger|effect|immediate|alias\[.*)$/;

export const isIterator = (key: string): boolean => /^(any|every|random|ordered)_/.test(key);

export const isScriptGroup = ({ name }: RuleTable): boolean => name === 'trigger' || name === 'effect';

export interface BlockContents {
  /** A rule for all of such a block, such as `single_alias_right[formula]`. */
  whole?: string;
  groups: RuleTable[];
  /** Whether the groups take a statement. */
  explains(sample: Sample): boolean;
}

/** What speaks for a group: the share of the statements that it takes, and how many of its own keys are there and deeper. */
interface Support {
  block: Block;
  share: number;
  keys: number;
  depth: number;
}

export class ContentsInference {
  private readonly groups: Block[];
  /** The blocks that our corrections name are the parts of the language that recur everywhere. */
  private readonly wholes: [field: string, block: Block][];

  constructor(private readonly project: Project) {
    const { compiler } = project.rules;
    const names = ['trigger', 'effect', 'modifier', 'modifier_rule'].filter((name) => compiler.groups.has(name));
    this.groups = names.map((name) => new Block([], [compiler.group(name)]));
    this.wholes = [...compiler.singleAliases]
      .filter(
        ([name, { file, node }]) => (name === 'formula' || file.origin === 'correction') && file.tree.hasBody(node),
      )
      .map(([name, source]) => [`single_alias_right[${name}]`, compiler.block(source)]);
  }

  /** `key` is that of the blocks. Some keys say what they hold, however little of it the rules know. */
  of(key: string, children: readonly Sample[]): BlockContents {
    const stride = Math.ceil(children.length / MAX_EXAMINED);
    const examined = children.filter((_, i) => i % stride === 0);
    const hinted = this.groups.find((block) => HINTS[block.groups[0].name]?.test(key));
    if (
      hinted &&
      (SURE_HINT.test(key) || examined.some((child) => this.takes(hinted, child) && this.isTelling(hinted, child)))
    )
      return { groups: [...hinted.groups], explains: (sample) => this.takes(hinted, sample) };
    const groups = this.groups
      .flatMap((block) => this.measure(block, examined) ?? [])
      .sort((a, b) => b.keys - a.keys || b.depth - a.depth || b.share - a.share);
    const [whole] = this.wholes
      .filter(([, block]) => this.showsOwnKey(block, examined))
      .map(([field, block]) => ({
        field,
        share: examined.filter((child) => this.takes(block, child)).length / examined.length,
      }))
      .filter(({ share }) => share >= 0.9 && groups.every((group) => share > group.share || group.keys === 0))
      .sort((a, b) => b.share - a.share);
    // Triggers and effects share some words, but no block takes both.
    const script = groups.find(({ block }) => block.holdsTriggers || block.holdsEffects);
    const chosen = groups.filter((each) => each === script || !(each.block.holdsTriggers || each.block.holdsEffects));
    const blocks = chosen.filter(({ keys }, i) => i === 0 || keys >= ENOUGH_KEYS).map(({ block }) => block);
    return {
      whole: whole?.field,
      groups: blocks.map((block) => block.groups[0]),
      explains: (sample) => blocks.some((block) => this.takes(block, sample)),
    };
  }

  /** The one scope that the triggers or effects of some blocks agree on, if several of them name it. */
  scopeOf(children: readonly Sample[], group: RuleTable): Scope {
    const keys = new Set(children.map(keyOfSample));
    const lists = [...keys].flatMap((key) => {
      const all = group.literals.get(key)?.all.map((rule) => rule.scopes) ?? [undefined];
      return all.includes(undefined) ? [] : [all.flatMap((scopes) => scopes ?? [])];
    });
    const common = new Set(lists[0]?.filter((scope) => lists.every((list) => list.includes(scope))));
    return lists.length > 1 && common.size === 1 ? [...common][0] : ANY_SCOPE;
  }

  /** Undefined when too little speaks for a group. */
  private measure(block: Block, samples: readonly Sample[]): Support | undefined {
    const [taken, others] = partition(samples, (child) => this.takes(block, child));
    if (taken.length === 0) return undefined;
    // What is shaped like script may be a trigger, effect or link that is yet to be learned.
    const doubtful = others.filter((child) => this.mayBeScript(child)).length;
    const share = (taken.length + doubtful / 2) / samples.length;
    const keys = new Set(taken.filter((child) => this.isTelling(block, child)).map(keyOfSample)).size;
    if (share < MAINLY && keys < ENOUGH_KEYS) return undefined;
    const depth = this.supportInside(block, taken);
    return keys + depth > 0 ? { block, share, keys, depth } : undefined;
  }

  /** Links, branches and iterators stand in every kind of script, so only what they lead to says which it is. */
  private showsOwnKey(block: Block, samples: readonly Sample[]): boolean {
    const taken = samples.filter((each) => isKeyed(each) && this.takes(block, each));
    const isOwn = (key: Name): boolean => block.literal(key) !== null && !CONTROL.test(this.project.names.text(key));
    if (taken.length === 0 || taken.map(keyOfSample).some(isOwn)) return taken.length > 0;
    return this.showsOwnKey(block, childrenOf(this.project, taken.filter(hasBody).slice(0, 50)));
  }

  private mayBeScript(sample: Sample): boolean {
    const key = this.project.names.text(sample.key);
    return (
      /^[a-z].*[.:]|_.*_/.test(key) ||
      looksLikeStatement(key) ||
      /[<>?!]/.test(sample.script.tree.operator(sample.node))
    );
  }

  private rulesFor(block: Block, { script, node, kind, key }: Sample): readonly Rule[] {
    if (kind > Kind.Block) return kind === Kind.BareValue ? block.bareValues : block.bareBlocks;
    const overloads =
      block.literal(key) ?? this.project.matcher(Phase.Check).patterns(block, script.tree.keySpelling(node)).firm;
    return kind === Kind.Leaf ? overloads.leaves : overloads.blocks;
  }

  /** A leaf's value must fit too, since `culture = english` in a history file is no trigger. */
  private takes(block: Block, sample: Sample): boolean {
    const rules = this.rulesFor(block, sample);
    if (rules.length === 0 || hasBody(sample) || this.isTelling(block, sample)) return rules.length > 0;
    return this.fitsSome(rules, sample.value);
  }

  private fitsSome(rules: readonly Rule[], value: Name): boolean {
    const matcher = this.project.matcher(Phase.Check);
    const fits = rules.some((rule) => matcher.match(rule.value, value, this.project.rules.anyContext) !== Match.No);
    matcher.references.length = 0;
    return fits;
  }

  /** Short keys such as `gold` or `name` are also the fields of many blocks, and links stand in every kind of script. */
  private isTelling(block: Block, sample: Sample): boolean {
    if (this.rulesFor(block, sample).every(isKeyedByChain)) return false;
    const key = this.project.names.text(sample.key);
    if (LOGIC.test(key)) return block.holdsTriggers && !/^(if|else)$/.test(key);
    return key.includes('_') && !this.groups.some((other) => other !== block && other.literal(sample.key));
  }

  /** How many keys of the group stand deeper in these statements. A `limit` holds triggers wherever it is. */
  private supportInside(block: Block, samples: readonly Sample[]): number {
    const limit = this.project.names.id('limit');
    const blocks = samples.filter((each) => hasBody(each) && each.key !== limit).slice(0, 50);
    const inner = childrenOf(this.project, blocks).filter((child) => isKeyed(child) && this.takes(block, child));
    const found = inner.filter((child) => this.isTelling(block, child)).length;
    return found > 0 || inner.length === 0 ? found : this.supportInside(block, inner);
  }
}
