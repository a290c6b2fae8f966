import type { Severity } from '../base/types';
import { NameMap } from '../base/name-map';
import { NO_NAME, type Name } from '../base/names';
import { appended, objectList } from '../base/object-list';
import { Kind } from '../syntax/tree';
import { FieldKind, type Field } from './field';
import type { RuleSource } from './options';
import type { Scope, ScopeList, ScopeReplacement } from './scopes';
import { LazyNameMap } from '../base/lazy-name-map';

export const NO_RULES: readonly Rule[] = objectList();

/** One way to write a statement. A bare value's field is its `value`. */
export class Rule {
  /** Its key takes some words and not others. */
  readonly hasPatternKey: boolean;
  /** Both start as floats, since V8 would reshape every rule when the first one took a float. */
  min = Infinity;
  max = Infinity;
  /** The defines that give the highest count instead. */
  maxFrom?: string = undefined;
  soft = false;
  scopes: ScopeList = undefined;
  pushScope?: Scope = undefined;
  replaceScope?: ScopeReplacement = undefined;
  severity?: Severity = undefined;
  errorIfOnlyMatch?: string = undefined;
  /** Written with `==`, so the trigger can be read as a number. */
  comparison = false;
  valueQuoted = false;
  /** The word that must precede the key. */
  prefix: Name = NO_NAME;
  /** A modifier that a type's definitions give rise to. */
  generated = false;
  /** It adds to a value set with no literal key on the way there, so `writingKeys` cannot point to it. */
  writes = false;
  /** It takes anything, because nobody has written it yet. Any other rule for its key takes its place. */
  isPlaceholder = false;
  /** How many statements of the game were taken for it. Counted only while learning. */
  uses = 0;
  /** It takes any word, but the game writes names of this type there, so a slip of one is suspect. */
  usually?: Field = undefined;
  /** Where its block is written, which for a single alias is not where the rule is. */
  bodySource?: RuleSource = undefined;
  private compiled?: Block = undefined;

  constructor(
    readonly shape: Kind,
    readonly key: Field,
    public value: Field,
    readonly source: RuleSource | undefined,
    /** Undefined on a block rule means that anything goes inside. */
    private readonly compileBody?: () => Block,
  ) {
    this.min = this.max = 1;
    this.hasPatternKey = key.kind > FieldKind.Scalar;
  }

  /** Compiled on first use: a mod needs only a part of the rules. */
  get body(): Block | undefined {
    return (this.compiled ??= this.compileBody?.());
  }
}

export const isKeyedByChain = ({ key: { kind } }: Rule): boolean =>
  kind === FieldKind.Scope || kind === FieldKind.Value;

/** The rules of a table whose key is a pattern that accepts some key, by how sure that is. */
export interface PatternMatches {
  firm: Overloads;
  unchecked: Overloads;
}

/** The rules for one literal key. */
export class Overloads {
  leaves: readonly Rule[] = NO_RULES;
  blocks: readonly Rule[] = NO_RULES;
  /** An index into the enclosing block's `limits`, or -1. */
  limit = -1;
  /** The scopes that any of them works in and takes, kept here by the flow of scopes. */
  accepted?: { scopes: Name; targets: Name } = undefined;
  private extended?: Map<Rule, Overloads> = undefined;
  /** The answer that `with` gave last, which is nearly always the next too. */
  private lastRule?: Rule = undefined;
  private lastExtended: Overloads = this;
  private lastMatches?: PatternMatches = undefined;

  add(rule: Rule): this {
    if (rule.shape === Kind.Leaf) this.leaves = appended(this.leaves, rule);
    else this.blocks = appended(this.blocks, rule);
    return this;
  }

  /** These and one more. Thousands of keys fit the same patterns, and so share one list. */
  with(rule: Rule): Overloads {
    if (rule === this.lastRule) return this.lastExtended;
    let larger = (this.extended ??= new Map()).get(rule);
    if (!larger) this.extended.set(rule, (larger = this.and(new Overloads().add(rule))));
    this.lastRule = rule;
    return (this.lastExtended = larger);
  }

  /** These as the firm ones. */
  besides(unchecked: Overloads): PatternMatches {
    if (this.lastMatches?.unchecked !== unchecked) this.lastMatches = { firm: this, unchecked };
    return this.lastMatches;
  }

  and(other: Overloads): Overloads {
    return [...this.all, ...other.all].reduce((list, rule) => list.add(rule), new Overloads());
  }

  get all(): Rule[] {
    return [...this.leaves, ...this.blocks];
  }
}

/** Rules indexed by key: an alias group, or a block's own. */
export class RuleTable {
  private static count = 0;
  /** A number is a quicker key than an object. */
  readonly id = RuleTable.count++;
  /** Keyed by anything but a literal. */
  readonly patterns = objectList<Rule>();
  readonly bareValues = objectList<Rule>();
  readonly bareBlocks = objectList<Rule>();
  /** The patterns for leaves that add to a value set. */
  readonly writingLeaves = objectList<Rule>();
  /** Some rule without a literal key adds to a value set. */
  writes = false;
  /** Of a group: the keys that its blocks were asked about. */
  overloadsByKey?: NameMap<Overloads | null> = undefined;

  constructor(
    readonly name: string = '',
    readonly literals = new LazyNameMap<Overloads>(),
  ) {}

  add(rule: Rule): void {
    const keyed = rule.shape === Kind.Leaf || rule.shape === Kind.Block;
    if (keyed && rule.key.kind === FieldKind.Literal) {
      const known = this.literals.get(rule.key.name);
      if (known) known.add(rule);
      else this.literals.set(rule.key.name, new Overloads().add(rule));
      return;
    }
    (keyed ? this.patterns : rule.shape === Kind.BareValue ? this.bareValues : this.bareBlocks).push(rule);
    this.writes ||= rule.writes;
    if (rule.writes && rule.shape === Kind.Leaf) this.writingLeaves.push(rule);
  }
}

/** How often a key, or whatever fits a pattern, may occur. Overloads of one key share the loosest bounds. */
export interface Limit {
  rule: Rule;
  min: number;
  max: number;
}

export interface Section {
  subtype: Name;
  negated: boolean;
  block: Block;
}

/** The subtypes that an instance has. Equal lists are the same object. */
export class Subtypes {
  private readonly extended = new Map<object, Subtypes>();

  constructor(
    readonly names: readonly Name[] = [],
    /** Only a part of the instance is at hand, so every section may apply. */
    readonly unknown: boolean = false,
    /** Where the instance starts, by the first of them that says. */
    readonly scope: ScopeReplacement | undefined = undefined,
  ) {}

  with(subtype: { name: Name; scope?: ScopeReplacement }): Subtypes {
    let larger = this.extended.get(subtype);
    if (!larger)
      this.extended.set(
        subtype,
        (larger = new Subtypes([...this.names, subtype.name], false, this.scope ?? subtype.scope)),
      );
    return larger;
  }
}

/** What may stand between a pair of braces. Alias groups are referred to, never copied in. */
export class Block {
  readonly own = new RuleTable();
  readonly limits = objectList<Limit>();
  /** The own table and then the groups, for those that have patterns. */
  readonly patternTables = objectList<RuleTable>();
  readonly bareValues = objectList<Rule>();
  readonly bareBlocks = objectList<Rule>();
  readonly writes: boolean = false;
  readonly holdsTriggers: boolean = false;
  readonly holdsEffects: boolean = false;
  /** The block that this is a variant of, with every section. */
  general: Block = this;
  readonly groups: readonly RuleTable[];
  readonly sections: readonly Section[];
  /** For each limit, bit 0 is set if it allows none and bit 1 if it allows one. That settles nearly every count. */
  readonly allowedCountBits: readonly number[];
  /** Its own keys, each with the rules that the groups add. */
  private ownKeys?: NameMap<Overloads> = undefined;
  /** The other keys that were asked about. Hundreds of blocks have the same group, and share this. */
  private readonly groupKeys?: NameMap<Overloads | null>;
  private limitOfPattern?: Map<Rule, number> = undefined;
  /** A list repeats one rule thousands of times. */
  private lastRule?: Rule = undefined;
  private lastLimit = -1;
  private variants?: Map<Subtypes, Block> = undefined;
  private lastSubtypes?: Subtypes = undefined;
  private lastVariant: Block = this;
  /** Of a variant: the sections that apply. */
  private active: readonly Block[] = [];

  constructor(
    readonly rules: readonly Rule[],
    groups: readonly RuleTable[],
    sections: readonly Section[] = [],
    /** From subtype sections. Their counts are not checked: working mods break them by the hundred. */
    readonly uncounted: readonly Rule[] = [],
  ) {
    const { own } = this;
    for (let i = 0; i < rules.length; i++) own.add(rules[i]);
    for (let i = 0; i < uncounted.length; i++) own.add(uncounted[i]);
    this.groups = objectList(groups);
    this.sections = objectList(sections);
    this.groupKeys =
      groups.length > 1
        ? new NameMap()
        : groups.length === 1
          ? (groups[0].overloadsByKey ??= new NameMap())
          : undefined;
    this.collectLimits();
    this.allowedCountBits = this.limits.map(({ rule, min, max }) =>
      rule.maxFrom === undefined ? Number(min <= 0) | (Number(min <= 1 && max >= 1) << 1) : 0,
    );
    for (let i = -1; i < groups.length; i++) {
      const table = i < 0 ? own : groups[i];
      if (table.patterns.length > 0) this.patternTables.push(table);
      if (table.bareValues.length > 0) this.bareValues.push(...table.bareValues);
      if (table.bareBlocks.length > 0) this.bareBlocks.push(...table.bareBlocks);
      this.writes ||= table.writes;
      this.holdsTriggers ||= table.name === 'trigger';
      this.holdsEffects ||= table.name === 'effect';
    }
  }

  get isBlank(): boolean {
    return this.rules.length + this.groups.length + this.sections.length + this.uncounted.length === 0;
  }

  /** Every rule with this literal key: the block's own first, then its groups'. */
  literal(key: Name): Overloads | null {
    const own = (this.ownKeys ??= this.mergeOwnKeys()).get(key);
    return own ?? this.inGroups(key);
  }

  /** The index into `limits` for a rule without a literal key, or -1. */
  limitOf(rule: Rule): number {
    if (rule !== this.lastRule) this.lastLimit = this.limitOfPattern?.get(rule) ?? -1;
    this.lastRule = rule;
    return this.lastLimit;
  }

  /** This block with the sections that apply to an instance. */
  for(subtypes: Subtypes): Block {
    if (this.sections.length === 0) return this;
    if (subtypes !== this.lastSubtypes) this.lastVariant = this.variants?.get(subtypes) ?? this.addVariant(subtypes);
    this.lastSubtypes = subtypes;
    return this.lastVariant;
  }

  private addVariant(subtypes: Subtypes): Block {
    const active = this.sections
      .filter(({ subtype, negated }) => subtypes.unknown || subtypes.names.includes(subtype) !== negated)
      .map(({ block }) => block.for(subtypes));
    // Many lists of subtypes differ only in some that this block has no section for.
    const isAlike = ({ active: other }: Block): boolean =>
      other.length === active.length && other.every((block, i) => block === active[i]);
    let variant = [...(this.variants ??= new Map()).values()].find(isAlike);
    if (!variant) {
      const groups = new Set([...this.groups, ...active.flatMap((block) => block.groups)]);
      variant = new Block(
        this.rules,
        [...groups],
        [],
        active.flatMap((block) => [...block.rules, ...block.uncounted]),
      );
      variant.general = this;
      variant.active = active;
    }
    this.variants.set(subtypes, variant);
    return variant;
  }

  private inGroups(key: Name): Overloads | null {
    const { groups, groupKeys } = this;
    if (!groupKeys) return null;
    let found = groupKeys.get(key);
    if (found !== undefined) return found;
    for (let i = 0; i < groups.length; i++) {
      const inGroup = groups[i].literals.get(key);
      if (inGroup) found = found ? found.and(inGroup) : inGroup;
    }
    return groupKeys.set(key, found ?? null);
  }

  private mergeOwnKeys(): NameMap<Overloads> {
    const ownKeys = new NameMap<Overloads>();
    for (const key of this.own.literals.keys()) {
      const own = this.own.literals.get(key) as Overloads;
      const aliases = this.inGroups(key);
      ownKeys.set(key, aliases ? own.and(aliases) : own).limit = own.limit;
      // The key may also be here as an alias, any number of times.
      if (aliases && own.limit >= 0) this.limits[own.limit].max = Infinity;
    }
    return ownKeys;
  }

  private collectLimits(): void {
    const { literals, patterns, bareValues, bareBlocks } = this.own;
    const uncounted = this.uncounted.length > 0 ? new Set(this.uncounted) : undefined;
    for (const overloads of literals.values()) {
      const { leaves, blocks } = overloads;
      overloads.limit = this.addLimit(
        blocks.length === 0 ? leaves : leaves.length === 0 ? blocks : overloads.all,
        uncounted,
      );
    }
    if (patterns.length + bareValues.length + bareBlocks.length === 0) return;
    const limitOf = (this.limitOfPattern = new Map<Rule, number>());
    const share = (rules: Rule[]): number => {
      const limit = this.addLimit(rules, uncounted);
      for (const rule of rules) limitOf.set(rule, limit);
      return limit;
    };
    for (const rule of patterns) if (!limitOf.has(rule)) share(patterns.filter(({ key }) => key === rule.key));
    for (const rule of bareValues) {
      if (limitOf.has(rule)) continue;
      // `{ float float }` asks for two.
      const repeats = bareValues.filter(({ value }) => value === rule.value);
      const limit = share(repeats);
      if (limit >= 0) this.limits[limit].min *= repeats.length;
    }
    if (bareBlocks.length > 0) share(bareBlocks);
  }

  private addLimit(rules: readonly Rule[], uncounted: ReadonlySet<Rule> | undefined): number {
    let { min, max } = rules[0];
    for (let i = 0; i < rules.length; i++) {
      const isUncounted = uncounted !== undefined && uncounted.has(rules[i]);
      min = Math.min(min, isUncounted || rules[i].errorIfOnlyMatch ? 0 : rules[i].min);
      max = Math.max(max, isUncounted ? Infinity : rules[i].max);
    }
    const isFree = min <= 0 && max === Infinity && rules[0].maxFrom === undefined;
    return isFree ? -1 : this.limits.push({ rule: rules[0], min, max }) - 1;
  }
}
