/** The words that the rules, and the dumps beside them, allow in a `[command]`. */
import { FieldKind, type Field } from '../../schema/field';
import { Links } from '../../schema/links';
import { readLog } from '../../schema/dump-files';
import type { RuleSet } from '../../schema/rule-set';
import { ANY_SCOPE } from '../../schema/scopes';
import type { Name } from '../../base/names';
import { Vocabulary } from '../../base/nearest';

export class CommandWords {
  /** Those that end a chain, by folded name, as spelt. */
  readonly commands = new Map<Name, Name>();
  /** Such as `<scripted_loc>`. */
  readonly patterns: Field[] = [];
  readonly links: Links;
  private vocabulary?: Vocabulary;

  constructor(private readonly rules: RuleSet) {
    this.links = new Links(rules.names, rules.fields, rules.scopes);
    for (const word of this.keysOf('localisation_commands')) {
      const field = rules.fields.template(word);
      if (field.kind === FieldKind.Literal) this.addCommand(word);
      else this.patterns.push(field);
    }
    for (const source of rules.section('localisation_links')) this.links.declare(source);
    for (const word of this.keysOf('localisation_promotions')) this.addLink(word);
    const dump = rules.dialect.commandDump;
    const bytes = dump && readLog(rules, dump.file);
    for (const { word, isLink } of (bytes && dump.read(bytes)) ?? []) {
      if (isLink) this.addLink(word);
      else this.addCommand(word);
    }
  }

  /** The built-in word that a folded name is a slip of the fingers away from. */
  slipOf(word: Name): string | undefined {
    const { names } = this.rules;
    const links = (): Name[] => Array.from(this.links.named.values(), ([{ name }]) => names.spelling(name));
    this.vocabulary ??= new Vocabulary(names, [...this.commands.values(), ...links()]);
    const near = this.vocabulary.nearest(word, 2);
    // Scripted texts come in families, such as GetSheHe and GetSheHeIs, so two edits count only as a swap.
    const letters = (text: string): string => [...text.toLowerCase()].sort().join('');
    return near && (near.distance === 1 || letters(near.text) === letters(names.text(word))) ? near.text : undefined;
  }

  private keysOf(section: string): string[] {
    return this.rules.section(section).flatMap(({ file: { tree }, node }) => {
      return tree.children(node).map((child) => tree.keyText(child) || tree.valueText(child));
    });
  }

  private addCommand(word: string): void {
    this.commands.set(this.rules.names.id(word), this.rules.names.spelling(word));
  }

  private addLink(name: string): void {
    if (this.links.named.has(this.rules.names.id(name))) return;
    this.links.add({ name, inputs: undefined, output: ANY_SCOPE, isScope: true, isValue: false, prefix: '' });
  }
}
