import type { Name, Names } from '../base/names';
import { wordsAt } from '../syntax/reading';
import { replaces } from './amendments';
import type { Field, FieldParser } from './field';
import type { RuleSource } from './options';
import { ANY_SCOPE, type Scope, type ScopeList, type ScopeTable } from './scopes';

/** One step of a chain such as `owner.capital_scope`. */
export interface Link {
  name: string;
  inputs: ScopeList;
  output: Scope;
  isScope: boolean;
  isValue: boolean;
  /** For a link made from data: what follows `prefix`. */
  data?: Field;
  prefix: string;
  source?: RuleSource;
}

export class Links {
  readonly named = new Map<Name, Link[]>();
  /** Links made from data, by folded prefix. Those without one are under the empty name. */
  readonly byPrefix = new Map<Name, Link[]>();

  constructor(
    private readonly names: Names,
    private readonly fields: FieldParser,
    private readonly scopes: ScopeTable,
  ) {}

  declare({ file, node }: RuleSource): void {
    const { tree } = file;
    for (const entry of tree.children(node).filter((child) => tree.hasBody(child))) {
      const words = (key: string): string[] => wordsAt(tree, entry, key);
      const [type = 'scope'] = words('type');
      const link: Link = {
        name: tree.keyText(entry),
        inputs: this.scopes.list(words('input_scopes')),
        output: this.scopes.find(words('output_scope')[0] ?? ''),
        isScope: type !== 'value',
        isValue: type === 'value' || type === 'both',
        prefix: words('prefix')[0] ?? '',
        source: { file, node: entry },
      };
      if (replaces({ file, node: entry })) this.remove(link);
      const sources = words('data_source');
      if (sources.length === 0) this.add(link);
      for (const source of sources) this.add({ ...link, data: this.fields.parse(source) });
    }
  }

  add(link: Link): void {
    const [table, key] = link.data ? [this.byPrefix, link.prefix] : [this.named, link.name];
    const name = this.names.id(key);
    table.set(name, [...(table.get(name) ?? []), link]);
  }

  private remove({ name, prefix }: Link): void {
    if (prefix === '') this.named.delete(this.names.id(name));
    else this.byPrefix.delete(this.names.id(prefix));
  }

  addValue(name: string, inputs: ScopeList, data?: Field): void {
    this.add({ name, inputs, output: ANY_SCOPE, isScope: false, isValue: true, prefix: '', data });
  }
}
