/** What a field accepts. */
import { NO_NAME } from '../../../base/names';
import { Phase } from '../../../db/summary';
import { linkDocumentation, scopeNames } from '../../../model/documentation';
import { Flow } from '../../../model/flow/flow';
import { withProvenance } from '../../../model/provenance';
import { Ending } from '../../../resolve/chains';
import { FieldKind, type Field } from '../../../schema/field';
import type { Link } from '../../../schema/links';
import type { NameSet } from '../../../schema/name-sets';
import { ANY_SCOPE, type Scope, type ScopeContext } from '../../../schema/scopes';
import { plain, Rank, type Completion, type Offer, type Offers } from './offers';

/** Where a word is being typed. */
export interface Site {
  offers: Offers;
  context: ScopeContext;
  /** The finished part of a chain or path: up to its last `.`, `:` or `/`. */
  head: string;
  /** Adds what follows the word, for a key. */
  finish?: (label: string) => Partial<Completion>;
}

export const CHAIN_FIELDS: readonly FieldKind[] = [FieldKind.Scope, FieldKind.Variable, FieldKind.Value];
const KINDS = { type: 'definition', enum: 'member', value: 'variable' } as const;

export const offerOfSet = (set: NameSet, rank?: Rank): Offer => plain(KINDS[set.kind], set.name, rank);

function finished({ finish }: Site, offer: Offer): Offer {
  if (!finish) return offer;
  return { ...offer, describe: (label, ...rest) => ({ ...offer.describe(label, ...rest), ...finish(label) }) };
}

export function offerField(site: Site, field: Field, unfit: boolean = false): void {
  const { offers } = site;
  const { rules, sets, plan } = offers.project;
  const here = (offer: Offer): Offer => finished(site, { ...offer, unfit });
  switch (field.kind) {
    case FieldKind.Literal:
      return offers.words([field.text], here(plain('keyword', undefined, Rank.Field)));
    case FieldKind.Bool:
      offers.words(['yes'], here(plain('keyword', undefined, Rank.Required)));
      return offers.words(['no'], here(plain('keyword', undefined, Rank.Field)));
    case FieldKind.Member:
    case FieldKind.SetWrite:
      return offers.members(field.set as NameSet, here(offerOfSet(field.set as NameSet)));
    case FieldKind.Template:
      return offers.template(field, here(plain('member', field.text, site.finish ? Rank.Generated : Rank.Defined)));
    case FieldKind.Localisation:
      return offers.indexed(
        sets.localisation(plan.settings.languages[0]),
        here(plain('text', 'localisation', Rank.Other)),
      );
    case FieldKind.AliasKey:
      for (const name of rules.group(field.argument).literals.keys())
        offers.name(name, here(plain('command', field.argument)));
      return;
    case FieldKind.File:
      return offerPaths(site, field.argument, field.extension);
    default:
      if (CHAIN_FIELDS.includes(field.kind)) offerChain(site, field, unfit);
  }
}

/** One folder at a time. */
export function offerPaths({ offers, head }: Site, folder: string, extension: string): void {
  const { workspace } = offers.project;
  const prefix = (folder + head).toLowerCase().replace(/[\\/]+/g, '/');
  const folders = new Set<string>();
  const files: string[] = [];
  for (const file of workspace.withMedia()) {
    const key = file.visible ? workspace.contentKey(file) : '';
    if (!key.startsWith(prefix) || !key.endsWith(extension) || key === '') continue;
    const rest = file.path.slice(file.path.length - key.length + prefix.length);
    if (rest.includes('/')) folders.add(rest.slice(0, rest.indexOf('/') + 1));
    else files.push(rest.slice(0, rest.length - extension.length));
  }
  offers.words(files, plain('file'));
  offers.words(folders, { rank: Rank.BuiltIn, describe: () => ({ kind: 'folder', continues: true }) });
}

/** The next step of a chain such as `owner.capital_scope`, or what follows a prefix such as `event_target:`. */
function offerChain(site: Site, field: Field, unfit: boolean): void {
  const { offers, context, head } = site;
  const { project } = offers;
  const { rules, names, dialect } = project;
  const { chains } = project.matcher(Phase.Check);
  const wantsValue = field.kind !== FieldKind.Scope;
  const here = (offer: Offer, isWrong: boolean = false): Offer => finished(site, { ...offer, unfit: unfit || isWrong });
  const values = (name: string, rank?: Rank): void => {
    const set = rules.sets.get('value', name);
    offers.members(set, here(offerOfSet(set, rank)));
  };
  const offerData = (link: Link): void => {
    const isWanted = (wantsValue || link.isScope) && link.data && !CHAIN_FIELDS.includes(link.data.kind);
    if (isWanted) offerField({ ...site, head: '' }, link.data as Field, unfit || !leadsWell(link.output));
  };
  const leadsWell = (scope: Scope): boolean => wantsValue || rules.scopes.satisfies(scope, field.scopes);

  const prefix = /[^.]*:$/.exec(head)?.[0].toLowerCase() ?? '';
  const chain = head.slice(0, head.length - prefix.length).replace(/\.$/, '');
  const isResolved = chain !== '' && chains.resolve(names.spelling(chain), context, false) === Ending.Scope;
  const from = chain === '' ? context.current : isResolved ? chains.scope : ANY_SCOPE;
  if (prefix === 'event_target:' || prefix === 'scope:') {
    for (const { name, scopes } of new Flow(project).savedAt(offers.at.file, offers.at.offset)) {
      const detail = scopes ? `${scopeNames(project, scopes)}, saved on the way here` : 'saved on the way here';
      offers.words([name], here(plain('variable', detail, Rank.Field), scopes?.some(leadsWell) === false));
    }
    offers.words(rules.documentation.savedScopes, here(plain('variable', 'saved by the game', Rank.Other)));
  }
  if (prefix === 'event_target:') return ['event_target', 'global_event_target'].forEach((name) => values(name));
  if (dialect.variablePrefixes.includes(prefix)) return values('variable');
  const prefixed = rules.links.byPrefix.get(names.id(prefix)) ?? [];
  if (prefix !== '' && prefixed.length > 0) return prefixed.forEach(offerData);

  for (const [name, links] of rules.links.named) {
    const usable = links.filter((link) => wantsValue || link.isScope);
    const fitting = usable.find((link) => rules.scopes.satisfies(from, link.inputs));
    const link = fitting ?? usable[0];
    if (!link || (prefix !== '' && !link.name.startsWith(prefix))) continue;
    const describe = (): Omit<Completion, 'label'> => ({
      kind: link.isScope ? 'scope' : 'variable',
      detail: `${scopeNames(project, link.inputs)} → ${link.isScope ? rules.scopes.name(link.output) : 'value'}`,
      documentation: withProvenance(project, linkDocumentation(link), link.source),
    });
    const rank = wantsValue ? Rank.Other : Rank.Scope;
    offers.name(names.slice(name, prefix.length), here({ rank, describe }, !fitting || !leadsWell(link.output)));
  }
  if (wantsValue) values('variable');
  if (prefix !== '') return;
  for (const word of chains.scopeWords.filter((each) => /^(this|root|from|prev)/.test(each))) {
    chains.resolve(names.id(word), context, false);
    const scope = chain === '' ? chains.scope : ANY_SCOPE;
    const rank =
      word.length > 4 || wantsValue ? Rank.Other : site.finish || chain !== '' ? Rank.Scope + 1 : Rank.BuiltIn;
    offers.words(
      [dialect.jomini ? word : word.toUpperCase()],
      here(plain('scope', rules.scopes.name(scope), rank), !leadsWell(scope)),
    );
  }
  const prefixes = [...rules.links.byPrefix.values()].flatMap(([link]) =>
    link.prefix && (wantsValue || link.isScope) ? [link.prefix] : [],
  );
  if (!dialect.jomini && chain === '') prefixes.push('event_target:');
  offers.words(prefixes, { rank: Rank.Scope, unfit, describe: () => ({ kind: 'scope', continues: true }) });
  if (chain === '') rules.links.byPrefix.get(NO_NAME)?.forEach(offerData);
}
