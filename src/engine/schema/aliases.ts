/** The rules have thousands of aliases, and a file uses a few. So each is listed in its group, and compiled on first use. */
import { addTo } from '../base/add-to';
import { partition } from '../base/collections';
import { NO_NAME } from '../base/names';
import { type Alias, familyPrefix, isAdjustment, isPlaceholder, replaces } from './amendments';
import { FieldKind } from './field';
import type { RuleSource } from './options';
import { Overloads, type Rule } from './rule';
import type { RuleSet } from './rule-set';
import { ANY_SCOPE } from './scopes';

const enum Column {
  Group,
  /** As spelt. */
  Key,
  /** The folded key, unless it is a pattern or a family. */
  Literal,
  File,
  Node,
  /** The next row with the same group and key, or 0. Adjustments come last. */
  Next,
  IsAdjustment,
  Width,
}

/**
 * A row for each alias that counts, in the order written. A placeholder never silences a precise rule: `OR = replace_me`
 * beside `OR = { … }` would leave every `OR` unchecked.
 */
export function tabulateAliases({ names, fields, files }: RuleSet, aliases: readonly Alias[]): Int32Array {
  const byKey = new Map<string, Alias[]>();
  for (const alias of aliases) {
    const key = `${alias.group}:${alias.key.toLowerCase()}`;
    if (replaces(alias.source)) byKey.delete(key);
    addTo(byKey, key, alias);
  }
  const following = new Map<Alias, Alias | undefined>();
  for (const overloads of byKey.values()) {
    const [adjustments, written] = partition(overloads, ({ source }) => isAdjustment(source));
    const precise = written.filter(({ source }) => !isPlaceholder(source));
    const counted = (precise.length > 0 ? precise : written.slice(-1)).concat(adjustments);
    counted.forEach((alias, i) => following.set(alias, counted[i + 1]));
  }
  const rowOf = new Map<Alias | undefined, number>();
  for (const alias of aliases) if (following.has(alias)) rowOf.set(alias, rowOf.size * Column.Width);
  const fileIndex = new Map(files.map((file, index) => [file, index]));
  const rows = new Int32Array(rowOf.size * Column.Width);
  for (const alias of following.keys()) {
    const { group, key, source } = alias;
    const row = rowOf.get(alias) as number;
    const field = key.includes('[') || familyPrefix(key) !== undefined ? undefined : fields.parse(key);
    rows[row + Column.Group] = names.id(group);
    rows[row + Column.Key] = names.spelling(key);
    rows[row + Column.Literal] = field?.kind === FieldKind.Literal ? field.name : NO_NAME;
    rows[row + Column.File] = fileIndex.get(source.file) as number;
    rows[row + Column.Node] = source.node;
    rows[row + Column.Next] = rowOf.get(following.get(alias)) ?? 0;
    rows[row + Column.IsAdjustment] = Number(isAdjustment(source));
  }
  return rows;
}

export function declareAliases(rules: RuleSet, rows: Int32Array): void {
  const table = new AliasTable(rules, rows);
  const families: Alias[] = [];
  for (let row = 0; row < rows.length; row += Column.Width) {
    if (rows[row + Column.IsAdjustment] === 1) continue;
    const group = rules.group(rules.names.text(rows[row + Column.Group]));
    const literal = rows[row + Column.Literal];
    if (literal !== NO_NAME) {
      if (!group.literals.has(literal)) group.literals.set(literal, () => table.overloadsAt(row));
    } else if (familyPrefix(table.aliasAt(row).key) !== undefined) families.push(table.aliasAt(row));
    else for (const rule of table.rulesAt(row)) group.add(rule);
  }
  for (const family of families) declareFamily(rules, family);
}

class AliasTable {
  constructor(
    private readonly rules: RuleSet,
    private readonly rows: Int32Array,
  ) {}

  aliasAt(row: number): Alias {
    const [group, key] = [Column.Group, Column.Key].map((column) => this.rules.names.text(this.rows[row + column]));
    return { group, key, source: this.sourceAt(row) };
  }

  /** Takes the first row of a key. */
  overloadsAt(first: number): Overloads {
    const overloads = new Overloads();
    for (const row of [first, ...this.rowsAfter(first, false)])
      for (const rule of this.rulesAt(row)) overloads.add(rule);
    return overloads;
  }

  rulesAt(row: number): Rule[] {
    const compiled = compileAlias(this.rules, this.aliasAt(row));
    for (const adjustment of this.rowsAfter(row, true)) this.rules.compiler.adjust(compiled, this.sourceAt(adjustment));
    return compiled;
  }

  private sourceAt(row: number): RuleSource {
    return { file: this.rules.files[this.rows[row + Column.File]], node: this.rows[row + Column.Node] };
  }

  private rowsAfter(first: number, areAdjustments: boolean): number[] {
    const { rows } = this;
    const found: number[] = [];
    for (let row = rows[first + Column.Next]; row !== 0; row = rows[row + Column.Next])
      if (rows[row + Column.IsAdjustment] === Number(areAdjustments)) found.push(row);
    return found;
  }
}

function declareFamily(rules: RuleSet, { group, key, source }: Alias): void {
  const prefix = rules.names.id(familyPrefix(key) as string);
  const effects = rules.group('effect').literals;
  for (const name of effects.keys()) {
    const first = rules.names.startsWith(name, prefix) ? effects.get(name)?.blocks[0] : undefined;
    if (!first) continue;
    const { key: iterator, scopes, pushScope = ANY_SCOPE } = first;
    for (const rule of rules.compiler.rules(source, iterator.text))
      rules.group(group).add(Object.assign(rule, { scopes, pushScope }));
  }
}

function compileAlias(rules: RuleSet, { group, key, source }: Alias): Rule[] {
  const { dialect, scopes } = rules;
  const entry =
    group === 'trigger' || group === 'effect' ? rules.documentation[group].get(key.toLowerCase()) : undefined;
  const compiled = rules.compiler.rules(source, key, entry && scopes.list(entry.scopes));
  for (const rule of compiled) {
    const setsScope = rule.pushScope !== undefined || rule.replaceScope !== undefined;
    const entersTarget = dialect.jomini && entry?.targets.length === 1 && /^(any|every|random|ordered)_/.test(key);
    if (entersTarget && !setsScope) rule.pushScope = scopes.find(entry.targets[0]);
  }
  return compiled;
}
