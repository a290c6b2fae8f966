/** The triggers, effects, scope changes and modifiers of the rules, by name. */
import { createHash } from 'node:crypto';
import { uniqueBy } from '../../base/collections';
import { linkDocumentation, loggedDocumentation, ruleDocumentation, scopesOfRules } from '../../model/documentation';
import { placeOfRule, provenanceOf, ruleLines } from '../../model/provenance';
import type { Project } from '../../resolve/project';
import type { Link } from '../../schema/links';
import type { RuleOrigin, RuleSource } from '../../schema/options';
import type { Rule } from '../../schema/rule';
import type { RuleSet } from '../../schema/rule-set';
import { ANY_SCOPE, type Scope, type ScopeList } from '../../schema/scopes';
import { Kind } from '../../syntax/tree';
import { clip, miss, nearestNames, type Miss } from '../answer';
import { blockSyntax } from './syntax';

export type Category = 'trigger' | 'effect' | 'scope_change' | 'modifier';

/** Every overload of one name, or one link. */
export interface Entry {
  name: string;
  lower: string;
  category: Category;
  rules: Rule[];
  link?: Link;
  description?: string;
}

export interface RuleFacts {
  name: string;
  description: string;
  scopes: string[];
  syntax: string;
  origin?: RuleOrigin;
  /** Where the game uses a rule that was learned from it. */
  example?: { file: string; line: number };
  /** Only the community's rules are in a file. */
  sourceFile?: string;
  sourceLine?: number;
  category: Category;
  pushScope?: string;
  valueReferences: string[];
}

const MOST_SYNTAX = 900;
const books = new WeakMap<RuleSet, Partial<Record<Category, Entry[]>>>();
const hashes = new WeakMap<RuleSet, string>();

export function scopeNames({ rules }: Project, scopes: ScopeList): string[] {
  return (scopes ?? [ANY_SCOPE]).map((scope) => rules.scopes.name(scope));
}

/** As `scopes.cwt` heads it, such as `Country`. */
export const scopeTitle = ({ rules }: Project, scope: Scope = ANY_SCOPE): string => rules.scopes.all[scope].title;

export function scopeNamed({ rules: { scopes } }: Project, given: string): { scope: Scope } | Miss {
  const wanted = given.trim().toLowerCase();
  const scope = scopes.find(wanted) || scopes.all.findIndex(({ title }) => title.toLowerCase() === wanted);
  if (scope >= 0) return { scope };
  const known = scopes.all.slice(1).map((_, index) => scopes.name(index + 1));
  if (known.length === 0)
    return miss('rules_source_empty', 'No rules are loaded, so no scopes are known. get_lsp_status says why.');
  const near = nearestNames(
    given,
    scopes.all.flatMap(({ aliases }) => aliases),
    10,
  );
  return miss('scope_not_found', `There is no scope "${given}". The scopes are: ${known.join(', ')}.`, near);
}

export function entriesOf({ rules }: Project, category: Category): Entry[] {
  let book = books.get(rules);
  if (!book) books.set(rules, (book = {}));
  return (book[category] ??= category === 'scope_change' ? scopeChanges(rules) : groupEntries(rules, category));
}

const entry = (name: string, category: Category, rules: Rule[], link?: Link): Entry => ({
  name,
  lower: name.toLowerCase(),
  category,
  rules,
  link,
});

function groupEntries(rules: RuleSet, category: Category): Entry[] {
  const { literals, patterns } = rules.group(category);
  const named = Array.from(literals, ([name, { all }]) =>
    entry(all[0].key.name === name ? all[0].key.text : rules.names.text(name), category, all),
  );
  const keys = new Set(patterns.map(({ key }) => key));
  return [
    ...named,
    ...Array.from(keys, (key) =>
      entry(
        key.text,
        category,
        patterns.filter((rule) => rule.key === key),
      ),
    ),
  ];
}

function scopeChanges(rules: RuleSet): Entry[] {
  const links = [...rules.links.named.values(), ...rules.links.byPrefix.values()]
    .flat()
    .filter(({ isScope }) => isScope);
  const blocks = [...groupEntries(rules, 'trigger'), ...groupEntries(rules, 'effect')].filter(
    (each) => enteredBy(each) !== undefined,
  );
  return [
    ...links.map((link) => entry(link.data ? link.prefix + link.data.text : link.name, 'scope_change', [], link)),
    ...blocks,
  ];
}

/** Where any of its overloads may be used. */
export function allowedIn({ rules, link }: Entry): ScopeList {
  const scopes = link ? link.inputs : scopesOfRules(rules);
  return scopes && scopes.length > 1 ? [...new Set(scopes)] : scopes;
}

/** The scope inside it. */
export function enteredBy({ rules, link }: Entry): Scope | undefined {
  if (link) return link.output;
  for (const rule of rules) {
    const scope = rule.pushScope ?? rule.replaceScope?.current;
    if (scope !== undefined) return scope;
  }
  return undefined;
}

export function descriptionOf(project: Project, each: Entry): string {
  const { link, category, name, rules } = each;
  const ofModifier = (): string => {
    const categories = new Set(rules.flatMap((rule) => project.rules.modifiers.categoriesOf(rule)));
    return categories.size > 0 ? `Category: ${[...categories].join(', ')}` : '';
  };
  return (each.description ??= link
    ? linkDocumentation(link)
    : ruleDocumentation(rules) || loggedDocumentation(project, category, name) || ofModifier());
}

export const textOfRule = ({ file, node }: RuleSource): string =>
  ruleLines(file).text(file.tree.start(node), file.tree.end(node));

/** On one line, with each field's count in the manner of a regular expression. */
function syntaxOf(project: Project, name: string, rule: Rule): string {
  const value = rule.shape === Kind.Block ? blockSyntax(project, rule.body, MOST_SYNTAX / 2) : rule.value.text;
  return `${name} ${rule.comparison ? '==' : '='} ${value}`;
}

export function factsOf(project: Project, each: Entry): RuleFacts {
  const { name, category, link, rules } = each;
  const source = link?.source ?? rules.find((rule) => rule.source)?.source;
  const written = placeOfRule(source);
  const example = source && !written ? provenanceOf(project, source).place : undefined;
  const scopes = scopeNames(project, allowedIn(each));
  const entered = enteredBy(each);
  const forms = link
    ? [`${name} = { ... }`]
    : rules.filter(({ errorIfOnlyMatch }) => !errorIfOnlyMatch).map((rule) => syntaxOf(project, name, rule));
  const syntax = uniqueBy(forms, (form) => form).join('\n');
  const references = [...new Set(syntax.match(/<[\w.]+>|(enum|value|value_set)\[\w+\]/g))].filter(
    (word) => !/^<(trigger|effect|modifier)s>$/.test(word),
  );
  return {
    name,
    description: clip(descriptionOf(project, each), 400),
    scopes,
    syntax: clip(syntax, MOST_SYNTAX),
    origin: source?.file.origin,
    example: example && { file: example.file, line: example.line },
    sourceFile: written?.file,
    sourceLine: written?.line,
    category,
    pushScope: entered === undefined ? undefined : project.rules.scopes.name(entered),
    valueReferences: references.slice(0, 20),
  };
}

export function rulesHash({ rules }: Project): string {
  let hash = hashes.get(rules);
  if (!hash) {
    hash = rules.files
      .reduce((digest, { bytes }) => digest.update(bytes), createHash('sha256'))
      .digest('hex')
      .slice(0, 16);
    hashes.set(rules, hash);
  }
  return hash;
}
