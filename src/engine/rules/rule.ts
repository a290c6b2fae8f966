import type { Severity } from '../model';
import { NO_NAME, type Name } from '../syntax/names';
import { Kind } from '../syntax/tree';
import { FieldKind, type Field } from './field';
import type { RuleSource } from './options';
import type { Scope, ScopeList, ScopeReplacement } from './scopes';

/** One way to write a statement. A bare value's field is its `value`. */
export class Rule {
  min = 1;
  /** Starts as a float, since V8 would reshape every rule when the first one became unbounded. */
  max = Infinity;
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
  private compiled?: Block = undefined;

  constructor(
    readonly shape: Kind,
    readonly key: Field,
    readonly value: Field,
    readonly source: RuleSource | undefined,
    /** Undefined on a block rule means that anything goes inside. */
    private readonly compileBody?: () => Block,
  ) {
    this.max = 1;
  }

  /** Compiled on first use: a mod needs only a part of the rules. */
  get body(): Block | undefined {
    return (this.compiled ??= this.compileBody?.());
  }
}

/** The rules for one literal key. */
export class Overloads {
  readonly leaves: Rule[] = [];
  readonly blocks: Rule[] = [];
  /** An index into the enclosing block's `limits`, or -1. */
  limit = -1;
  private extended?: Map<Rule, Overloads> = undefined;

  add(rule: Rule): this {
    (rule.shape === Kind.Leaf ? this.leaves : this.blocks).push(rule);
    return this;
  }

  /** These and one more. Thousands of keys fit the same patterns, and so share one list. */
  with(rule: Rule): Overloads {
    let larger = (this.extended ??= new Map()).get(rule);
    if (!larger)
      this.extended.set(rule, (larger = [...this.all, rule].reduce((list, each) => list.add(each), new Overloads())));
    return larger;
  }

  get all(): Rule[] {
    return [...this.leaves, ...this.blocks];
  }
}

/** Rules indexed by key: an alias group, or a block's own. */
export class RuleTable {
  readonly literals = new Map<Name, Overloads>();
  /** Keyed by anything but a literal. */
  readonly patterns: Rule[] = [];
  readonly bareValues: Rule[] = [];
  readonly bareBlocks: Rule[] = [];
  /** Some rule without a literal key adds to a value set. */
  writes = false;

  constructor(readonly name: string = '') {}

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
  readonly limits: Limit[] = [];
  /** The own table and then the groups, for those that have patterns. */
  readonly patternTables: RuleTable[];
  readonly bareValues: Rule[];
  readonly bareBlocks: Rule[];
  readonly writes: boolean;
  readonly holdsTriggers: boolean;
  readonly holdsEffects: boolean;
  /** The block that this is a variant of, with every section. */
  general: Block = this;
  private readonly onlyTable?: RuleTable;
  private readonly merged = new Map<Name, Overloads | null>();
  private readonly limitOfPattern = new Map<Rule, number>();
  private variants?: Map<Subtypes, Block> = undefined;
  /** Of a variant: the sections that apply. */
  private active: readonly Block[] = [];

  constructor(
    readonly rules: readonly Rule[],
    readonly groups: readonly RuleTable[],
    readonly sections: readonly Section[] = [],
    /** From subtype sections. The real rules were never held to those counts, so they have none. */
    readonly uncounted: readonly Rule[] = [],
  ) {
    for (const rule of rules) this.own.add(rule);
    for (const rule of uncounted) this.own.add(rule);
    this.collectLimits();
    const tables = [this.own, ...groups];
    if (groups.length === 0) this.onlyTable = this.own;
    else if (groups.length === 1 && this.own.literals.size === 0) this.onlyTable = groups[0];
    this.patternTables = tables.filter((table) => table.patterns.length > 0);
    this.bareValues = tables.flatMap((table) => table.bareValues);
    this.bareBlocks = tables.flatMap((table) => table.bareBlocks);
    this.writes = tables.some((table) => table.writes);
    this.holdsTriggers = groups.some((group) => group.name === 'trigger');
    this.holdsEffects = groups.some((group) => group.name === 'effect');
  }

  get isBlank(): boolean {
    return this.rules.length + this.groups.length + this.sections.length + this.uncounted.length === 0;
  }

  /** Every rule with this literal key: the block's own first, then its groups'. */
  literal(key: Name): Overloads | null {
    if (this.onlyTable) return this.onlyTable.literals.get(key) ?? null;
    let overloads = this.merged.get(key);
    if (overloads === undefined) this.merged.set(key, (overloads = this.merge(key)));
    return overloads;
  }

  /** The index into `limits` for a rule without a literal key, or -1. */
  limitOf(rule: Rule): number {
    return this.limitOfPattern.get(rule) ?? -1;
  }

  /** This block with the sections that apply to an instance. */
  for(subtypes: Subtypes): Block {
    if (this.sections.length === 0) return this;
    return this.variants?.get(subtypes) ?? this.addVariant(subtypes);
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

  private merge(key: Name): Overloads | null {
    const own = this.own.literals.get(key);
    const found = own ? [own] : [];
    for (let i = 0; i < this.groups.length; i++) {
      const inGroup = this.groups[i].literals.get(key);
      if (inGroup) found.push(inGroup);
    }
    if (found.length <= 1) return found[0] ?? null;
    const overloads = new Overloads();
    for (const rule of found.flatMap((each) => each.all)) overloads.add(rule);
    if (own && own.limit >= 0) {
      // The key may also be here as an alias, any number of times.
      overloads.limit = own.limit;
      this.limits[own.limit].max = Infinity;
    }
    return overloads;
  }

  private collectLimits(): void {
    const uncounted = new Set(this.uncounted);
    const add = (rules: Rule[]): number => {
      const min = Math.min(...rules.map((rule) => (uncounted.has(rule) || rule.errorIfOnlyMatch ? 0 : rule.min)));
      const max = Math.max(...rules.map((rule) => (uncounted.has(rule) ? Infinity : rule.max)));
      return min <= 0 && max === Infinity ? -1 : this.limits.push({ rule: rules[0], min, max }) - 1;
    };
    for (const overloads of this.own.literals.values()) overloads.limit = add(overloads.all);
    const { patterns, bareValues, bareBlocks } = this.own;
    const sameKey = (a: Rule, b: Rule): boolean => a.key === b.key;
    for (const rule of patterns) {
      if (this.limitOfPattern.has(rule)) continue;
      const overloads = patterns.filter((other) => sameKey(rule, other));
      const limit = add(overloads);
      for (const overload of overloads) this.limitOfPattern.set(overload, limit);
    }
    for (const rule of bareValues) {
      if (this.limitOfPattern.has(rule)) continue;
      // `{ float float }` asks for two.
      const repeats = bareValues.filter((other) => other.value === rule.value);
      const limit = add(repeats);
      if (limit >= 0) this.limits[limit].min *= repeats.length;
      for (const repeat of repeats) this.limitOfPattern.set(repeat, limit);
    }
    const blockLimit = bareBlocks.length > 0 ? add(bareBlocks) : -1;
    for (const rule of bareBlocks) this.limitOfPattern.set(rule, blockLimit);
  }
}
