import { DenseNameMap } from '../base/dense-names';
import { LazyNameMap } from '../base/lazy-name-map';
import { NameMap } from '../base/name-map';
import type { Name, Names } from '../base/names';
import { Flag, Kind, Slot, type Node, type Tree } from '../syntax/tree';
import { Amendments, isPlaceholder, isAdjustment, replaces } from './amendments';
import type { Dialect } from './dialect';
import { definesIn, Field, FieldKind, type FieldParser } from './field';
import {
  optionWords,
  parseCardinality,
  parseReplacement,
  parseSeverity,
  readOptions,
  type Options,
  type RuleSource,
} from './options';
import { Block, Rule, RuleTable, type Section } from './rule';
import type { ScopeList, ScopeTable } from './scopes';

const NO_BRACKETS: [string, string] = ['', ''];
/** `ignore_field`, and another tool's word for it. */
const UNRESTRICTED = /^(ignore_field|\$any)$/;
export const MAX_ALIAS_CHAIN = 16;
const NO_FIELD = new Field(FieldKind.Scalar, '');
const COLOURS: Record<string, [component: string, most: number]> = {
  'colour[rgb]': ['int[0..255]', 4],
  'colour[hsv]': ['float[0..2]', 4],
  colour_field: ['float[-256..360]', 4],
  color_field: ['float[-256..360]', 4],
};

/** `alias[effect:x]` gives `['alias', 'effect:x']`, and a plain word gives two empty strings. */
export function splitBrackets(text: string): [string, string] {
  const open = text.endsWith(']') ? text.indexOf('[') : -1;
  return open > 0 ? [text.slice(0, open).toLowerCase(), text.slice(open + 1, -1)] : NO_BRACKETS;
}

/** A word of the rules. They repeat a few thousand. */
interface Word {
  text: string;
  /** As {@link splitBrackets} gives them. */
  head: string;
  argument: string;
  /** Once it has been read as the value of an ordinary leaf. */
  field: Field | undefined;
}

interface BlockParts {
  rules: Rule[];
  groups: RuleTable[];
  sections: Section[];
}

function toWord(text: string): Word {
  const parts = splitBrackets(text);
  return { text, head: parts[0], argument: parts[1], field: undefined };
}

/** Turns statements of rule files into rules. */
export class Compiler {
  readonly groups = new Map<string, RuleTable>();
  readonly singleAliases = new Map<string, RuleSource>();
  readonly amendments = new Amendments();
  private readonly blocks = new Map<Tree, Map<Node, Block>>();
  private readonly groupBlocks = new Map<string, Block>();
  private readonly words = new NameMap<Word>();
  private readonly writingWords = new Map<Name, boolean>();

  constructor(
    private readonly names: Names,
    private readonly fields: FieldParser,
    private readonly scopes: ScopeTable,
    private readonly dialect: Dialect,
  ) {}

  group(name: string): RuleTable {
    let group = this.groups.get(name);
    if (group) return group;
    group = new RuleTable(name, new LazyNameMap(name === 'modifier' ? new DenseNameMap() : undefined));
    this.groups.set(name, group);
    return group;
  }

  /** The rules that one statement makes. Some fields stand for more than one shape. */
  rules(source: RuleSource, keyText?: string, defaultScopes?: ScopeList): Rule[] {
    const { tree } = source.file;
    const { node } = source;
    const keyed = tree.kind(node) === Kind.Leaf || tree.kind(node) === Kind.Block;
    const written = keyText === undefined ? this.word(tree.keySpelling(node)) : toWord(keyText);
    const bare = !keyed || written.head === 'clause_single_alias';
    const key = bare ? NO_FIELD : this.fields.parse(written.text);
    const options = readOptions(source);
    const comparison = tree.operator(node) === '==';
    const scopes = this.scopesOf(options, defaultScopes);

    const rules = this.shapes(source, bare, key, this.followAliases(source));
    if (comparison && this.dialect.comparesWithScopes && rules[0]?.value.kind === FieldKind.Value) {
      const other = Object.assign(new Field(FieldKind.Scope, 'scope_field'), { scopes });
      rules.push(new Rule(Kind.Leaf, key, other, source));
    }
    const writes =
      key.kind === FieldKind.SetWrite || (key.kind !== FieldKind.Literal && this.writesUnderNoLiteral(source));
    for (let i = 0; i < rules.length; i++) {
      const rule = rules[i];
      rule.scopes = scopes;
      rule.comparison = comparison;
      rule.prefix = tree.prefix(node);
      rule.writes = writes;
      rule.isPlaceholder = isPlaceholder(source);
      // Rules that stand for many words are nearly always meant to repeat, whether or not they say so.
      if (rule.key.kind !== FieldKind.Literal) rule.max = Infinity;
      if (options.size > 0) this.applyOptions(rule, options);
    }
    return rules;
  }

  /** Applies the options of an `as_before` statement. Scopes are added to those that a rule has. */
  adjust(rules: readonly Rule[], source: RuleSource): void {
    const options = readOptions(source);
    for (const rule of rules) {
      if (options.has('scope') && rule.scopes) {
        const more = this.scopesOf(options, undefined);
        rule.scopes = more && [...new Set([...rule.scopes, ...more])];
      }
      this.applyOptions(rule, options);
    }
  }

  block(source: RuleSource): Block {
    const { tree } = source.file;
    let ofFile = this.blocks.get(tree);
    if (!ofFile) this.blocks.set(tree, (ofFile = new Map()));
    let block = ofFile.get(source.node);
    if (!block) ofFile.set(source.node, (block = this.compileBlock(source)));
    return block;
  }

  /** Whether a `value_set` is written in this statement, at any depth and through single aliases. */
  writesWithin({ file: { tree }, node }: RuleSource): boolean {
    for (let inner = node, end = tree.after(node); inner < end; inner += Slot.Width) {
      if (this.wordWrites(tree.value(inner)) || (inner > node && this.wordWrites(tree.key(inner)))) return true;
    }
    return false;
  }

  wordWrites(word: Name): boolean {
    if (this.names.byteAt(word, this.names.length(word) - 1) !== 0x5d) return false;
    let writes = this.writingWords.get(word);
    if (writes === undefined) {
      const [head, argument] = splitBrackets(this.names.text(word));
      const alias = head === 'single_alias_right' ? this.singleAliases.get(argument) : undefined;
      this.writingWords.set(word, false);
      // This declares the set: results from the cache name it before any rule with it has been compiled.
      if (head === 'value_set' || head === 'value') this.fields.parse(this.names.text(word));
      writes = head === 'value_set' || (alias !== undefined && this.writesWithin(alias));
      this.writingWords.set(word, writes);
    }
    return writes;
  }

  /** `## scope` overrules the game's dump. `## scopes` is another tool's option, and can only add to the dump. */
  private scopesOf(options: Options, dumped: ScopeList): ScopeList {
    const written = options.get('scope') ?? options.get('scopes');
    if (written === undefined) return dumped;
    const own = this.scopes.list(optionWords(written));
    return dumped && !options.has('scope') ? [...new Set([...dumped, ...(own ?? [])])] : own;
  }

  private word(spelling: Name): Word {
    return this.words.get(spelling) ?? this.words.set(spelling, toWord(this.names.text(spelling)));
  }

  /** `entered` holds the single aliases on the way, which may be cyclic. */
  private writesUnderNoLiteral(source: RuleSource, entered?: Set<RuleSource>): boolean {
    const right = this.writesWithin(source) ? this.followAliases(source) : undefined;
    if (!right || entered?.has(right)) return false;
    const seen = (entered ?? new Set()).add(right);
    const { file } = right;
    if (!file.tree.hasBody(right.node)) return true;
    return file.tree.children(right.node).some((node) => {
      const key = file.tree.keyText(node);
      const isLiteral = key !== '' && !key.includes('[') && this.fields.parse(key).kind === FieldKind.Literal;
      return this.wordWrites(file.tree.key(node)) || (!isLiteral && this.writesUnderNoLiteral({ file, node }, seen));
    });
  }

  /** The statement whose right-hand side counts; undefined for an unknown or cyclic single alias. */
  private followAliases(source: RuleSource): RuleSource | undefined {
    let target: RuleSource | undefined = source;
    for (let step = 0; target && step < MAX_ALIAS_CHAIN; step++) {
      const { tree } = target.file;
      if (tree.hasBody(target.node)) return target;
      const { head, argument } = this.word(tree.valueSpelling(target.node));
      if (head !== 'single_alias_right') return target;
      target = this.singleAliases.get(argument.toLowerCase());
    }
    return undefined;
  }

  private shapes(source: RuleSource, bare: boolean, key: Field, right: RuleSource | undefined): Rule[] {
    const leaf = (value: Field): Rule => new Rule(bare ? Kind.BareValue : Kind.Leaf, key, value, source);
    const block = (body?: () => Block): Rule =>
      new Rule(bare ? Kind.BareBlock : Kind.Block, key, NO_FIELD, source, body);
    // A fault in the rules is no fault of the mod.
    if (!right) return [leaf(NO_FIELD), block()];
    const { tree } = right.file;
    const blockAt = (bodySource: RuleSource): Rule =>
      Object.assign(
        block(() => this.block(bodySource)),
        { bodySource },
      );
    if (tree.hasBody(right.node)) return [blockAt(right)];

    const word = this.word(tree.valueSpelling(right.node));
    const { text } = word;
    if (!word.field && (UNRESTRICTED.test(text) || isPlaceholder(right))) return [leaf(NO_FIELD), block()];
    if (!word.field && Object.hasOwn(COLOURS, text)) return [block(() => this.colour(...COLOURS[text]))];
    const quoted = tree.has(right.node, Flag.ValueQuoted);
    const rule = leaf((word.field ??= this.fields.parse(text)));
    rule.valueQuoted = quoted;
    if (text === 'math_expr') return [rule, block()];
    if (rule.value.kind !== FieldKind.Value || !this.dialect.jomini || bare) return [rule];
    const formulas = ['formula', 'range'].flatMap((name) => this.singleAliases.get(name) ?? []);
    return [rule, ...formulas.map(blockAt)];
  }

  private colour(component: string, most: number): Block {
    const rule = new Rule(Kind.BareValue, NO_FIELD, this.fields.parse(component), undefined);
    rule.min = 3;
    rule.max = most;
    return new Block([rule], []);
  }

  private applyOptions(rule: Rule, options: Options): void {
    const counts = options.get('cardinality') ?? '';
    const maxFrom = definesIn(counts);
    const cardinality = parseCardinality(maxFrom ? counts.replace(maxFrom, 'inf') : counts);
    if (cardinality) Object.assign(rule, cardinality, { maxFrom });
    const pushed = options.get('push_scope');
    const replacement = pushed === undefined ? parseReplacement(options, this.scopes) : undefined;
    if (pushed !== undefined || replacement) {
      rule.pushScope = pushed === undefined ? undefined : this.scopes.find(optionWords(pushed)[0] ?? '');
      rule.replaceScope = replacement;
    }
    const usually = options.get('usually');
    if (usually !== undefined && rule.value.kind === FieldKind.Scalar) rule.usually = this.fields.parse(usually);
    const raisedBy = options.get('raised_by');
    if (raisedBy !== undefined && Number.isFinite(rule.value.max))
      rule.value = Object.assign(new Field(rule.value.kind, rule.value.text), rule.value, { maxFrom: raisedBy });
    rule.severity = parseSeverity(options.get('severity')) ?? rule.severity;
    rule.errorIfOnlyMatch = options.get('error_if_only_match') ?? rule.errorIfOnlyMatch;
  }

  private compileBlock(source: RuleSource): Block {
    const parts: BlockParts = { rules: [], groups: [], sections: [] };
    this.addStatements(source, parts);
    // A section for a subtype takes the changes that its block does, and leaves the additions to that block.
    const isSection = this.word(source.file.tree.keySpelling(source.node)).head === 'subtype';
    for (const amendment of this.amendments.of(source)) {
      const { file, node } = amendment;
      for (const change of file.tree.children(node).map((child) => ({ file, node: child }))) {
        const key = file.tree.keyText(change.node).toLowerCase();
        const earlier = (rule: Rule): boolean =>
          rule.key.text.toLowerCase() === key ||
          (rule.shape === Kind.BareValue && rule.value.text.toLowerCase() === key);
        if (isAdjustment(change)) this.adjust(parts.rules.filter(earlier), change);
        else if (replaces(change)) parts.rules = parts.rules.filter((rule) => !earlier(rule));
      }
      if (!isSection) this.addStatements(amendment, parts);
    }
    const { groups, sections } = parts;
    const isSuperseded = (rule: Rule): boolean =>
      rule.isPlaceholder && parts.rules.some((other) => !other.isPlaceholder && other.key === rule.key);
    const rules = parts.rules.filter((rule) => !isSuperseded(rule));
    this.narrowFallbacks(rules);
    if (rules.length > 0 || sections.length > 0) return new Block(rules, groups, sections);
    // Thousands of blocks hold just one group. Sharing them shares their look-up tables too.
    const key = groups.map((group) => group.name).join();
    let shared = this.groupBlocks.get(key);
    if (!shared) this.groupBlocks.set(key, (shared = new Block([], groups)));
    return shared;
  }

  /** Beside a variable, `scalar` is there for forms such as `token:x`. It should not hide a name that is never set. */
  private narrowFallbacks(rules: readonly Rule[]): void {
    for (const rule of rules) {
      if (rule.value.text !== 'scalar' || rule.shape !== Kind.Leaf) continue;
      if (rules.some(({ key, value }) => key === rule.key && value.kind === FieldKind.Variable))
        Object.assign(rule, { value: this.fields.parse('qualified_field') });
    }
  }

  private addStatements({ file, node }: RuleSource, { rules, groups, sections }: BlockParts): void {
    const { tree } = file;
    let previous = node;
    for (let child = tree.first(node), end = tree.after(node); child < end; child = tree.after(child)) {
      const source = { file, node: child };
      if (tree.has(child, Flag.Prefix) || isAdjustment(source)) continue;
      const isAfterLeaf = tree.kind(previous) === Kind.Leaf;
      const isBare = tree.kind(child) === Kind.BareValue;
      const { head, argument } = this.word(isBare ? tree.valueSpelling(child) : tree.keySpelling(child));
      if (head === 'alias_name') {
        const group = this.group(argument.toLowerCase());
        if (!groups.includes(group)) groups.push(group);
      } else if (head === 'alias_params_field') rules.push(...this.anything());
      else if (head === 'subtype' && tree.hasBody(child)) {
        const negated = argument.startsWith('!');
        sections.push({ subtype: this.names.id(argument.slice(negated ? 1 : 0)), negated, block: this.block(source) });
      } else if (isBare && isAfterLeaf && !file.bytes.subarray(tree.end(previous), tree.start(child)).includes(0x0a)) {
        // The second word of `texture = list <textures>` is there only when the first is.
        rules.push(...this.rules(source).map(optional));
      } else rules.push(...this.rules(source));
      previous = child;
    }
  }

  private anything(): Rule[] {
    const shapes = [Kind.Leaf, Kind.Block].map((shape) => new Rule(shape, NO_FIELD, NO_FIELD, undefined));
    return shapes.map(optional);
  }
}

const optional = (rule: Rule): Rule => Object.assign(rule, { min: 0, max: Infinity });
