/** Learns the keys that the rules lack: new triggers, effects and modifiers, and new fields of blocks. */
import { groupBy } from '../base/collections';
import { compare } from '../base/compare';
import type { Name } from '../base/names';
import { Phase } from '../db/summary';
import { isBuiltInElsewhere } from '../resolve/plausibility';
import type { Project } from '../resolve/project';
import { isKeyedByChain, type Block, type Rule, type RuleTable } from '../schema/rule';
import { ANY_SCOPE } from '../schema/scopes';
import { Trait } from '../syntax/words';
import { holdsDefines } from '../vfs/source-file';
import { looksLikeStatement, isIterator, isScriptGroup } from './contents';
import type { Misfit } from './evidence';
import type { Lesson } from './lesson';
import { isPlainWord } from './rule-writer';
import { isLiteral, keyOfSample, isKeyed, hasBody, fileCount } from './samples';

const GROUPS = ['trigger', 'effect', 'modifier'];
/** Blocks that hold nothing but script, so that any new key in them is a trigger or an effect. */
const PLAIN_SCRIPT =
  /(^| |:)(and|or|not|nor|nand|if|else|else_if|limit|trigger|trigger_if|immediate|hidden_effect|scope_field|scripted_effect|scripted_trigger)\]?$/;
/** These belong to iterators, branches and formulas, also where a faulty rule makes them seem to stand alone. */
const FIELD_OF_SCRIPT =
  /^(limit|value|add|subtract|multiply|divide|min|max|factor|base|desc|modifier|weight|count|percent|type)$/i;
/** So many keys of one pattern, such as `has_relation_<relation>`, are taken to stand for all of that pattern. */
const MIN_OF_PATTERN = 4;

export function* learnKeys(lesson: Lesson, misfits: readonly Misfit[]): Generator<void> {
  const { project, shapes, writer } = lesson;
  const usable = misfits.filter(
    ({ owner, script, node }) => owner?.bodySource && isLiteral(project, script.tree, node),
  );
  yield;
  const aliases = new Map<string, Map<Name, Misfit[]>>(GROUPS.map((group) => [group, new Map()]));
  const fields: Misfit[] = [];
  for (const [, ofKey] of groupBy(usable, keyOfSample)) {
    yield;
    if (isSlip(project, ofKey)) continue;
    for (const [group, uses] of groupBy(ofKey, (misfit) => groupFor(project, misfit))) {
      if (group !== undefined && isAlias(lesson, uses)) aliases.get(group)?.set(uses[0].key, uses);
      else for (const use of uses) fields.push(use);
    }
  }
  for (const [group, byKey] of aliases) {
    yield;
    for (const [key, uses] of withPatterns(lesson, byKey)) {
      yield;
      const scope = group === 'modifier' ? undefined : scopesOf(project, uses);
      writer.add('', yield* shapes.rules(`alias[${group}:${key}]`, key, uses, { scope }));
    }
  }
  for (const [path, uses] of groupBy(fields, (misfit) => lesson.pathAround(misfit) as string)) {
    yield;
    const [rule, body] = [uses[0].owner as Rule, uses[0].block as Block];
    // Such a rule serves every link, so a field there would be allowed almost anywhere.
    if (isKeyedByChain(rule) && body.groups.length > 0) continue;
    const taken = withoutMissingNames(lesson, body, uses);
    const name = path.slice(path.search(/[\w*]+\]?$/));
    const mayBeOpen = body.groups.length === 0 && !path.endsWith('*]');
    writer.add(path, yield* shapes.fields(name, taken, lesson.usesOf(rule), mayBeOpen));
  }
}

/** The games have typing mistakes too. */
function isSlip(project: Project, uses: readonly Misfit[]): boolean {
  const [{ block, reason, script }] = uses;
  // Each define is written once, and its spelling is the one that the game's code reads.
  if (holdsDefines(script.file.key)) return false;
  if (uses.length > 1 || !block || !isKeyed(uses[0]) || reason.kind === 'placeholder') return false;
  return project.matcher(Phase.Check).suggestions.typoOf(uses[0].key, block) !== undefined;
}

/** The group that a statement would belong to, if it is no field of its block. */
function groupFor({ names, words }: Project, misfit: Misfit): string | undefined {
  const { key, value, block, reason } = misfit;
  if (!block || !isKeyed(misfit) || words.is(key, Trait.Number) || reason.kind === 'otherSubtype') return undefined;
  const { groups } = block;
  // A formula takes every iterator that effects have.
  if (groups.some(isFormula) && isIterator(misfit.script.tree.keyText(misfit.node))) return 'effect';
  if (!hasBody(misfit) && groups.some(isModifiers) && words.is(names.fold(value), Trait.Number | Trait.Constant))
    return 'modifier';
  return groups.find(isScriptGroup)?.name;
}

const isFormula = ({ name }: RuleTable): boolean => name === 'formula';
const isModifiers = ({ name }: RuleTable): boolean => name === 'modifier';

function isAlias(lesson: Lesson, uses: readonly Misfit[]): boolean {
  const [first] = uses;
  const key = first.script.tree.keyText(first.node);
  if (first.reason.kind === 'placeholder') return first.block?.own.literals.has(first.key) === false;
  if (FIELD_OF_SCRIPT.test(key) || (first.block?.holdsEffects && /^(is|has|can)_/.test(key))) return false;
  if (isIterator(key) && hasBody(first)) return true;
  // An effect among triggers, or the reverse, is right for that block at most.
  if (first.block && isBuiltInElsewhere(lesson.project, first.key, first.block)) return false;
  const paths = [...new Set(uses.map((use) => lesson.pathAround(use) as string))];
  const isAmongModifiers = ({ block }: Misfit): boolean =>
    block?.groups[0].name === 'modifier' && block.own.literals.size < 4;
  const isInPlainScript = uses.filter((use) => PLAIN_SCRIPT.test(lesson.pathAround(use) as string)).length;
  const isFieldOfOne = paths.length === 1 && (first.block?.own.literals.size ?? 0) > 8;
  return (
    isInPlainScript * 10 >= uses.length ||
    uses.some(isAmongModifiers) ||
    (looksLikeStatement(key) && !isFieldOfOne) ||
    first.block?.groups.some((group) => group.literals.has(first.key)) === true
  );
}

/** Undefined unless the game uses a key often, and always in the same one or two scopes. */
function scopesOf({ rules }: Project, uses: readonly Misfit[]): string | undefined {
  const known = uses.filter(({ scope }) => scope !== ANY_SCOPE);
  const scopes = new Set(known.map(({ scope }) => rules.scopes.name(scope)));
  const declared = uses[0].rule?.scopes?.map((scope) => rules.scopes.name(scope));
  if (uses[0].reason.kind === 'placeholder') return declared ? `{ ${declared.join(' ')} }` : 'any';
  return known.length >= 10 && known.length * 4 >= uses.length && scopes.size <= 2
    ? `{ ${[...scopes].join(' ')} }`
    : undefined;
}

/** Keys that hold the name of a definition become one rule, which then also serves the definitions of mods. */
function withPatterns({ project: { names }, shapes }: Lesson, byKey: Map<Name, Misfit[]>): Map<string, Misfit[]> {
  const patterns = new Map<string, { label: string; keys: Name[] }>();
  for (const [key, [{ reason }]] of byKey) {
    const parts = reason.kind === 'placeholder' ? [] : names.text(key).split('_');
    for (let from = 0; from < parts.length; from++) {
      for (let to = from + 1; to <= parts.length && to - from < parts.length; to++) {
        const labels = shapes.values.setsOf(names.id(parts.slice(from, to).join('_')));
        for (const label of labels.filter((each) => !each.startsWith('value['))) {
          const pattern = [...parts.slice(0, from), label, ...parts.slice(to)].join('_');
          patterns.set(pattern, { label, keys: [...(patterns.get(pattern)?.keys ?? []), key] });
        }
      }
    }
  }
  const rules = new Map<string, Misfit[]>();
  const sorted = [...patterns].sort(([a, x], [b, y]) => y.keys.length - x.keys.length || compare(a, b));
  for (const [pattern, { label, keys: all }] of sorted) {
    const keys = all.filter((key) => byKey.has(key));
    // One short word, as in `is_<trait>`, fits a few keys by chance.
    const isTelling = keys.length * (pattern.length - label.length > 6 ? 10 : 2) >= shapes.values.sizeOf(label);
    if (keys.length < MIN_OF_PATTERN || !isTelling) continue;
    rules.set(
      pattern,
      keys.flatMap((key) => byKey.get(key) ?? []),
    );
    for (const key of keys) byKey.delete(key);
  }
  for (const [key, uses] of byKey) if (isPlainWord(names.text(key))) rules.set(names.text(key), uses);
  return rules;
}

/** Where a block takes the names of some type as keys, a few that nothing defines are missing names, not fields. */
function withoutMissingNames(lesson: Lesson, body: Block, uses: readonly Misfit[]): Misfit[] {
  const named = [
    ...body.own.patterns.filter(({ key }) => key.set?.fromScript),
    ...body.own.bareValues.filter(({ value }) => value.set?.fromScript),
  ];
  const isInSomeSet = ({ key, value }: Misfit): boolean =>
    lesson.shapes.values.setsOf(key || value).some((label) => label.startsWith('<'));
  return [...groupBy(uses, ({ kind }) => kind)].flatMap(([kind, ofKind]) => {
    const fitting = named.filter(({ shape }) => shape === kind).reduce((sum, rule) => sum + lesson.usesOf(rule), 0);
    if (fitting <= ofKind.length) return ofKind;
    const byKey = groupBy(ofKind, keyOfSample);
    return ofKind.filter((use) => isInSomeSet(use) || (isKeyed(use) && fileCount(byKey.get(use.key) ?? []) > 2));
  });
}
