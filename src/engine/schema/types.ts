import type { Severity } from '../base/types';
import { NO_NAME, type Name, type Names } from '../base/names';
import { objectList } from '../base/object-list';
import { Kind, type Node } from '../syntax/tree';
import { splitBrackets, type Compiler } from './compiler';
import type { NameSet, NameSets } from './name-sets';
import { optionWords, parseSeverity, readOptions, type Options, type RuleFile, type RuleSource } from './options';
import { readPathFilter, type PathFilter } from './paths';
import type { Block, Rule } from './rule';
import { keyOf, wordsAt, wordsOf } from '../syntax/reading';
import { type ScopeReplacement, type ScopeTable } from './scopes';

/** Accepts a key that is in `keys`, or with `negated` one that is not. */
export interface KeyFilter {
  keys: Name[];
  negated: boolean;
}

export const passes = (filter: KeyFilter | undefined, key: Name): boolean =>
  !filter || filter.keys.includes(key) !== filter.negated;

export interface Subtype {
  name: Name;
  set: NameSet;
  keyFilter?: KeyFilter;
  startsWith: Name;
  onlyIfNot: Name[];
  /** The context that its instances start in. */
  scope?: ScopeReplacement;
  /** Undefined when the test is empty. */
  test?: () => Block;
  source: RuleSource;
}

export interface TypeLocalisation {
  label: string;
  /** Around the instance's name. */
  prefix: Name;
  suffix: Name;
  /** When the pattern has no `$`: the child leaf that holds the key. */
  field?: Name;
  need: 'required' | 'usual' | 'optional';
  primary: boolean;
  subtype?: Name;
}

interface TypeModifier {
  template: string;
  categories: string;
  source: RuleSource;
}

export class TypeDefinition {
  nameField: Name = NO_NAME;
  /** `name_field = "-"`: an instance is a leaf, and its value is the name. */
  namedByValue = false;
  perFile = false;
  /** One filter for each level of wrapping blocks. */
  wrappers: KeyFilter[] = [];
  keyFilter?: KeyFilter = undefined;
  startsWith: Name = NO_NAME;
  /** A block inside an instance is an instance too if its key starts with one of these, at any depth. */
  nests: Name[] = [];
  keyPrefix: Name = NO_NAME;
  unique = false;
  shouldBeUsed = false;
  severity?: Severity = undefined;
  readonly subtypes = objectList<Subtype>();
  readonly localisation = objectList<TypeLocalisation>();
  readonly modifiers: TypeModifier[] = [];
  readonly name: string;
  private compiled?: Rule[] = undefined;

  constructor(
    readonly set: NameSet,
    readonly paths: PathFilter,
    readonly source: RuleSource,
    private readonly compileRules: () => Rule[],
  ) {
    this.name = set.name;
  }

  /** What an instance may hold. Empty when the rules give no body. */
  get rules(): Rule[] {
    return (this.compiled ??= this.compileRules());
  }
}

const ANY_KEY: KeyFilter = { keys: [], negated: true };

/** Reads `type[x] = { }` declarations. */
export class TypeReader {
  constructor(
    private readonly names: Names,
    private readonly sets: NameSets,
    private readonly scopes: ScopeTable,
    private readonly compiler: Compiler,
  ) {}

  read(name: string, source: RuleSource, compileRules: () => Rule[]): TypeDefinition {
    const { file, node } = source;
    const options = readOptions(source);
    const keys = file.tree.children(node).map((child) => keyOf(file.tree, child));
    const words = (key: string): string[] => (keys.includes(key) ? wordsAt(file.tree, node, key) : []);
    const word = (key: string): string => words(key)[0] ?? options.get(key) ?? '';
    const set = this.sets.get('type', name).fromScriptAt(source);
    const type = new TypeDefinition(set, readPathFilter(file.tree, node), source, compileRules);
    type.namedByValue = word('name_field') === '-';
    type.nameField = this.names.id(type.namedByValue ? '' : word('name_field'));
    type.perFile = word('type_per_file') === 'yes';
    if (keys.includes('skip_root_key')) type.wrappers = this.wrappers(source);
    type.keyFilter = this.keyFilter(options);
    type.startsWith = this.names.id(word('starts_with'));
    type.nests = this.ids(words('nests'));
    type.keyPrefix = this.names.id(word('type_key_prefix'));
    type.unique = word('unique') === 'yes';
    type.shouldBeUsed = word('should_be_used') === 'yes';
    type.severity = parseSeverity(word('severity'));
    for (const child of file.tree.children(node).filter((each) => file.tree.hasBody(each))) {
      const key = keyOf(file.tree, child);
      const [head, subtype] = splitBrackets(key);
      if (head === 'subtype') type.subtypes.push(this.subtype(type, subtype, { file, node: child }));
      else if (key === 'localisation') this.eachEntry(file, child, (entry, of) => this.localisation(type, entry, of));
      else if (key === 'modifiers') this.eachEntry(file, child, (entry, of) => this.modifier(type, entry, of));
    }
    return type;
  }

  private keyFilter(options: Options): KeyFilter | undefined {
    const value = options.get('type_key_filter');
    if (value === undefined) return undefined;
    return { keys: this.ids(optionWords(value.replace(/^!/, ''))), negated: /^(<>|!=)/.test(value) };
  }

  private ids(words: string[]): Name[] {
    return words.map((word) => this.names.id(word));
  }

  private wrappers({ file: { tree }, node }: RuleSource): KeyFilter[] {
    const entries = tree.children(node).filter((child) => keyOf(tree, child) === 'skip_root_key');
    const level = (words: string[], negated: boolean): KeyFilter =>
      words.includes('any') ? ANY_KEY : { keys: this.ids(words), negated };
    const nested = entries.find((entry) => tree.hasBody(entry));
    if (nested !== undefined) return wordsOf(tree, nested).map((word) => level([word], false));
    if (entries.length === 0) return [];
    const words = entries.map((entry) => tree.valueText(entry));
    return [level(words, tree.operator(entries[0]) === '!=')];
  }

  private subtype(type: TypeDefinition, name: string, source: RuleSource): Subtype {
    const options = readOptions(source);
    const { tree } = source.file;
    let test: Block | undefined;
    const pushed = options.has('push_scope') ? this.scopes.find(options.get('push_scope') ?? '') : undefined;
    return {
      name: this.names.id(name),
      set: this.sets.get('type', `${type.name}.${name}`).fromScriptAt(source),
      keyFilter: this.keyFilter(options),
      startsWith: this.names.id(options.get('starts_with') ?? ''),
      onlyIfNot: this.ids(optionWords(options.get('only_if_not'))),
      scope: pushed === undefined ? undefined : { current: pushed, root: pushed, froms: [], previous: [] },
      test:
        tree.first(source.node) < tree.after(source.node) ? () => (test ??= this.compiler.block(source)) : undefined,
      source,
    };
  }

  private eachEntry(file: RuleFile, block: Node, visit: (entry: RuleSource, subtype?: string) => void): void {
    const { tree } = file;
    for (const child of tree.children(block)) {
      const [head, subtype] = splitBrackets(keyOf(tree, child));
      if (tree.kind(child) === Kind.Leaf) visit({ file, node: child });
      else if (head === 'subtype') this.eachEntry(file, child, (entry) => visit(entry, subtype));
    }
  }

  private localisation(type: TypeDefinition, entry: RuleSource, subtype?: string): void {
    const { tree } = entry.file;
    const options = readOptions(entry);
    const [prefix, suffix] = tree.valueText(entry.node).split('$');
    type.localisation.push({
      label: tree.keyText(entry.node),
      prefix: suffix === undefined ? NO_NAME : this.names.spelling(prefix),
      suffix: this.names.spelling(suffix ?? ''),
      field: suffix === undefined ? tree.value(entry.node) : undefined,
      need: options.has('required') ? 'required' : options.has('optional') ? 'optional' : 'usual',
      primary: options.has('primary'),
      subtype: subtype === undefined ? undefined : this.names.id(subtype),
    });
  }

  private modifier(type: TypeDefinition, source: RuleSource, subtype?: string): void {
    const { tree } = source.file;
    const owner = subtype === undefined || subtype.startsWith('!') ? `<${type.name}>` : `<${type.name}.${subtype}>`;
    const template = tree.keyText(source.node).replaceAll('$', owner);
    type.modifiers.push({ template, categories: tree.valueText(source.node), source });
  }
}
