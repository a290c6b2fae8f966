/** What may begin a statement. */
import { FieldKind } from '../../../schema/field';
import type { NameSet } from '../../../schema/name-sets';
import type { Block, Overloads, Rule, RuleTable } from '../../../schema/rule';
import type { Name } from '../../../base/names';
import { Kind, type Node, type Tree } from '../../../syntax/tree';
import type { SourceFile } from '../../../vfs/source-file';
import { calleeNamed } from '../../../model/arguments';
import { loggedDocumentation, ruleDocumentation, scopeNames, scopesOfRules } from '../../../model/documentation';
import { withProvenance } from '../../../model/provenance';
import { parameterNames } from '../../../model/locals';
import { Rank, type Completion, type Describe, type Offer } from './offers';
import { escapeSnippet, Snippet } from './snippets';
import { offerField, type Site } from './values';

/** Only so many scripted effects and triggers are read for their parameters. */
const MOST_CALLS_FILLED = 25;

export interface KeySite extends Site {
  /** An operator follows already, so only the key is wanted. */
  isBare: boolean;
  /** How often each folded key is in the block. */
  present: ReadonlyMap<Name, number>;
}

export function countKeys(tree: Tree, block: Node, offset: number): Map<Name, number> {
  const counts = new Map<Name, number>();
  for (const node of tree.children(block)) {
    const isBeingTyped = tree.start(node) <= offset && offset <= tree.keyEnd(node);
    if (!isBeingTyped) counts.set(tree.key(node), (counts.get(tree.key(node)) ?? 0) + 1);
  }
  return counts;
}

function statement({ isBare }: KeySite, key: string, rules: readonly Rule[]): Partial<Completion> {
  if (isBare) return {};
  const snippet = new Snippet().statement(key, rules);
  return { snippet, continues: /= "?\$1"?$/.test(snippet) };
}

export function offerKeys(site: KeySite, block: Block): void {
  const { rules } = site.offers.project;
  for (const table of [block.own, ...block.groups]) {
    if (site.head === '') offerLiterals(site, block, table);
    for (const key of new Set(table.patterns.map((rule) => rule.key))) {
      const overloads = table.patterns.filter((rule) => rule.key === key);
      const unfit = !rules.scopes.satisfies(site.context.current, scopesOfRules(overloads));
      if (site.head !== '' && key.kind !== FieldKind.Scope) continue;
      if (key.set && rules.callables.includes(key.set)) offerCalls(site, key.set);
      else offerField({ ...site, finish: (label) => statement(site, label, overloads) }, key, unfit);
    }
  }
  for (const { value } of block.bareValues) offerField(site, value);
  if (site.head === '') offerBuiltIntoEngine(site, block);
}

/** Keys that the engine understands without a rule. */
function offerBuiltIntoEngine({ offers, isBare }: KeySite, block: Block): void {
  const { dialect } = offers.project;
  const keyword = (rank: Rank, right: string): Offer => ({
    rank,
    describe: (label) => ({ kind: 'keyword', snippet: isBare ? undefined : `${label} = ${right}` }),
  });
  const words = block.holdsEffects || block.holdsTriggers ? dialect.thisWords : [];
  offers.words(
    words.map((word) => (word.includes('_') ? word : word.toUpperCase())),
    keyword(Rank.BuiltIn, '{\n\t$1\n}'),
  );
  // It is valid anywhere, so it would be in every list.
  if (dialect.inlineScriptsFolder && /^i/i.test(offers.typed))
    offers.words(['inline_script'], keyword(Rank.Other, '$1'));
}

function offerLiterals(site: KeySite, block: Block, table: RuleTable): void {
  const { offers, context, present } = site;
  const { project } = offers;
  const { names, rules } = project;
  const isOwn = table === block.own;
  // Some rules list it as an effect, although it belongs at the top of a file.
  const namespaceKey = names.id(project.dialect.vocabulary.namespaceKey ?? '');
  const inScope = (rule: Rule): boolean =>
    rule.errorIfOnlyMatch === undefined && rules.scopes.satisfies(context.current, rule.scopes);
  const describe: Describe = (label, spelling) => {
    const { all, limit } = table.literals.get(names.fold(spelling)) as Overloads;
    const usable = all.some(inScope) ? all.filter(inScope) : all;
    const scopes = scopesOfRules(all);
    const role = isOwn ? (block.limits[limit]?.min > 0 ? 'required' : '') : table.name;
    return {
      kind: isOwn ? 'field' : 'command',
      detail: [role, scopes && scopeNames(project, scopes)].filter(Boolean).join(' · '),
      documentation: withProvenance(
        project,
        ruleDocumentation(all) || loggedDocumentation(project, table.name, label),
        all[0].source,
      ),
      ...statement(site, label, usable),
    };
  };
  for (const [name, { leaves, blocks, limit }] of table.literals) {
    if (!isOwn && name === namespaceKey) continue;
    const { key } = leaves[0] ?? blocks[0];
    const spelling = key.name === name ? names.spelling(key.text) : name;
    const { min = 0, max = Infinity } = (isOwn && block.limits[limit]) || {};
    const count = present.get(name) ?? 0;
    const unfit = count >= max || !(leaves.some(inScope) || blocks.some(inScope));
    offers.name(spelling, { rank: count < min ? Rank.Required : isOwn ? Rank.Field : Rank.BuiltIn, describe, unfit });
  }
}

function offerCalls({ offers, isBare }: KeySite, set: NameSet): void {
  const describe: Describe = (label, spelling, place) => {
    const base = { kind: 'definition', detail: set.name } as const;
    if (isBare) return base;
    offers.isIncomplete ||= place >= MOST_CALLS_FILLED;
    if (place >= MOST_CALLS_FILLED) return { ...base, snippet: `${escapeSnippet(label)} = $1` };
    const callee = calleeNamed(offers.project, { set: set.id, name: spelling });
    const parameters = callee ? parameterNames(offers.project, callee) : [];
    const right = parameters.length > 0 ? new Snippet().arguments(parameters) : 'yes';
    return { ...base, snippet: `${escapeSnippet(label)} = ${right}` };
  };
  offers.members(set, { rank: Rank.Defined, describe });
}

export function offerParameters(site: KeySite, parameters: readonly string[]): void {
  const { offers, isBare, present } = site;
  const describe: Describe = (label) => ({
    kind: 'variable',
    detail: 'parameter',
    snippet: isBare ? undefined : `${escapeSnippet(label)} = $1`,
  });
  for (const parameter of parameters) {
    offers.words([parameter], {
      rank: Rank.Required,
      describe,
      unfit: present.has(offers.project.names.id(parameter)),
    });
  }
}

/** Outside every definition: the keys that begin one, or the blocks that wrap them. */
export function offerDefinitionKeys({ offers, isBare }: KeySite, file: SourceFile, depth: number): void {
  const { project } = offers;
  const { namespaceKey } = project.dialect.vocabulary;
  for (const { owner: type } of project.claims(project.rules.typeClaims, file)) {
    if (namespaceKey && depth === 0 && type.name === 'event') {
      const snippet = isBare ? undefined : `${namespaceKey} = $1`;
      offers.words([namespaceKey], { rank: Rank.Field, describe: () => ({ kind: 'keyword', snippet }) });
    }
    if (type.perFile || depth > type.wrappers.length) continue;
    const isWrapper = depth < type.wrappers.length;
    const filters = isWrapper
      ? [type.wrappers[depth]]
      : [type.keyFilter, ...type.subtypes.map(({ keyFilter }) => keyFilter)];
    const rule = isWrapper ? undefined : type.rules.find(({ shape }) => shape === Kind.Block);
    const describe: Describe = (label) => ({
      kind: 'keyword',
      detail: type.name,
      snippet: isBare ? undefined : `${escapeSnippet(label)} = ${new Snippet().block(rule?.body)}`,
    });
    for (const key of filters.flatMap((filter) => (filter && !filter.negated ? filter.keys : []))) {
      offers.name(key, { rank: Rank.Field, describe });
    }
  }
}
