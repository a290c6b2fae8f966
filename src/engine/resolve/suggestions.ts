import type { Memo } from '../db/dependency-tracker';
import type { Project } from './project';
import { FieldKind, type Field } from '../schema/field';
import type { NameSet } from '../schema/name-sets';
import type { Block, RuleTable } from '../schema/rule';
import { compare } from '../base/compare';
import { NameMap } from '../base/name-map';
import type { Name } from '../base/names';
import { Trait } from '../syntax/words';
import { MOST_EDITS } from '../db/misspellings';
import { nearer, Vocabulary, type Acceptance, type Near } from '../base/nearest';

/** By a part of the rules, or by a version of a set in the index. They outlive every other change. */
const vocabularies = new WeakMap<object, Vocabulary>();

/** Finds what a wrong word was probably meant to be. */
export class Suggestions {
  private readonly typos = new NameMap<NameMap<string | null>>();
  private readonly keys = new Map<Block, Map<Name, Memo<string | undefined>>>();

  constructor(private readonly project: Project) {}

  /** The built-in key that an unchecked key is a slip of the fingers away from. */
  typoOf(key: Name, block: Block): string | undefined {
    let typo = this.typoIn(block.own, key);
    for (let i = 0; i < block.groups.length; i++) typo ??= this.typoIn(block.groups[i], key);
    return typo;
  }

  typoIn(table: RuleTable, key: Name): string | undefined {
    if (table.literals.size === 0) return undefined;
    const known = this.typos.get(table.id) ?? this.typos.set(table.id, new NameMap());
    const typo = known.get(key);
    return (typo === undefined ? known.set(key, this.findTypo(key, table) ?? null) : typo) ?? undefined;
  }

  /** Whether a word is a slip of the fingers away from a member that the rules list. */
  isSlipIn(set: NameSet, word: Name): boolean {
    const edits = Math.min(2, (this.project.names.length(word) - 1) >> 2);
    return edits > 0 && this.vocabularyOf(set, () => set.fixed).nearest(word, edits, isSlip) !== undefined;
  }

  key(key: Name, block: Block): string | undefined {
    let known = this.keys.get(block);
    if (!known) this.keys.set(block, (known = new Map()));
    return this.project.tracker.memo(known, key, () => this.findKey(key, block));
  }

  private findKey(key: Name, block: Block): string | undefined {
    const edits = this.reach(key);
    const tables = [block.own, ...block.groups];
    const builtIn = tables.map((table) => this.builtIn(key, table, edits, resembles)).reduce(nearer);
    const fields = tables.flatMap((table) => table.patterns.map((rule) => rule.key));
    return (builtIn ?? this.among(key, fields))?.text;
  }

  value(value: Name, fields: readonly Field[]): string | undefined {
    // A number is wrong by its size, not by its spelling.
    return this.project.words.is(value, Trait.Number) ? undefined : this.among(value, fields)?.text;
  }

  /** Among the names that the index has in a set. */
  member(set: Name, word: Name): string | undefined {
    return this.indexed(set, word).nearest(word, this.reach(word), resembles)?.text;
  }

  /** Whether a word is a slip of the fingers away from a name that script defines in a set. */
  isTypoOfMember(set: Name, word: Name): boolean {
    return this.indexed(set, word).nearest(word, 2, isSlipInName) !== undefined;
  }

  /** The type of a name that some call passes, and that an unknown word is a slip of the fingers away from. */
  typeOfMisspeltArgument(word: Name): NameSet | undefined {
    const { index, names, rules, sets, tracker } = this.project;
    const setsOf = (name: Name): Name[] => {
      tracker.note(name);
      return index.about(name).flatMap(({ set }) => (set === sets.argument ? [] : set));
    };
    if (!names.text(word).includes('_') || setsOf(word).length > 0) return undefined;
    const near = this.indexed(sets.argument, word).nearest(word, 2, isSlipInName);
    const owners = near ? setsOf(names.id(near.text)).flatMap((set) => rules.sets.find(set) ?? []) : [];
    return owners.filter(({ kind, base }) => kind === 'type' && !base).sort((a, b) => compare(a.label, b.label))[0];
  }

  link(word: Name): string | undefined {
    return this.links().nearest(word, this.reach(word), resembles)?.text;
  }

  private findTypo(key: Name, table: RuleTable): string | undefined {
    const { names } = this.project;
    const length = names.length(key);
    return length < 3 ? undefined : this.builtIn(key, table, length < 5 ? 1 : 2, isSlip)?.text;
  }

  private reach(word: Name): number {
    return Math.min(MOST_EDITS, Math.ceil(this.project.names.length(word) / 3));
  }

  private builtIn(key: Name, table: RuleTable, edits: number, accepts?: Acceptance): Near | undefined {
    const near = this.vocabularyOf(table, () => table.literals.keys()).nearest(key, edits, accepts);
    const takesLinks = table.patterns.some((rule) => rule.key.kind === FieldKind.Scope);
    return takesLinks ? nearer(near, this.links().nearest(key, edits, accepts)) : near;
  }

  private among(word: Name, fields: readonly Field[]): Near | undefined {
    const { names } = this.project;
    const candidates = [...new Set(fields)].flatMap((field): Vocabulary[] => {
      if (field.kind === FieldKind.Literal) return [this.vocabularyOf(field, () => [field.name])];
      if (field.kind === FieldKind.Bool) return [this.vocabularyOf(field, () => [names.id('yes'), names.id('no')])];
      return field.kind === FieldKind.Member && field.set ? this.members(field.set, word) : [];
    });
    return candidates.map((each) => each.nearest(word, this.reach(word), resembles)).reduce(nearer, undefined);
  }

  private members(set: NameSet, word: Name): Vocabulary[] {
    const fixed = this.vocabularyOf(set, () => set.fixed);
    return set.fromScript ? [fixed, this.indexed(set.id, word)] : [fixed];
  }

  /** For a search for `word` alone. */
  private indexed(set: Name, word: Name): Vocabulary {
    const { index, tracker, misspellings } = this.project;
    tracker.note(misspellings.markerOf(word));
    return this.vocabularyOf(index.versionOf(set), () => {
      const members = new Set<Name>();
      index.eachMember(set, (spelling) => members.add(spelling));
      return members;
    });
  }

  private links(): Vocabulary {
    const { links } = this.project.rules;
    return this.vocabularyOf(links, () => [...links.named].flatMap(([name, [{ isScope }]]) => (isScope ? [name] : [])));
  }

  private vocabularyOf(owner: object, words: () => Iterable<Name>): Vocabulary {
    let vocabulary = vocabularies.get(owner);
    if (!vocabulary) vocabularies.set(owner, (vocabulary = new Vocabulary(this.project.names, words())));
    return vocabulary;
  }
}

const letters = (text: string): string => [...text].sort().join('');

/** A suggestion becomes a quick fix, so `every_owned_pop` must not lead to `every_owned_ship`, nor `list` to `host`. */
function resembles(word: string, near: Near): boolean {
  const meant = near.text.toLowerCase();
  if (near.distance === 1 || letters(word) === letters(meant)) return true;
  const changed = word.split('_').filter((part) => !meant.split('_').includes(part));
  return changed.length === 0 || changed.join('').length >= 3 * near.distance;
}

/**
 * Games name things in families (`job_2_add`, `is_x` and `has_x`), so nearness alone is weak evidence. One edit is a
 * slip unless it only changes a number. Two edits are one when they swap or double letters, or do more than turn one
 * short part of a long name into another.
 */
function isSlip(word: string, near: Near): boolean {
  const withoutNumbers = (text: string): string => text.replace(/_?\d+/g, '');
  if (withoutNumbers(word) === withoutNumbers(near.text)) return false;
  if (near.distance === 1) return true;
  const undoubled = (text: string): string => text.replace(/(.)\1+/g, '$1');
  if (letters(word) === letters(near.text) || undoubled(word) === undoubled(near.text)) return true;
  const changed = word.split('_').filter((part) => !near.text.split('_').includes(part));
  return word.length >= 12 && (changed.length > 1 || changed[0]?.length > 6);
}

/** Script names things in far larger families (`icon_a`, `icon_ab`, `GER_x` and `GRE_x`), so a slip of a number, a tag or a short ending is none. */
export function isSlipInName(word: string, near: Near): boolean {
  const name = near.text.toLowerCase();
  const digits = (text: string): string => text.replace(/\D/g, '');
  if (digits(word) !== digits(name) || (near.distance > 1 && letters(word) !== letters(name))) return false;
  const [written, meant] = [word, name].map((each) => each.split(/[\d\W_]+/));
  const at = written.findIndex((part, i) => part !== meant[i]);
  if (at < 0 || written.join('') === meant.join('')) return true;
  if (written.length !== meant.length)
    return word.length === name.length || (written[at] !== undefined && written[at].length > 3);
  if (written.some((part, i) => i > at && part !== meant[i])) return false;
  const [wrong, right] = [written[at].length, meant[at].length];
  if (Math.max(wrong, right) > 3) return true;
  // Any three capitals may be a country's tag, but for the prefix of all sprites.
  const isTag = wrong === 3 && right === 3 && meant[at] !== 'gfx' && near.text.includes(meant[at].toUpperCase());
  return right === 3 && at < meant.length - 1 && !isTag;
}
