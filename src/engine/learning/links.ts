/** Learns the steps of chains that the rules lack, such as `domicile` in `root.domicile.owner` and `situation:` in `situation:war`. */
import { addTo } from '../base/add-to';
import { partition } from '../base/collections';
import { NameMap } from '../base/name-map';
import { type Name, NO_NAME } from '../base/names';
import { Phase } from '../db/summary';
import { Ending } from '../resolve/chains';
import type { Project } from '../resolve/project';
import { readsVariable } from '../resolve/value-mismatches';
import { FieldKind } from '../schema/field';
import type { Rule, RuleTable } from '../schema/rule';
import { ANY_SCOPE } from '../schema/scopes';
import { Kind } from '../syntax/tree';
import { Trait } from '../syntax/words';
import { isIterator } from './contents';
import type { Misfit } from './evidence';
import type { Lesson } from './lesson';
import { isPlainWord, type DraftRule } from './rule-writer';
import { hasBody, fileCount, childrenOf } from './samples';

/** How the names of script values end, and those of the game's own numbers do not. */
const LIKE_SCRIPT_VALUE = /(\d|_(value|gain|loss|bonus|penalty|cost|threshold|duration))$/;

interface LinkUse {
  misfit: Misfit;
  /** What follows the prefix. */
  data?: Name;
  /** It ends a chain that may give a number. */
  mayBeValue: boolean;
}

/** Returns the misfits that are not about a link. */
export function* learnLinks(lesson: Lesson, misfits: readonly Misfit[]): Generator<void, Misfit[]> {
  const { names, words } = lesson.project;
  const links = new Map<string, LinkUse[]>();
  const single = new Map<Name, Misfit[]>();
  const failures = new Map<Rule, number>();
  const rest: Misfit[] = [];
  const steps = new NameMap<Name | null>();
  for (let i = 0; i < misfits.length; i++) {
    if (i % 1024 === 0) yield;
    const misfit = misfits[i];
    const word = wordOf(misfit) ?? NO_NAME;
    let step = steps.get(word);
    if (step === undefined) step = steps.set(word, unknownStep(lesson.project, word));
    if (step === null) rest.push(misfit);
    else if (step === word && !words.is(step, Trait.HasColon)) {
      addTo(single, names.fold(word), misfit);
      if (misfit.rule) failures.set(misfit.rule, (failures.get(misfit.rule) ?? 0) + 1);
    } else {
      const [, prefix, data] = /^(\w+:)?(.*)$/s.exec(names.text(step)) as string[];
      const mayBeValue = names.endsWith(word, step) && !hasBody(misfit) && misfit.reason.kind !== 'notScope';
      addTo(links, (prefix ?? data).toLowerCase(), {
        misfit,
        data: prefix ? names.spelling(data) : undefined,
        mayBeValue,
      });
    }
  }
  const isMostlyRight = ({ rule }: Misfit): boolean =>
    rule !== undefined && (failures.get(rule) ?? 0) * 2 < lesson.usesOf(rule);
  for (const [name, uses] of single) {
    yield;
    const word = names.text(name);
    const isLink =
      links.get(word)?.some(({ mayBeValue }) => !mayBeValue) ||
      isLinkByItself(lesson.project, word, uses, isMostlyRight);
    for (const misfit of uses) {
      if (!isLink || (misfit.at === 'key' && !hasBody(misfit))) rest.push(misfit);
      else addTo(links, word, { misfit, mayBeValue: misfit.reason.kind === 'notNumber' });
    }
  }
  for (const [name, uses] of links) yield declareLink(lesson, name, uses);
  return rest;
}

/** The word of a statement that could be a chain. */
function wordOf({ script: { tree }, node, kind, value, reason, at, block }: Misfit): Name | undefined {
  if (reason.kind === 'unknownData')
    return readsVariable(reason.step) ? undefined : at === 'key' ? tree.keySpelling(node) : value;
  if (reason.kind === 'notScope' || reason.kind === 'notNumber') return reason.unknownLink && value;
  const isKey = reason.kind === 'unexpected' && kind <= Kind.Block;
  return isKey && block?.patternTables.some(takesLinks) ? tree.keySpelling(node) : undefined;
}

const takesLinks = ({ patterns }: RuleTable): boolean => patterns.some(({ key }) => key.kind === FieldKind.Scope);

function unknownStep(project: Project, word: Name): Name | null {
  // One that ends in a number is the id of an event.
  if (!/^[a-z](?![^:]*\.\d+$)/i.test(project.names.text(word))) return null;
  const { chains, references } = project.matcher(Phase.Check);
  const ending = chains.resolve(word, project.rules.anyContext, true);
  references.length = 0;
  return ending === Ending.NotFound ? chains.step.name : null;
}

/** A lone word may as well be a new trigger, or a name that the game lacks. */
function isLinkByItself(
  { rules, names, dialect }: Project,
  word: string,
  uses: readonly Misfit[],
  isMostlyRight: (use: Misfit) => boolean,
): boolean {
  const [values, keys] = partition(uses, ({ at }) => at === 'value');
  if (values.length > 0 && rules.group('trigger').literals.has(names.id(word))) return true;
  if (fileCount(values.filter(({ reason }) => reason.kind === 'notScope')) > 2) return true;
  const numbers = values.filter((use) => use.reason.kind === 'notNumber' && isMostlyRight(use));
  if (dialect.jomini && numbers.length > 1 && !LIKE_SCRIPT_VALUE.test(word)) return true;
  const blocks = isIterator(word) ? [] : keys.filter(hasBody);
  return blocks.some(({ script, node }) => script.tree.operator(node) === '?=');
}

function declareLink({ project, shapes, writer }: Lesson, name: string, uses: readonly LinkUse[]): void {
  const { names, rules } = project;
  if (!isPlainWord(name)) return;
  const [onlyValues, scopes] = partition(uses, ({ mayBeValue }) => mayBeValue);
  const type = onlyValues.length > 0 ? 'both' : 'scope';
  const blocks = scopes
    .map(({ misfit }) => misfit)
    .filter((each) => hasBody(each) && names.text(each.key).endsWith(name));
  const children = childrenOf(project, blocks);
  const votes = ['trigger', 'effect'].map((group) => shapes.contents.scopeOf(children, rules.group(group)));
  const output = votes.find((scope) => scope !== ANY_SCOPE) ?? ANY_SCOPE;
  const value: DraftRule[] = [
    { key: 'type', value: type },
    { key: 'output_scope', value: rules.scopes.name(output) },
  ];
  if (name.endsWith(':')) {
    const words = uses.map(({ data = NO_NAME }) => data);
    const known = rules.links.byPrefix.get(names.id(name)) ?? [];
    const isChecked = known.some(({ data }) => data?.set?.declared !== false);
    const sources = isChecked
      ? shapes.values.infer(name, words, 'int').fields
      : shapes.values.fields(name, words, 'int');
    if (sources.length === 0) return;
    if (known.length > 0) value[1].value = rules.scopes.name(known[0].output);
    value.push({ key: 'prefix', value: name }, { key: 'data_source', value: () => sources });
  }
  writer.declare('links', { key: name.replace(':', ''), value, example: uses[0].misfit });
}
