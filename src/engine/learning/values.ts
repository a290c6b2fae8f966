/** Chooses the fields that the values of some statements fit: `yes`, `5` and `brave` give a bool, a number and `<trait>`. */
import { addTo } from '../base/add-to';
import { tally } from '../base/collections';
import { compare } from '../base/compare';
import { type Name, NO_NAME } from '../base/names';
import { Phase } from '../db/summary';
import { Match } from '../resolve/match';
import type { Matcher } from '../resolve/matcher';
import type { Project } from '../resolve/project';
import { Trait } from '../syntax/words';
import type { GameFacts } from './game-facts';
import { type DraftRule, type RuleWriter, isPlainWord } from './rule-writer';

/** The share of the different words that must be of one kind for that to be a field. */
const MOST = 0.85;
/** Up to this share of the words, beside those of a set, are taken for names that this copy of the game lacks. */
const STRAYS = 0.4;
/** A key with more unexplained words than this takes free words, even if most of its values are numbers. */
const MAX_STRAYS = 30;
const MAX_ENUM_SIZE = 400;
const MAX_KEYWORDS = 8;
/** Mods make up their own values for such keys, however few the game has. */
const NAMES_ANYTHING = /flag|name|_as$|list|variable|^id$|key|tag|label|sound|effect|animation/;
/** A game has a concept for nearly every word, and the engine fills the other sets for its own use. */
const UNRELATED_SETS = /^(game_concept$|scripted_effect_params|static_values$|provinces$|character_ids$)/;

export interface Inferred {
  fields: string[];
  /** The words that none of the fields takes. */
  rest: Name[];
  /** Whether those are few beside the members of a set, and so probably names that this copy of the game lacks. */
  areStrays: boolean;
}

export interface Cover {
  label: string;
  members: Set<Name>;
}

export class ValueInference {
  /** The value sets that this round makes of keys. They are not in the index yet. */
  private readonly newSets = new Map<Name, string[]>();
  private readonly newSizes = new Map<string, number>();
  private readonly matcher: Matcher;

  constructor(
    private readonly project: Project,
    private readonly writer: RuleWriter,
    private readonly facts: GameFacts,
  ) {
    this.matcher = project.matcher(Phase.Check);
  }

  addSet(name: string, members: readonly Name[]): void {
    for (const member of members) addTo(this.newSets, member, `value[${name}]`);
    this.newSizes.set(`value[${name}]`, members.length);
  }

  /** Fields that take all these words, but for strays. `number` is the field for those that are numbers. */
  fields(key: string, words: readonly Name[], number: string = this.numberField): string[] {
    const { fields, rest, areStrays } = this.infer(key, words, number);
    const left = new Set(rest);
    const uses = tally(rest.length > 0 ? words.filter((word) => left.has(word)) : [], (word) =>
      this.project.names.text(word),
    );
    const share = uses.reduce((sum, [, count]) => sum + count, 0) / words.length;
    // Beside numbers or names, a word that recurs is a keyword such as `all`, and any other is a missing name.
    const isKeyword = ([word, count]: [string, number]): boolean =>
      count > 1 && isPlainWord(word) && (!fields.includes('localisation') || /^[a-z]+$/.test(word));
    const keywords = uses.filter(isKeyword).map(([word]) => word);
    // What is written most often is no stray, and neither are words where nothing takes names.
    const takesNoNames = fields.every((field) => /^(""|int|float)$/.test(field));
    const isList = share > (takesNoNames ? 0.1 : 0.5) || (!areStrays && rest.length > MAX_STRAYS);
    if (isList) fields.push(this.listOf(key, rest));
    else if (keywords.length > MAX_KEYWORDS) fields.push(this.enumOf(key, keywords));
    else fields.push(...keywords);
    return fields.length === 0 || fields.includes('scalar') ? ['scalar'] : fields;
  }

  infer(key: string, all: readonly Name[], number: string = this.numberField): Inferred {
    const { names, words, dialect, rules } = this.project;
    const fields = new Set<string>();
    let rest = [...new Set(all)].filter((word) => {
      if (word === NO_NAME && all.length > 1) fields.add('""');
      if (word === NO_NAME || words.is(word, Trait.Dynamic)) return false;
      const field = words.is(word, Trait.Number | Trait.Constant) ? number : this.plainField(word);
      if (field) fields.add(field);
      return !field;
    });
    for (const field of ['value_field', 'scope_field'].filter((each) => fields.has(each)))
      rest = rest.filter((word) => !this.fits(field, word));
    const total = rest.length;
    for (let cover; (cover = this.bestCover(key, rest, rest.length === total ? 0.5 : MOST));) {
      const { label, members } = cover;
      fields.add(label === '<script_value>' && dialect.jomini ? 'value_field' : label);
      rest = rest.filter((word) => !members.has(word));
    }
    const areStrays = rest.length <= total * STRAYS;
    const field = ['scope_field', 'localisation'].find((each) => {
      // Many plain words happen to be the key of a text, or the name of a variable.
      const fitting = rest.filter(
        (word) =>
          (each === 'localisation' ? /[._]/.test(names.text(word)) : rules.links.named.has(names.fold(word))) &&
          this.fits(each, word),
      );
      return fitting.length > 0 && fitting.length >= rest.length * MOST && !(areStrays && each === 'localisation');
    });
    if (field)
      return { fields: [...fields, field], rest: rest.filter((word) => !this.fits(field, word)), areStrays: true };
    return { fields: [...fields], rest, areStrays };
  }

  /** A field for words that are in no set. The list is open, since a mod may use a value that the game does not. */
  listOf(key: string, words: readonly Name[]): string {
    const members = words.map((word) => this.project.names.text(word)).sort();
    if (members.length > MAX_ENUM_SIZE || !members.every(isPlainWord) || NAMES_ANYTHING.test(key)) return 'scalar';
    return this.enumOf(key, members, { open: 'yes' });
  }

  private enumOf(key: string, members: readonly string[], options?: DraftRule['options']): string {
    const name = `enum[${this.writer.newSetName(key)}]`;
    this.writer.declare('enums', { key: name, value: members.map((value) => ({ value })), options });
    return name;
  }

  /** The set that holds the most of some words, if that is at least a share of them. */
  bestCover(key: string, words: readonly Name[], share: number): Cover | undefined {
    const covers = new Map<string, Set<Name>>();
    for (const word of words) {
      for (const label of this.setsOf(word)) covers.set(label, (covers.get(label) ?? new Set()).add(word));
    }
    const parts = key
      .toLowerCase()
      .split(/[\W_]+/)
      .filter((part) => part.length > 2);
    const isNamedAlike = (label: string): boolean => parts.some((part) => label.includes(part));
    // Plain words are in some large set or other by chance.
    const isTelling = ({ label, members }: Cover): boolean => {
      if (label.startsWith('value[') && (members.size < 3 || members.size < words.length * MOST)) return false;
      const compounds = [...members].filter((word) => this.project.names.text(word).includes('_')).length;
      return (
        isNamedAlike(label) ||
        compounds * 2 > members.size ||
        (members.size > 2 && members.size * 20 > this.sizeOf(label))
      );
    };
    const rank = ({ label }: Cover): number => Number(isNamedAlike(label)) + Number(!label.startsWith('value['));
    return Array.from(covers, ([label, members]) => ({ label, members }))
      .filter((cover) => cover.members.size >= words.length * share && isTelling(cover))
      .sort(
        (a, b) =>
          b.members.size - a.members.size ||
          rank(b) - rank(a) ||
          this.sizeOf(a.label) - this.sizeOf(b.label) ||
          compare(a.label, b.label),
      )[0];
  }

  /** The labels of the sets to which the game's script adds a word. */
  setsOf(word: Name): string[] {
    const { index, names, rules } = this.project;
    const name = names.fold(word);
    const labels: string[] = [];
    for (const id of index.setsWith(name)) {
      const set = rules.sets.find(id);
      if (set && !set.base && !UNRELATED_SETS.test(set.name)) labels.push(set.label);
    }
    const added = this.newSets.get(name);
    return added ? labels.concat(added) : labels;
  }

  sizeOf(label: string): number {
    return this.newSizes.get(label) ?? this.facts.sizeOf(this.project.names.id(label));
  }

  fits(field: string, word: Name): boolean {
    const { rules } = this.project;
    const fit = this.matcher.match(rules.fields.parse(field), word, rules.anyContext);
    this.matcher.references.length = 0;
    return fit === Match.Yes;
  }

  /** Where the game writes a number, a mod may write whatever gives one. */
  get numberField(): string {
    const { jomini, variablesHoldScopes } = this.project.dialect;
    return jomini ? 'value_field' : variablesHoldScopes ? 'variable_field' : 'float';
  }

  private plainField(word: Name): string | undefined {
    const { names, words } = this.project;
    if (words.is(word, Trait.Number | Trait.Constant)) return this.numberField;
    if (this.matcher.isYesOrNo(names.fold(word))) return 'bool';
    if (words.is(word, Trait.HasSpace)) return undefined;
    const simple = ['date_field', 'percentage_field'].find((field) => this.fits(field, word));
    if (simple || !/[.:]|^(root|this|prev|from)$/i.test(names.text(word))) return simple;
    return ['scope_field', this.numberField].find((field) => this.fits(field, word));
  }
}
