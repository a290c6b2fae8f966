/** Learns where rules that have the right key are too narrow: in their values, counts and scopes. */
import { groupBy, partition } from '../base/collections';
import type { Name } from '../base/names';
import type { Project } from '../resolve/project';
import { FieldKind, type Field } from '../schema/field';
import type { Link } from '../schema/links';
import { isKeyedByChain, Rule } from '../schema/rule';
import { ANY_SCOPE } from '../schema/scopes';
import { Kind } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { Misfit } from './evidence';
import type { Lesson } from './lesson';
import { isPlainWord } from './rule-writer';
import { fileCount, keyOfSample, valueOfSample } from './samples';

/** A rule that fails for this share of its uses names the wrong thing, and the game's words are no missing names. */
const WRONG_RULE = 0.5;
/** A type fails often too when the copy lacks one of its few files. */
const WRONG_TYPE = 0.95;
/** A block whose scope is contradicted in this share of its uses has another scope than the rules say. */
const WRONG_BLOCK = 0.1;
const KEYWORD = /^((random|any|all)_)?[a-z]+$/;
const USUAL_FORM_FILES = 10;
const FILES_OF_A_BUILT_IN_FLAG = 3;

export function* learnValues(lesson: Lesson, misfits: readonly Misfit[]): Generator<void> {
  const { scopes } = lesson.project.rules;
  const ruleOf = (misfit: Misfit): Rule | undefined =>
    misfit.kind === Kind.BareValue ? misfit.block?.bareValues[0] : misfit.rule;
  const ofValues = misfits.filter(({ at }) => at === 'value');
  for (const [rule, uses] of groupBy(ofValues, ruleOf)) {
    yield;
    if (!rule || isKeyedByChain(rule)) continue;
    const scope = rule.scopes && `{ ${rule.scopes.map((each) => scopes.name(each)).join(' ')} }`;
    const cardinality = rule.min === 1 && rule.max === 1 ? undefined : cardinalityOf(0, rule.max);
    lesson.addBeside(rule, uses[0], {
      value: () => furtherFields(lesson, rule, uses),
      isComparison: rule.comparison,
      options: { scope, cardinality },
      example: uses[0],
    });
  }
}

const cardinalityOf = (min: number, max: number): string => `${min}..${max === Infinity ? 'inf' : max}`;

/** What a rule should take besides its own field. The members of an enum are added to that enum. */
function furtherFields(lesson: Lesson, rule: Rule, uses: readonly Misfit[]): string[] {
  const { project, shapes, writer } = lesson;
  const { kind, set } = rule.value;
  const [{ reason }] = uses;
  const written = 'fields' in reason ? reason.fields : [rule.value];
  const key = rule.key.text || 'list';
  const byWord = groupBy(uses, valueOfSample);
  const isWhole = [...byWord.keys()].every((word) => project.words.is(word, Trait.Whole));
  const number = kind === FieldKind.Number ? (isWhole && rule.value.whole ? 'int' : 'float') : undefined;
  const types = written.flatMap((field) => (field.set?.kind === 'type' ? (field.set.base ?? field.set) : []));
  const hasMembers = types.some(({ label }) => shapes.values.sizeOf(label) > 0);
  const isWrongRule =
    byWord.size > 2 &&
    !(hasMembers && rule.source?.file.origin === 'correction') &&
    uses.length >= lesson.usesOf(rule) * (hasMembers ? WRONG_TYPE : WRONG_RULE) &&
    !written.some((field) => mayBeLacking(lesson, field));
  const { fields: all, rest, areStrays } = shapes.values.infer(key, [...byWord.keys()], number);
  // Most definitions have a text or a picture of the same name, which may be all that is left of a missing one.
  const isTrace = (field: string): boolean =>
    field === 'localisation' || (field.startsWith('<') && isMedia(project, project.rules.fields.parse(field)));
  const takesOthers = written.some((each) => each.set && !isMedia(project, each));
  const fields = all.filter(
    (field) => !isTrace(field) || isWrongRule || !(takesOthers || (field === 'localisation' && set)),
  );
  const plain = (words: Name[]): string[] => words.map((word) => project.names.text(word)).filter(isPlainWord);
  if (rest.length === 0) return fields;
  if (rest.length > 2 && !hasMembers && types.some(({ fromScript }) => fromScript)) {
    for (const { name } of new Set(types)) writer.declare('unseen_types', { value: name });
    return fields;
  }
  // The game's code hands lists to script, as it does scopes, and sets some flags that many files test.
  const isGiven = (word: Name): boolean =>
    set?.kind === 'value' &&
    (set.holdsFlags ? fileCount(byWord.get(word) ?? []) >= FILES_OF_A_BUILT_IN_FLAG : set.name === 'list');
  const given = plain(rest.filter(isGiven)).map((word) => ({ value: word }));
  if (set && given.length > 0) writer.declare('values', { key: set.label, value: given, example: uses[0] });
  if (rest.every(isGiven)) return fields;
  if (set?.kind === 'enum' && set.declared && !set.fromScript) {
    const value = plain(rest).map((word) => ({ value: word }));
    // A list that has grown much since the rules were written is one that content adds to.
    const options = { open: value.length * 4 >= set.fixed.size && value.length > 1 ? 'yes' : undefined };
    writer.declare('enums', { key: set.label, value, options, example: uses[0] });
    return fields;
  }
  if (!areStrays && (isWrongRule || set?.declared === false)) return [...fields, shapes.values.listOf(key, rest)];
  // A word that is no name, such as `none`, is written again and again. A slip or a missing name is not.
  const takesNames = written.some(
    (field) => field.set ?? (field.kind >= FieldKind.Scope && field.kind <= FieldKind.File),
  );
  // Rules for another version may look for the definitions of one of their types in the wrong place.
  const mayBeMislaid = types.some(({ label, fromScript }) => fromScript && shapes.values.sizeOf(label) === 0);
  // A set that was learned from keys lacks those that recur, which were taken for fields.
  const isLearnedSet = set?.kind === 'value' && set.name.startsWith('game_');
  const isKeyword = (word: Name): boolean => {
    const ofWord = byWord.get(word) ?? [];
    if (!takesNames || mayBeMislaid || isLearnedSet) return ofWord.length > 1;
    const recurs = fileCount(ofWord) > 1 || (ofWord.length > 2 && kind !== FieldKind.Localisation);
    return set?.kind !== 'value' && KEYWORD.test(project.names.text(word)) && recurs;
  };
  return [...fields, ...plain(rest.filter(isKeyword))];
}

/** A copy of the game may lack its sprites, its sounds or a whole folder, which does not make their rule wrong. */
function mayBeLacking({ project, shapes }: Lesson, field: Field): boolean {
  const type = field.set && project.rules.typeOfSet.get(field.set.id);
  return type ? isMedia(project, field) || shapes.values.sizeOf(type.set.label) === 0 : field.kind === FieldKind.File;
}

function isMedia({ rules }: Project, { set }: Field): boolean {
  return /^(sound|music|interface|gfx)/.test((set && rules.typeOfSet.get(set.id))?.paths.folders[0] ?? '');
}

export function* learnCounts(lesson: Lesson, misfits: readonly Misfit[]): Generator<void> {
  const cases = misfits.flatMap((misfit) =>
    'limits' in misfit.reason ? misfit.reason.limits.map((limit) => ({ misfit, limit })) : [],
  );
  for (const [rule, found] of groupBy(cases, ({ limit }) => limit.rule)) {
    yield;
    const [few, many] = partition(found, ({ misfit }) => misfit.reason.kind === 'tooFew');
    const { min, max } = found[0].limit;
    const owner = found[0].misfit.rule;
    // A key that is doubled in a few of many blocks is more likely a slip than a licence.
    const repeats = many.length >= Math.max(2, (owner ? lesson.usesOf(owner) : 0) / 200);
    if (few.length === 0 && !repeats) continue;
    const cardinality = cardinalityOf(few.length > 0 ? 0 : min, repeats ? Infinity : max);
    const isBare = rule.shape > Kind.Block;
    const value = !isBare ? 'as_before' : rule.shape === Kind.BareValue ? rule.value.text : undefined;
    if (value) lesson.addBeside(rule, found[0].misfit, { value, options: { cardinality }, example: found[0].misfit });
  }
}

/** Rules for a newer version call forms outdated that this one uses throughout. Their advice stays, as an information. */
export function* learnAllowedForms(lesson: Lesson, misfits: readonly Misfit[]): Generator<void> {
  for (const [rule, uses] of groupBy(misfits, ({ rule }) => rule)) {
    yield;
    if (rule?.severity === 'warning' && fileCount(uses) >= USUAL_FORM_FILES)
      lesson.addBeside(rule, uses[0], { value: 'as_before', options: { severity: 'info' }, example: uses[0] });
  }
}

/** Either the statement works in more scopes than the rules say, or the block around it is in another one. */
export function* learnScopes(lesson: Lesson, misfits: readonly Misfit[]): Generator<void> {
  const { scopes } = lesson.project.rules;
  const unexplained: Misfit[] = [];
  for (const [rule, uses] of groupBy(misfits, ({ scopeSetter }) => scopeSetter?.rule)) {
    yield;
    const blocks = new Set(uses.map(({ scopeSetter }) => scopeSetter)).size;
    const share = rule ? blocks / lesson.usesOf(rule) : 0;
    const isWrong = new Set(uses.map(keyOfSample)).size > 1 ? share >= WRONG_BLOCK : share >= WRONG_RULE;
    if (rule && isWrong) {
      const options =
        rule.pushScope === undefined ? { replace_scopes: '{ this = any root = any }' } : { push_scope: 'any' };
      lesson.addBeside(rule, uses[0], { value: 'as_before', options, example: uses[0] });
    } else for (const use of uses) unexplained.push(use);
  }
  const subjectOf = ({ reason, rule }: Misfit): Link | Rule | undefined =>
    reason.kind === 'misplacedLink' ? reason.step.links[0] : rule;
  for (const [subject, all] of groupBy(unexplained, subjectOf)) {
    yield;
    for (const [scope, uses] of groupBy(all, ({ reason }) => ('scope' in reason ? reason.scope : ANY_SCOPE))) {
      if (!subject || uses.length < 2) continue;
      const [example] = uses;
      if (!(subject instanceof Rule)) {
        const { name, isScope, isValue, output, data, prefix } = subject;
        const fields = {
          type: isScope ? (isValue ? 'both' : 'scope') : 'value',
          input_scopes: scopes.name(scope),
          output_scope: scopes.name(output),
          prefix,
          data_source: data?.text,
        };
        const value = Object.entries(fields).flatMap(([key, text]) => (text ? [{ key, value: text }] : []));
        if (isPlainWord(name)) lesson.writer.declare('links', { key: name, value, example });
      } else if (uses.length * 100 >= lesson.usesOf(subject)) {
        const value = subject.source ? 'as_before' : 'float';
        lesson.addBeside(subject, example, { value, options: { scope: scopes.name(scope) }, example });
      }
    }
  }
}
