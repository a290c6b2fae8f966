/** Finding rules by name, or by what they are for. */
import type { Project } from '../../resolve/project';
import { ANY_SCOPE } from '../../schema/scopes';
import { isMiss, listing, miss, nearestNames, type Listing, type Miss, type Paging } from '../answer';
import {
  allowedIn,
  descriptionOf,
  enteredBy,
  entriesOf,
  factsOf,
  rulesHash,
  scopeNamed,
  scopeNames,
  type Category,
  type Entry,
  type RuleFacts,
} from './entries';
import { thingsTitled } from './named-things';

const CATEGORIES: Category[] = ['effect', 'trigger', 'scope_change', 'modifier'];
const noRules = (): Miss => miss('rules_source_empty', 'No rules are loaded. get_lsp_status says why.');

export interface RuleSearch extends Paging {
  category: Category;
  name?: string;
  scope?: string;
}

export interface Rules extends Listing<RuleFacts> {
  rulesContentHash: string;
  /** What else bears that name: a rule for other scopes, or of another category. */
  notes: string[];
  nearest?: string[];
}

/** A name of several words says what is wanted, and the texts of the game and the mod then help to find it. */
export const isIntent = ({ name = '' }: RuleSearch): boolean => /\s/.test(name.trim());

export function findRules(project: Project, request: RuleSearch): Rules | Miss {
  const { scopes, files } = project.rules;
  if (files.length === 0) return noRules();
  const here = scopeNamed(project, request.scope || 'any');
  if (isMiss(here)) return here;
  const wanted = request.name?.trim().toLowerCase() ?? '';
  if (isIntent(request)) {
    const found = rankRules(project, { ...request, intent: wanted, currentScope: request.scope });
    if (isMiss(found)) return found;
    const notes = found.items.slice(0, 3).map(({ rule, reasons }) => `${rule.name}: ${reasons.join('; ')}.`);
    const items = found.items.map(({ rule }) => rule);
    return { items, totalCount: found.totalCount, rulesContentHash: rulesHash(project), notes };
  }
  const all = entriesOf(project, request.category);
  const named = all.filter(({ lower }) => lower.includes(wanted));
  const rank = ({ lower }: Entry): number => (lower === wanted ? 0 : lower.startsWith(wanted) ? 1 : 2);
  const fitting = named.filter((each) => scopes.satisfies(here.scope, allowedIn(each)));
  if (wanted !== '') fitting.sort((a, b) => rank(a) - rank(b) || a.lower.length - b.lower.length);
  const isIt = ({ lower }: Entry): boolean => lower === wanted;
  const others =
    wanted === '' || fitting.some(isIt)
      ? []
      : CATEGORIES.flatMap((category) => entriesOf(project, category).find(isIt) ?? []);
  const notes = others.map(
    (each) =>
      `${each.name} is in the category ${each.category}, for the scopes ${scopeNames(project, allowedIn(each)).join(', ')}.`,
  );
  return {
    ...listing(fitting, request, (each) => factsOf(project, each)),
    rulesContentHash: rulesHash(project),
    notes: [...new Set(notes)],
    nearest:
      named.length === 0
        ? nearestNames(
            wanted,
            all.map(({ name }) => name),
          )
        : undefined,
  };
}

export interface CapabilitySearch extends Paging {
  intent?: string;
  category?: Category;
  currentScope?: string;
  desiredPushScope?: string;
}

export interface RankedRule {
  rule: RuleFacts;
  score: number;
  reasons: string[];
}

const FILLER = new Set(
  'a an and are at by for from how i if in is it its of on that the this to want whether with'.split(' '),
);
/** What people say, and what the games call it. */
const SYNONYMS: Record<string, string[]> = {
  give: ['add'],
  grant: ['add', 'give'],
  gain: ['add'],
  increase: ['add', 'change'],
  delete: ['remove', 'destroy', 'clear', 'clr'],
  remove: ['clear', 'clr'],
  check: ['has', 'is'],
  each: ['every'],
  all: ['every'],
  iterate: ['every'],
  loop: ['every', 'while'],
  spawn: ['create'],
  make: ['create', 'set'],
  fire: ['event'],
  empire: ['country'],
  nation: ['country'],
  money: ['resource', 'treasury', 'gold', 'wealth'],
  energy: ['resource'],
  minerals: ['resource'],
  influence: ['resource'],
  build: ['construct'],
  construction: ['building'],
  factory: ['building'],
  dockyard: ['building'],
  spirit: ['idea'],
  research: ['tech'],
  kill: ['death', 'destroy'],
  faster: ['speed'],
  slower: ['speed'],
  reduce: ['add', 'change'],
  friend: ['relation'],
  rival: ['relation'],
  lover: ['relation'],
};

/** For a rule whose name has no word beyond those of the request. */
const WHOLE_NAME = 3;

/** The words of a request, each cut to a stem that its other forms share. */
export function stemsOf(text: string): string[] {
  const words = (text.toLowerCase().match(/[a-z\d]+/g) ?? []).filter((word) => !FILLER.has(word));
  return [...new Set(words.map((word) => (word.length > 4 ? word.replace(/(ies|ing|ed|es|s|y|e)$/, '') : word)))].slice(
    0,
    12,
  );
}

/** The first word of a request often says whether something is to be done or tested. */
function meantCategory(intent: string): Category | undefined {
  if (/^\W*(check|test|whether|if|is|has|does)\b/i.test(intent)) return 'trigger';
  return /^\W*(give|grant|add|remove|delete|create|spawn|set|make|fire|start|kill|destroy|change)\b/i.test(intent)
    ? 'effect'
    : undefined;
}

/** Whether its value, or one of its own fields, is an id of this type. */
function takes({ rules }: Entry, type: string): boolean {
  const fields = rules.flatMap((rule) => [rule, ...(rule.body?.rules ?? [])]);
  return fields.some(({ value: { set } }) => (set?.base ?? set)?.label === `<${type}>`);
}

export function rankRules(
  project: Project,
  request: CapabilitySearch,
): (Listing<RankedRule> & { totalConsidered: number }) | Miss {
  const { scopes, files } = project.rules;
  if (files.length === 0) return noRules();
  const [here, goal] = [request.currentScope, request.desiredPushScope].map((name) =>
    scopeNamed(project, name || 'any'),
  );
  if (isMiss(here)) return here;
  if (isMiss(goal)) return goal;
  const all = request.category
    ? entriesOf(project, request.category)
    : CATEGORIES.flatMap((category) => entriesOf(project, category).filter((each) => each.category === category));
  const stems = stemsOf(request.intent ?? '');
  const isScope = (form: string): boolean => scopes.all.some(({ aliases }) => aliases[0]?.startsWith(form));
  const things = thingsTitled(project, (title) => {
    const words = stemsOf(title);
    return words.every((word) => stems.includes(word)) && words.some((word) => !isScope(word));
  });
  const terms = stems.map((stem) => {
    const said = Object.keys(SYNONYMS).find((word) => stemsOf(word)[0] === stem);
    const forms = [stem, ...(said ? SYNONYMS[said] : [])].map((form) =>
      form.length > 3 ? form : `${form}s?(?![a-z])`,
    );
    // Hundreds of rules have a scope's name in theirs, so it tells little.
    const weight = forms.some(isScope) ? 3 : 10;
    return { stem, weight, pattern: new RegExp(`(?<![a-z])(${forms.join('|')})`, 'i') };
  });
  const meant = meantCategory(request.intent ?? '');
  const weigh = (found: typeof terms): number => found.reduce((sum, { weight }) => sum + weight, 0);
  const ranked: { each: Entry; score: number; reasons: string[] }[] = [];
  for (const each of all) {
    if (goal.scope !== ANY_SCOPE && enteredBy(each) !== goal.scope) continue;
    const inName = terms.filter(({ pattern }) => pattern.test(each.lower));
    const text = each.category === 'modifier' ? '' : descriptionOf(project, each);
    const inText = text === '' ? [] : terms.filter((term) => !inName.includes(term) && term.pattern.test(text));
    if (terms.length > 0 && inName.length + inText.length === 0) continue;
    const taken = things.find(({ type }) => takes(each, type));
    const allowed = allowedIn(each);
    if (!scopes.satisfies(here.scope, allowed)) continue;
    const isForHere = here.scope !== ANY_SCOPE && allowed !== undefined;
    const unasked = each.lower.split('_').length - inName.length;
    const kindScore = meant ? (each.category === meant ? 6 : -6) : each.category === 'modifier' ? -3 : 0;
    const thingScore = taken ? 5 * stemsOf(taken.title).length : 0;
    const score = Math.round(
      weigh(inName) +
        thingScore +
        0.4 * weigh(inText) +
        kindScore +
        Number(isForHere) +
        (unasked > 0 ? -unasked : WHOLE_NAME),
    );
    const reasons = [
      inName.length > 0 && `name has ${inName.map(({ stem }) => stem).join(', ')}`,
      inText.length > 0 && `description has ${inText.map(({ stem }) => stem).join(', ')}`,
      taken !== undefined && `takes a ${taken.type}, such as ${taken.id} (${taken.title})`,
      here.scope !== ANY_SCOPE && `valid in ${scopes.name(here.scope)}`,
      goal.scope !== ANY_SCOPE && `enters ${scopes.name(goal.scope)}`,
    ].filter((reason) => reason !== false);
    ranked.push({ each, score, reasons });
  }
  ranked.sort((a, b) => b.score - a.score);
  const page = listing(ranked, request, ({ each, ...rest }) => ({ rule: factsOf(project, each), ...rest }));
  return { ...page, totalConsidered: all.length };
}
