/** Writes the rules for statements that have none, from all their samples together. */
import { partition, groupBy } from '../base/collections';
import type { Name } from '../base/names';
import type { Project } from '../resolve/project';
import { ANY_SCOPE } from '../schema/scopes';
import { Trait } from '../syntax/words';
import { ContentsInference, type BlockContents, isIterator, isScriptGroup } from './contents';
import type { GameFacts } from './game-facts';
import { type RuleWriter, type DraftRule, isPlainWord } from './rule-writer';
import { type Sample, hasBody, childrenOf, isKeyed, keyOfSample, valueOfSample, fileCount } from './samples';
import { ValueInference } from './values';

/** Deeper blocks are left to the next round, which meets them as unexpected. */
const MAX_DEPTH = 8;
/** A key in at least this share of the blocks is a field of them, whatever their other keys are. */
const FIELD_SHARE = 0.2;
/** Keys are names of the writer's choice when there are this many that occur once, and they are a fair share. */
const MIN_SINGLES = 6;
const NOVELTY = 0.3;
const MAX_FILES_OF_A_NAME = 3;
/** From this many blocks on, a key that none of them repeats is taken to be allowed once. */
const ENOUGH_BLOCKS = 20;
/** Fewer are not worth a step of their own. */
const MANY_SAMPLES = 100;
const TIME_UNITS = ['days', 'weeks', 'months', 'years'];
const ANY_NUMBER = '0..inf';

export class ShapeInference {
  readonly values: ValueInference;
  readonly contents: ContentsInference;

  constructor(
    private readonly project: Project,
    private readonly writer: RuleWriter,
    facts: GameFacts,
  ) {
    this.values = new ValueInference(project, writer, facts);
    this.contents = new ContentsInference(project);
  }

  /** The rules for one key, or with no key for bare values and blocks. `name` is what new sets are named after. */
  *rules(
    key: string | undefined,
    name: string,
    samples: readonly Sample[],
    options: DraftRule['options'],
    depth: number = 0,
  ): Generator<void, DraftRule[]> {
    if (samples.length > MANY_SAMPLES) yield;
    const [blocks, leaves] = partition(samples, hasBody);
    const rules: DraftRule[] = [];
    if (leaves.length > 0) {
      const isComparison = leaves.some(({ script, node }) => script.tree.comparesSizes(node));
      const isPlainNumber = key === undefined || key.startsWith('alias[modifier:');
      // The rule is written later, and keeping only the words lets the samples be freed.
      const words = leaves.map(valueOfSample);
      const value = (): string[] => this.values.fields(name, words, isPlainNumber ? 'float' : undefined);
      rules.push({ key, value, isComparison, options, example: leaves[0] });
    }
    if (blocks.length === 0) return rules;
    const children = childrenOf(this.project, blocks);
    if (children.length > MANY_SAMPLES) yield;
    const contents = this.contents.of(key ?? '', children);
    const whole =
      contents.whole === 'single_alias_right[formula]' && key !== undefined ? 'value_field' : contents.whole;
    const script = contents.groups.find(isScriptGroup);
    const iterates = isIterator(name) && key?.startsWith('alias[') === true;
    const scope = script && iterates ? this.contents.scopeOf(children, script) : ANY_SCOPE;
    // Nothing says that a new block of script runs in the scope around it.
    const push_scope = script ? this.project.rules.scopes.name(scope) : undefined;
    const value =
      whole ??
      (depth < MAX_DEPTH ? yield* this.body(name, children, blocks.length, contents, depth + 1, iterates) : []);
    return [...rules, { key, value, options: { ...options, push_scope }, example: blocks[0] }];
  }

  /** The rules for statements that stand in `blockCount` blocks of one kind. */
  *fields(
    name: string,
    samples: readonly Sample[],
    blockCount: number,
    mayBeOpen: boolean,
    depth: number = 0,
  ): Generator<void, DraftRule[]> {
    const { values } = this;
    const { names, words } = this.project;
    const [keyed, bare] = partition(samples, isKeyed);
    const byKey = groupBy(keyed, keyOfSample);
    const rules = yield* this.rules(undefined, name, bare, { cardinality: ANY_NUMBER }, depth);
    const keys = (test: (key: Name) => boolean): Name[] => [...byKey.keys()].filter(test);
    const take = (pattern: string, test: (key: Name) => boolean): Generator<void, DraftRule[]> => {
      const taken = keys(test).flatMap((key) => byKey.get(key) ?? []);
      for (const { key } of taken) byKey.delete(key);
      return this.rules(pattern, `${name}_entry`, taken, { cardinality: ANY_NUMBER }, depth);
    };
    rules.push(
      ...(yield* take('float', (key) => words.is(key, Trait.Number))),
      ...(yield* take('date_field', (key) => values.fits('date_field', key))),
      ...(yield* take('scope_field', (key) => words.is(key, Trait.HasColon) && values.fits('scope_field', key))),
    );

    const countOf = (key: Name): number => byKey.get(key)?.length ?? 0;
    const isRare = (key: Name): boolean => countOf(key) === 1 || countOf(key) < blockCount * FIELD_SHARE;
    const cover = values.bestCover(name, [...byKey.keys()], 0.8) ?? values.bestCover(name, keys(isRare), 0.6);
    if (cover && cover.members.size > 1 && !cover.label.startsWith('value['))
      rules.push(...(yield* take(cover.label, (key) => values.setsOf(key).includes(cover.label))));

    const isOwnName = (key: Name): boolean => isRare(key) && fileCount(byKey.get(key) ?? []) <= MAX_FILES_OF_A_NAME;
    const ownNames = keys(isOwnName);
    const singles = ownNames.filter((key) => countOf(key) === 1).length;
    const ownUses = ownNames.reduce((sum, key) => sum + countOf(key), 0);
    if (mayBeOpen && singles >= Math.max(MIN_SINGLES, blockCount / 20, NOVELTY * ownUses)) {
      const set = this.writer.newSetName(name);
      values.addSet(set, ownNames);
      rules.push(...(yield* take(`value_set[${set}]`, isOwnName)));
    }
    for (const uses of byKey.values()) {
      const key = uses[0].script.tree.keyText(uses[0].node);
      const cardinality = uses.length >= ENOUGH_BLOCKS && !repeats(uses) ? '0..1' : ANY_NUMBER;
      if (isPlainWord(key) && !key.includes(':'))
        rules.push(...(yield* this.rules(key, key, uses, { cardinality }, depth)));
    }
    // Whatever takes one unit of time takes them all.
    const units = TIME_UNITS.filter((unit) => !byKey.has(names.id(unit)));
    if (mayBeOpen && this.project.dialect.jomini && units.length < TIME_UNITS.length)
      rules.push(...units.map((key) => ({ key, value: values.numberField, options: { cardinality: '0..1' } })));
    return rules;
  }

  /** An iterator gets its fields in the next round, together with all its family. */
  private *body(
    name: string,
    children: Sample[],
    blockCount: number,
    contents: BlockContents,
    depth: number,
    iterates: boolean,
  ): Generator<void, DraftRule[]> {
    const { groups } = contents;
    const includes = groups.map((group) => ({
      key: `alias_name[${group.name}]`,
      value: `alias_match_left[${group.name}]`,
    }));
    if (groups.length === 0) return yield* this.fields(name, children, blockCount, true, depth);
    const unexplained = iterates ? [] : children.filter((child) => !contents.explains(child));
    const others = groupBy(unexplained, keyOfSample).values();
    // The rest may be new triggers, effects or modifiers. The next round sees them in all blocks at once.
    const own = [...others].filter((uses) => uses.length > 2 && uses.length >= blockCount * FIELD_SHARE);
    return [...(yield* this.fields(name, own.flat(), blockCount, false, depth)), ...includes];
  }
}

/** Whether two of these statements, which come in the order of their files, stand in one block. */
function repeats(samples: readonly Sample[]): boolean {
  return samples.some(({ script, parent }, i) => {
    const next = samples[i + 1];
    return next?.script === script && next.node < script.tree.after(parent);
  });
}
