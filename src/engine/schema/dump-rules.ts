/**
 * Writes as CWT what a dump has and the rules lack. A dump gives names and scopes, and a shape only where its traits
 * show one. The rest get a placeholder, which the rules that are learned from the game then fill in.
 */
import { groupBy } from '../base/collections';
import { keyOf, wordsAt } from '../syntax/reading';
import { type Alias, isPlaceholder } from './amendments';
import { splitBrackets } from './compiler';
import { FIELD_WORDS } from './field';
import { optionWords, readOptions, type RuleSource } from './options';
import type { RuleSet } from './rule-set';
import { type Scope, ScopeTable } from './scopes';
import type { Dump, LogEntry } from './logs';

const GROUPS = ['trigger', 'effect'] as const;
/** A key such as `has_relation_<relation>` says enough to stand for the names that fit it. `has_<trait>` does not. */
const TELLING_KEY_LENGTH = 10;
/** Rules list about this many effects that no dump does, such as `else`. */
const FEW_NAMES = 10;
const NO_SCOPE_TYPES = /^(none|value|bool|boolean|flag|color|date)$/;
const BUILT_IN_WORD = /^(yes|no|this|root|(from|prev)+)$/;

const holding = (group: string): string => `alias_name[${group}] = alias_match_left[${group}]`;
const optional = (...rules: string[]): string => rules.map((rule) => `\t## cardinality = 0..1\n\t${rule}\n`).join('');
const LIMIT = `limit = { ${holding('trigger')} }`;
const ORDER = ['order_by', 'position', 'min', 'max'].map((key) => `${key} = value_field`);
const ITERATOR_FIELDS = new Map([
  ['any', optional('count = value_field', 'count = all', 'percent = value_field')],
  ['every', optional(LIMIT)],
  ['random', optional(LIMIT, 'weight = replace_me')],
  ['ordered', optional(LIMIT, ...ORDER, 'check_range_bounds = bool')],
]);

/** The words of an iterator's usage that are no argument of its own. */
const ITERATOR_WORD =
  /^((any|every|random|ordered)_|(limit|count|percent|weight|order_by|position|min|max|check_range_bounds)$)/;

const list = (words: readonly string[]): string => `{ ${words.join(' ')} }`;
const section = (key: string, lines: string[]): string =>
  lines.length > 0 ? `${key} = {\n${lines.map((line) => `\t${line}\n`).join('')}}\n` : '';
const isPlainName = (name: string): boolean => /^\w+$/.test(name) && !FIELD_WORDS.includes(name);

/** `aliases` are those of the earlier sources. A dump that the installed version wrote also widens their scopes. */
export function dumpAsRules(rules: RuleSet, aliases: Alias[], dump: Dump & { isCurrent: boolean }): string {
  if (dump.trigger.size + dump.effect.size === 0) return '';
  const writer = new DumpWriter(rules, aliases, dump);
  // What only such a dump has, the game has since removed.
  if (!dump.isCurrent && writer.isOlderThanRules()) return '';
  return [writer.scopes(), writer.links(), ...GROUPS.map((group) => writer.aliases(group)), writer.modifiers()].join(
    '',
  );
}

class DumpWriter {
  private readonly byKey: Map<string, Alias[]>;
  private readonly types: Set<string>;
  /** The scopes of the earlier sources. */
  private readonly known = new ScopeTable();

  constructor(
    private readonly rules: RuleSet,
    private readonly earlier: Alias[],
    private readonly dump: Dump & { isCurrent: boolean },
  ) {
    this.byKey = groupBy(earlier, ({ group, key }) => `${group}:${key.toLowerCase()}`);
    for (const { file, node } of rules.section('scopes')) this.known.declare(file.tree, node);
    this.types = new Set(this.entriesOf('types').map(({ file, node }) => splitBrackets(keyOf(file.tree, node))[1]));
  }

  /** Judged by effects, since rules leave out on purpose the triggers that compare a number. */
  isOlderThanRules(): boolean {
    const { effect } = this.dump;
    const isDescribed = this.patternTest(this.keysOf('effect'));
    const onlyInRules = new Set(this.keysOf('effect').filter((key) => isPlainName(key) && !effect.has(key)));
    const onlyInDump = [...effect.keys()].filter((name) => !this.byKey.has(`effect:${name}`) && !isDescribed(name));
    return onlyInRules.size > Math.max(onlyInDump.length, FEW_NAMES);
  }

  scopes(): string {
    const spellings = this.known.all.slice(1).flatMap(({ title, aliases }) => [title, ...aliases]);
    const known = new Set(spellings.map((name) => name.toLowerCase().replaceAll(' ', '_')));
    const added = this.dump.scopeTypes.filter(
      (name) => known.size > 0 && !known.has(name) && !NO_SCOPE_TYPES.test(name),
    );
    return section(
      'scopes',
      added.map((name) => `${name} = { aliases = { ${name} } }`),
    );
  }

  links(): string {
    const written = groupBy(
      this.entriesOf('links'),
      ({ file: { tree }, node }) => wordsAt(tree, node, 'prefix')[0] ?? keyOf(tree, node),
    );
    const lines = this.dump.links.flatMap(([name, { scopes, targets, needsData, isWildCard }]) => {
      const known = written.get(needsData ? `${name}:` : name) ?? [];
      const inputs = known.map(({ file, node }) => wordsAt(file.tree, node, 'input_scopes'));
      if (isWildCard || BUILT_IN_WORD.test(name) || !isPlainName(name)) return [];
      if (known.length > 0 && (needsData || !this.widens(inputs, scopes))) return [];
      const output = targets.length === 1 ? targets[0] : 'any';
      const isScope = targets.length > 0 && !targets.some((target) => NO_SCOPE_TYPES.test(target));
      const type = isScope ? 'scope' : output === 'value' ? 'value' : 'both';
      // `house:x` names a dynasty_house, but a character's `court_position:x` names a position and not its holder.
      const source = isScope ? `<${scopes.length === 0 && output !== 'any' ? output : name}>` : 'scalar';
      const data = needsData ? ` prefix = ${name}: data_source = ${source}` : '';
      return `${name} = { type = ${type} input_scopes = ${list(scopes)} output_scope = ${output}${data} }`;
    });
    return section('links', lines);
  }

  aliases(group: 'trigger' | 'effect'): string {
    const isDescribed = this.patternTest(this.keysOf(group));
    const texts = Array.from(this.dump[group], ([name, entry]) => {
      const known = this.byKey.get(`${group}:${name}`) ?? [];
      const head = (): string =>
        `## scope = ${list(entry.scopes.length > 0 ? entry.scopes : ['any'])}\nalias[${group}:${name}]`;
      if (known.some(({ source }) => !isPlaceholder(source))) {
        const scopes = this.dump.isCurrent
          ? known.map(({ source }) => optionWords(readOptions(source).get('scope')))
          : [];
        return this.widens(scopes, entry.scopes) ? `${head()} = as_before\n` : '';
      }
      if (!isPlainName(name) || isDescribed(name)) return '';
      const shape = this.shapeOf(group, name, entry) ?? (known.length > 0 ? undefined : '= replace_me');
      return shape === undefined ? '' : `${head()} ${shape}\n`;
    });
    return texts.join('');
  }

  modifiers(): string {
    const listed = this.dump.modifiers.length > 0 ? this.entriesOf('modifiers') : [];
    // Rules that list none take them from the game's script.
    if (listed.length === 0) return '';
    const keys = [...listed.map(({ file, node }) => keyOf(file.tree, node)), ...this.keysOf('modifier')];
    const [known, isDescribed] = [new Set(keys), this.patternTest(keys)];
    const added = this.dump.modifiers.filter(({ name }) => isPlainName(name) && !known.has(name) && !isDescribed(name));
    const templates = this.dump.modifiers.flatMap(({ name }) => this.templateOf(name) ?? []);
    return [
      ...added.map(({ name, value = 'replace_me' }) => `alias[modifier:${name}] = ${value}\n`),
      section('enums', added.length > 0 ? [`enum[modifiers] = ${list(added.map(({ name }) => name))}`] : []),
      section(
        'modifiers',
        templates.filter((template) => !known.has(template)).map((template) => `${template} = any`),
      ),
    ].join('');
  }

  /** `$terrain_type$_supply` is `<terrain>_supply`, if the rules have such a type. */
  private templateOf(name: string): string | undefined {
    const [, before, word, after] = /^(\w*)\$(\w+)\$(\w*)$/.exec(name) ?? [];
    const type = word && [word, word.replace(/_type$/, '')].find((each) => this.types.has(each));
    return type ? `${before}<${type}>${after}` : undefined;
  }

  private shapeOf(group: 'trigger' | 'effect', name: string, { body, traits, targets }: LogEntry): string | undefined {
    const fields = this.rules.dialect.jomini && targets.length === 1 && ITERATOR_FIELDS.get(name.split('_', 1)[0]);
    if (fields && body.includes(`<${group}s>`)) {
      const shown = new Set(['type', ...(body.match(/\b\w+(?= ?=)/g) ?? [])]);
      const own = [...shown].filter((key) => !ITERATOR_WORD.test(key) && !this.dump[group].has(key));
      return `= {\n${fields}${optional(...own.map((key) => `${key} = replace_me`))}\t${holding(group)}\n}`;
    }
    // Traits describe only the short form of what also takes a block.
    if (body.includes('{')) return undefined;
    // Stellaris has no traits, and shows a usage.
    if (body.includes(`\n${name} = <target>\n`)) return '= scope_field';
    if (traits === 'yes/no') return '= bool';
    if (traits.includes('<=')) return traits.includes('date') ? undefined : '== value_field';
    const target = /^(\w+) (?:target|scope)$/.exec(traits)?.[1];
    return target && `= scope[${target}]`;
  }

  /** Whether the game takes a scope that none of the rules for a name does. An empty list takes any. */
  private widens(ofRules: string[][], ofDump: string[]): boolean {
    const { known } = this;
    const taken = ofRules.map((names) => known.list(names));
    const isRefused = (scope: Scope): boolean => !taken.some((scopes) => known.satisfies(scope, scopes));
    return this.dump.isCurrent && (known.list(ofDump)?.some(isRefused) ?? false);
  }

  /** A dump also lists what the game makes from definitions. A placeholder for one would silence the rule for them all. */
  private patternTest(keys: string[]): (name: string) => boolean {
    const parts = keys.map((key) => key.split(/<[\w.]+>|(?:enum|value)\[\w+\]/));
    const telling = parts.filter((each) => each.length === 2 && each.join('').length >= TELLING_KEY_LENGTH);
    return (name) => telling.some(([start, end]) => name.startsWith(start) && name.endsWith(end));
  }

  private keysOf(group: string): string[] {
    return this.earlier.flatMap((alias) => (alias.group === group ? alias.key.toLowerCase() : []));
  }

  private entriesOf(key: string): RuleSource[] {
    return this.rules
      .section(key)
      .flatMap(({ file, node }) => file.tree.children(node).map((child) => ({ file, node: child })));
  }
}
