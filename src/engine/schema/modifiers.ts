import type { Dialect } from './dialect';
import { DenseNameSet } from '../base/dense-names';
import { NameMap } from '../base/name-map';
import type { Name, Names } from '../base/names';
import { Kind, type Node, type Tree } from '../syntax/tree';
import { Field, FieldKind, type FieldParser } from './field';
import { readModifierLog, readModifierTags } from './logs';
import type { NameSet } from './name-sets';
import type { RuleSource } from './options';
import { Overloads, Rule, type RuleTable } from './rule';
import { keyOf, wordsAt } from '../syntax/reading';
import { type ScopeList, type ScopeTable } from './scopes';

/** Makes each known modifier a rule of the `modifier` group and a member of the sets that list modifiers. */
export class Modifiers {
  private readonly categories = new Map<string, string[]>();
  private readonly categoryOfId = new Map<string, string>();
  /** All modifiers of one category list share their rules. */
  private readonly shared = new NameMap<Overloads>();
  private readonly categoriesOfRule = new Map<Rule, string[]>();

  constructor(
    private readonly names: Names,
    private readonly fields: FieldParser,
    private readonly scopes: ScopeTable,
    private readonly dialect: Dialect,
    readonly group: RuleTable,
    /** Lists every modifier by name or by template. */
    readonly set: NameSet,
  ) {
    set.fixed = new DenseNameSet();
  }

  declareCategories(tree: Tree, block: Node): void {
    for (const entry of tree.children(block)) {
      this.categories.set(keyOf(tree, entry), wordsAt(tree, entry, 'supported_scopes'));
      for (const id of wordsAt(tree, entry, 'internal_id')) this.categoryOfId.set(id, tree.keyText(entry));
    }
  }

  declare({ file, node }: RuleSource): void {
    const { tree } = file;
    for (let entry = tree.first(node), end = tree.after(node); entry < end; entry = tree.after(entry)) {
      if (tree.kind(entry) !== Kind.Leaf) continue;
      const name = tree.key(entry);
      if (this.fields.mayBeTemplate(name))
        this.addTemplate(tree.keyText(entry), tree.valueText(entry), { file, node: entry });
      else this.add(name, tree.valueSpelling(entry));
    }
  }

  readLog(bytes: Buffer): void {
    readModifierLog(bytes, this.names, (name, categories) => this.add(name, categories));
  }

  readSetupLog(bytes: Buffer): void {
    for (const { name, categoryBits = '' } of readModifierTags(bytes)) {
      this.add(this.names.id(name), this.names.spelling(this.categoryOfId.get(categoryBits) ?? ''));
    }
  }

  addTemplate(template: string, categories: string, source?: RuleSource): Rule {
    const rule = this.rule(this.fields.template(template), categories, source);
    this.group.add(rule);
    if (rule.key.kind === FieldKind.Literal) this.set.fixed.add(rule.key.name);
    else this.set.templates.push(rule.key);
    return rule;
  }

  /** The scopes that categories name. */
  get scopeNames(): string[] {
    return [...this.categories.values()].flat();
  }

  categoriesOf(rule: Rule): string[] {
    return this.categoriesOfRule.get(rule) ?? [];
  }

  private add(name: Name, categories: Name): void {
    const overloads = this.shared.get(categories) ?? this.share(categories);
    const known = this.group.literals.get(name);
    if (known === overloads) return;
    this.group.literals.set(name, known ? known.and(overloads) : overloads);
    this.set.fixed.add(name);
  }

  private share(categories: Name): Overloads {
    const rule = this.rule(new Field(FieldKind.Literal, 'modifier'), this.names.text(categories), undefined);
    return this.shared.set(categories, new Overloads().add(rule));
  }

  private rule(key: Field, categoryList: string, source: RuleSource | undefined): Rule {
    const rule = new Rule(Kind.Leaf, key, this.fields.parse('float'), source);
    const categories = categoryList.split(',').map((category) => category.trim());
    if (this.dialect.checksModifierScopes) rule.scopes = this.scopesOf(categories);
    this.categoriesOfRule.set(rule, categories.filter(Boolean));
    return rule;
  }

  private scopesOf(categories: string[]): ScopeList {
    return this.scopes.list(categories.flatMap((category) => this.categories.get(category.toLowerCase()) ?? ['any']));
  }
}
