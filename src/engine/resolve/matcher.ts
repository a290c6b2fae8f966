import { Byte } from '../base/byte';
import { IntList } from '../base/int-list';
import { NameMap } from '../base/name-map';
import { NO_NAME, type Name, type Names } from '../base/names';
import type { Memo } from '../db/dependency-tracker';
import { Reference } from '../db/name-index';
import { Phase } from '../db/summary';
import { FieldKind, type Field } from '../schema/field';
import type { NameSet } from '../schema/name-sets';
import { Overloads, type Block, type PatternMatches, type RuleTable } from '../schema/rule';
import type { ScopeContext } from '../schema/scopes';
import { Trait, type Words } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';
import { Chains, Ending } from './chains';
import { Defines } from './defines';
import { findReferencedFile, referencedPath } from './file-references';
import { Match } from './match';
import { Membership } from './membership';
import type { Project } from './project';
import { Suggestions } from './suggestions';

/** Ways to divide one word among the parts of templates. Cyclic rules, or many parts, would make them endless. */
const MAX_DIVISIONS = 4096;
const MAX_FIELD_DEPTH = 32;
const NO_PATTERNS: PatternMatches = { firm: new Overloads(), unchecked: new Overloads() };
const DATE = /^-?\d{1,4}\.(0?[1-9]|1[0-2])\.(0?[1-9]|[12]\d|3[01])(\.([01]?\d|2[0-4])?)?$/;
const OVER_THREE_DECIMALS = /\.\d{3}\d*[1-9]/;

/** Says whether a word fits a field, and notes what it refers to on the way. */
export class Matcher {
  /** Laid out as {@link Reference}, with `site` in place of the offset. The walk takes back those of rules that lose. */
  readonly references = new IntList();
  site = 0;
  /** The file being walked, since some paths are relative to it. */
  file?: SourceFile = undefined;
  readonly chains: Chains;
  readonly defines: Defines;
  readonly membership: Membership;
  readonly suggestions: Suggestions;
  private divisions = 0;
  private depth = 0;
  private readonly names: Names;
  private readonly words: Words;
  private readonly yes: Name;
  private readonly no: Name;
  private readonly staticValues: NameSet;
  /** By the id of a table, and then by key. */
  private readonly byPatterns = new NameMap<NameMap<Memo<PatternMatches>>>();

  constructor(
    private readonly project: Project,
    readonly phase: Phase.Collect | Phase.Check,
  ) {
    ({ names: this.names, words: this.words } = project);
    this.yes = this.names.id('yes');
    this.no = this.names.id('no');
    this.staticValues = project.rules.sets.get('enum', 'static_values');
    this.membership = new Membership(project, this);
    this.defines = new Defines(project);
    this.chains = new Chains(project, this);
    this.suggestions = new Suggestions(project);
  }

  match(field: Field, spelling: Name, context: ScopeContext): Match {
    const { kind } = field;
    const name = this.names.fold(spelling);
    if (kind === FieldKind.Literal ? name === field.name : kind === FieldKind.Scalar) return Match.Yes;
    const traits = this.words.traits(name);
    if (traits & Trait.Dynamic) return Match.Yes;
    if (traits & Trait.Constant && kind !== FieldKind.Literal && kind !== FieldKind.Localisation) {
      if (kind !== FieldKind.AliasKey) return Match.Yes;
    }
    switch (kind) {
      case FieldKind.Bool:
        return this.isYesOrNo(name) ? Match.Yes : Match.No;
      case FieldKind.Number:
        if (traits & Trait.Number) return this.number(field, name, traits);
        return this.staticValues.fromScript && !this.isYesOrNo(name)
          ? this.member(this.staticValues, spelling)
          : Match.No;
      case FieldKind.Member:
        return this.member(field.set as NameSet, spelling);
      case FieldKind.Scope:
        return this.scope(field, spelling, context);
      case FieldKind.Variable:
      case FieldKind.Value:
        return traits & Trait.Number ? this.number(field, name, traits) : this.value(field, spelling, context);
      case FieldKind.Localisation:
        return name === NO_NAME || traits & Trait.HasSpace ? Match.Yes : this.localisation(field, spelling);
      case FieldKind.SetWrite:
        this.referToValue(field.set as NameSet, spelling);
        return Match.Yes;
      case FieldKind.Template:
        return this.wholeTemplate(field, spelling);
      case FieldKind.Literal:
        return Match.No;
      default:
        return this.rarely(field, spelling, context);
    }
  }

  /** As a link or an alias, an unknown type would silence every misspelling, so there it takes nothing. */
  wouldTakeAnyWord({ set }: Field): boolean {
    return this.project.plan.closedWorld && set?.isUnknownType === true;
  }

  isYesOrNo(name: Name): boolean {
    return name === this.yes || name === this.no;
  }

  member(set: NameSet, spelling: Name): Match {
    const fit = this.membership.test(set, spelling);
    if (fit === Match.No || spelling === NO_NAME || !set.fromScript) return fit;
    if (set.kind === 'value') this.referToValue(set, spelling);
    else this.refer((set.base ?? set).id, spelling);
    return fit;
  }

  /** Refers to a name in each of these sets that has it. */
  referToKnown(sets: readonly NameSet[], spelling: Name): void {
    if (this.phase !== Phase.Check) return;
    for (const { id } of sets) if (this.project.has(id, this.names.fold(spelling))) this.refer(id, spelling);
  }

  /** `seen_@event_target:rival` names the flag `seen_`, and also the saved scope `rival`. */
  private referToValue(set: NameSet, spelling: Name): void {
    if (this.phase !== Phase.Check) return;
    const name = this.membership.writtenName(set, spelling);
    this.refer(set.id, name);
    if (name !== spelling) this.referToTarget(this.names.text(spelling));
  }

  /** Refers to the saved scope or variable that follows the `@` of a word. */
  referToTarget(word: string): void {
    const target = /.@(?:\w+:)?(\w+)/.exec(word)?.[1];
    if (target !== undefined) this.referToKnown(this.membership.scopeHolders, this.names.spelling(target));
  }

  /** Some rules keep the script values that are plain numbers in an enum of their own. False if it is none of them. */
  referToStaticValue(spelling: Name): boolean {
    const { fromScript, id } = this.staticValues;
    const isKnown = fromScript && this.project.has(id, this.names.fold(spelling));
    if (isKnown) this.refer(id, spelling);
    return isKnown;
  }

  /** Whether the rules themselves put a folded name in a set. */
  isListed(set: NameSet, name: Name): boolean {
    return set.fixed.has(name) || this.bestOf(set.templates, name) === Match.Yes;
  }

  bestOf(fields: readonly Field[], spelling: Name): Match {
    const { names } = this;
    const name = names.fold(spelling);
    const firstByte = names.byteAt(name, 0);
    const lastByte = names.byteAt(name, names.length(name) - 1);
    if (this.depth >= MAX_FIELD_DEPTH || (this.depth > 0 && ++this.divisions > MAX_DIVISIONS)) return Match.No;
    if (this.depth++ === 0) this.divisions = 0;
    let best = Match.No;
    for (let i = 0; i < fields.length && best < Match.Yes; i++) {
      if ((fields[i].firstByte || firstByte) !== firstByte || (fields[i].lastByte || lastByte) !== lastByte) continue;
      const mark = this.references.length;
      const fit = this.match(fields[i], spelling, this.project.rules.anyContext);
      if (fit < Match.Yes) this.references.length = mark;
      if (fit > best) best = fit;
    }
    this.depth--;
    return best;
  }

  refer(set: Name, spelling: Name): void {
    if (this.phase === Phase.Check) this.references.pushThree(set, spelling, this.site);
  }

  referAgain(references: readonly number[]): void {
    for (let i = 0; i < references.length; i += Reference.Width) {
      this.refer(references[i + Reference.Set], references[i + Reference.Name]);
    }
  }

  /** The rules of a block that accept a key without naming it. */
  patterns(block: Block, key: Name): PatternMatches {
    const tables = block.patternTables;
    if (tables.length === 0) return NO_PATTERNS;
    const owner = tables.length === 1 ? tables[0] : block.own;
    const memory = this.byPatterns.get(owner.id) ?? this.byPatterns.set(owner.id, new NameMap());
    const known = memory.get(key);
    return known ? this.project.tracker.recall(known) : this.findPatterns(memory, tables, key);
  }

  private findPatterns(memory: NameMap<Memo<PatternMatches>>, tables: RuleTable[], key: Name): PatternMatches {
    const { tracker } = this.project;
    const memo = tracker.begin();
    const mark = this.references.length;
    let firm = this.project.rules.noRules;
    let unchecked = firm;
    for (let table = 0; table < tables.length; table++) {
      const { patterns } = tables[table];
      for (let i = 0, fit = Match.No; i < patterns.length; i++) {
        if (tables[table].name !== '' && this.wouldTakeAnyWord(patterns[i].key)) continue;
        if (i === 0 || patterns[i].key !== patterns[i - 1].key) fit = this.matchKey(patterns[i].key, key);
        if (fit === Match.Unchecked) unchecked = unchecked.with(patterns[i]);
        else if (fit !== Match.No) firm = firm.with(patterns[i]);
      }
    }
    this.references.length = mark;
    const found = firm.besides(unchecked);
    memory.set(key, tracker.end(memo, found));
    return found;
  }

  /** A key that is a misused link or a missing text still matches, so that this is what gets reported. */
  matchKey(field: Field, key: Name): Match {
    const { anyContext } = this.project.rules;
    if (field.kind === FieldKind.Localisation) return Match.Yes;
    // A name that only the game's script values could supply is no reason to take a word for a number.
    if (field.kind === FieldKind.Number && !this.words.is(key, Trait.Number | Trait.Constant)) {
      return this.match(field, key, anyContext) === Match.Yes ? Match.Yes : Match.No;
    }
    const fit = this.match(field, key, anyContext);
    const isChain = field.kind === FieldKind.Scope || field.kind === FieldKind.Value;
    if (fit !== Match.No || !isChain || this.words.is(key, Trait.Number)) return fit;
    const ending = this.chains.resolve(key, anyContext, field.kind === FieldKind.Value);
    const isBroken = ending === Ending.NotFound ? this.chains.step.sources.length > 0 : ending >= Ending.UnsetVariable;
    return isBroken ? Match.Yes : fit;
  }

  private number(field: Field, name: Name, traits: number): Match {
    if (field.whole && !(traits & Trait.Whole)) return Match.No;
    if (field.argument === '32' && OVER_THREE_DECIMALS.test(this.names.text(name))) return Match.No;
    const max = this.defines.maxOf(field);
    const isSurelyInRange = field.min <= -1e9 && max >= 1e9 && this.names.length(name) <= 9;
    if (isSurelyInRange) return Match.Yes;
    const value = this.words.number(name);
    return value >= this.defines.minOf(field) && value <= max ? Match.Yes : Match.No;
  }

  private scope(field: Field, spelling: Name, context: ScopeContext): Match {
    const { chains } = this;
    const ending = chains.resolve(spelling, context, false);
    if (ending !== Ending.Scope && ending !== Ending.Variable) return Match.No;
    return this.project.rules.scopes.satisfies(chains.scope, field.scopes) ? chains.certainty : Match.No;
  }

  private value(field: Field, spelling: Name, context: ScopeContext): Match {
    const { chains } = this;
    const ending = chains.resolve(spelling, context, true);
    const { variablesHoldScopes } = this.project.dialect;
    if (ending === Ending.Variable) return chains.certainty;
    if (ending === Ending.Value && (field.kind === FieldKind.Value || variablesHoldScopes)) return chains.certainty;
    if (ending === Ending.Scope && variablesHoldScopes) return chains.certainty;
    const isStatic = this.staticValues.fromScript && this.membership.test(this.staticValues, spelling) === Match.Yes;
    return isStatic ? Match.Yes : Match.No;
  }

  private localisation(field: Field, key: Name): Match {
    if (field.argument === 'synced' && !/[._]/.test(this.names.text(key))) return Match.Yes;
    const fit = this.membership.localised(key);
    if (fit !== Match.No) this.refer(this.project.sets.localisationKey, key);
    return fit;
  }

  private rarely(field: Field, spelling: Name, context: ScopeContext): Match {
    const { names } = this;
    const yesIf = (fits: boolean): Match => (fits ? Match.Yes : Match.No);
    switch (field.kind) {
      case FieldKind.File:
        return spelling === NO_NAME ? Match.Yes : this.fileNamed(field, spelling);
      case FieldKind.Percentage:
        return yesIf(names.byteAt(spelling, names.length(spelling) - 1) === Byte.Percent);
      case FieldKind.Date:
        return yesIf(names.indexOf(spelling, Byte.Dot) > 0 && DATE.test(names.text(spelling)));
      case FieldKind.AliasKey: {
        const { literals, patterns } = this.project.rules.group(field.argument);
        if (literals.has(names.fold(spelling))) return Match.Yes;
        const keys = patterns.map((rule) => rule.key).filter((key) => key.set ?? key.parts);
        return this.bestOf(keys, spelling);
      }
      case FieldKind.NameFormat: {
        const parts = Array.from(names.text(spelling).matchAll(/<([^>]*)>/g), ([, part]) => names.spelling(part));
        return Math.min(Match.Yes, ...parts.map((part) => this.member(field.set as NameSet, part)));
      }
      case FieldKind.Prefixed: {
        const rest = names.slice(spelling, names.indexOf(spelling, Byte.Colon) + 1);
        return this.match((field.parts as Field[])[0], rest, context);
      }
      default:
        return yesIf(field.pattern?.test(names.text(spelling)) ?? false);
    }
  }

  private fileNamed(field: Field, spelling: Name): Match {
    if (this.phase === Phase.Collect) return Match.Yes;
    const { project } = this;
    const { closedWorld } = project.plan;
    const value = this.names.text(spelling);
    const found = findReferencedFile(project, field, value, this.file);
    if (!found)
      return !closedWorld || project.gameLacksFilesLike(referencedPath(field, value)) ? Match.Unchecked : Match.No;
    this.refer(project.sets.file, this.names.id(found.file.key));
    return found.exactCase || !(closedWorld || project.workspace.gameCopy.isLoaded) ? Match.Yes : Match.No;
  }

  private wholeTemplate(field: Field, spelling: Name): Match {
    if (this.depth++ === 0) this.divisions = 0;
    const fit = this.template(field.parts as Field[], 0, spelling, 0);
    this.depth--;
    return fit;
  }

  /** Fits the word, from byte `from` on, to the parts from `index` on, trying each way to divide it. */
  private template(parts: Field[], index: number, spelling: Name, from: number): Match {
    const { names } = this;
    const name = names.fold(spelling);
    const length = names.length(name);
    if (index === parts.length) return from === length ? Match.Yes : Match.No;
    const part = parts[index];
    if (!part.set) {
      if (!names.holdsAt(name, part.name, from)) return Match.No;
      return this.template(parts, index + 1, spelling, from + names.length(part.name));
    }
    if (!names.endsWith(name, parts[parts.length - 1].name)) return Match.No;
    const next = parts[index + 1];
    const isLastSet = !next || (!next.set && index + 2 === parts.length);
    let best = Match.No;
    for (let end = isLastSet ? length - (next ? names.length(next.name) : 0) : from + 1; end <= length; end++) {
      if (end <= from || (next && !names.holdsAt(name, next.name, end))) continue;
      if (++this.divisions > MAX_DIVISIONS) break;
      const mark = this.references.length;
      const own = this.member(part.set, names.slice(spelling, from, end));
      const fit: Match = own && Math.min(own, this.template(parts, index + 1, spelling, end));
      if (fit === Match.Yes) return fit;
      this.references.length = mark;
      if (fit > best) best = fit;
    }
    return best;
  }
}
