import { Byte } from '../base/byte';
import { NameMap } from '../base/name-map';
import { fitsPattern, patternOf } from '../base/name-pattern';
import { NO_NAME, type Name } from '../base/names';
import { Aspect, type Memo } from '../db/dependency-tracker';
import { Phase } from '../db/summary';
import type { IdShape } from '../schema/dialect';
import type { NameSet } from '../schema/name-sets';
import { Trait } from '../syntax/words';
import { copyOfInstance } from './instances';
import { Match } from './match';
import type { Matcher } from './matcher';
import { isInOwnNamespace } from './namespaces';
import type { Project } from './project';

const TAG = /^[A-Za-z][A-Za-z0-9]{2}$/;
const CAPITAL_TAG = /^[A-Z0-9]+$/;
const MAX_SUBTYPE_DEPTH = 8;

/** Decides whether a name is in a set, and what a miss means while the game, or a part of it, is missing. */
export class Membership {
  /** The index set of each selected language. */
  readonly languageSets: Name[];
  readonly savedScopes: NameSet[];
  /** The sets whose members can stand for a scope. */
  readonly scopeHolders: NameSet[];
  private readonly isOpen: boolean;
  private readonly neverNames: Name[];
  private readonly scopedNames: NameSet[];
  private readonly events: NameSet;
  private readonly wildcards = new Map<NameSet, Memo<string[][]>>();
  private readonly tags = new Map<Name, Memo<string[]>>();
  private readonly subtypesOf = new Map<string, Memo<readonly Name[]>>();
  private readonly incomplete = new NameMap<Memo<boolean>>();
  private subtypeDepth = 0;

  constructor(
    private readonly project: Project,
    private readonly matcher: Matcher,
  ) {
    const { plan, rules, names, sets } = project;
    this.isOpen = !plan.closedWorld;
    this.languageSets = plan.settings.languages.map((language) => sets.localisation(language));
    this.neverNames = [names.id('yes'), names.id('no')];
    const variables = rules.sets.get('value', 'variable');
    this.scopedNames = [variables, ...rules.sets.labelled(project.dialect.vocabulary.scopedNames)];
    this.savedScopes = rules.sets.labelled(project.dialect.vocabulary.savedScopes);
    this.scopeHolders = project.dialect.variablesHoldScopes ? [...this.savedScopes, variables] : this.savedScopes;
    this.events = rules.sets.get('type', 'event');
  }

  test(set: NameSet, spelling: Name): Match {
    const { project } = this;
    const name = project.names.fold(spelling);
    if (set.fixed.size > 0 && set.fixed.has(name)) return Match.Yes;
    if (set.isOpen) return this.matcher.suggestions.isSlipIn(set, name) ? Match.No : Match.Yes;
    if (name === NO_NAME) return set.kind === 'enum' ? Match.No : Match.Yes;
    if (this.matcher.phase === Phase.Collect) {
      if (set.kind === 'value') return Match.Yes;
      if (set.base) return this.subtypeBeforeCollecting(set, set.base, spelling);
    }
    if (set.fromScript && project.has(set.id, name)) return Match.Yes;
    const described = set.templates.length > 0 ? this.matcher.bestOf(set.templates, spelling) : Match.No;
    if (described === Match.Yes || (set.kind === 'value' && this.isSetIndirectly(set, name))) return Match.Yes;
    if (!this.isOpen && set.isUnknownType) return Match.Unchecked;
    if ((set.declared && !set.fromScript) || !this.mayHaveMore(set)) return described;
    if (set.base && project.has(set.base.id, name)) return Match.No;
    if (set.shape) return this.byShape(set.shape, spelling);
    const isImpossible = set.kind !== 'enum' && this.neverNames.includes(name);
    return isImpossible || ((set.base ?? set) === this.events && this.isOwned(name)) ? Match.No : Match.Unchecked;
  }

  /** Whether something that is not loaded could add to a set. */
  mayHaveMore(set: NameSet): boolean {
    const { project } = this;
    if ((set.base ?? set).isUnseen) return true;
    if (this.isOpen || set.kind === 'value' || !project.workspace.gameCopy.isLoaded) return this.isOpen;
    const { tracker } = project;
    const known = this.incomplete.get(set.id);
    if (known) return tracker.recall(known);
    return this.incomplete.set(set.id, tracker.end(tracker.begin(), this.gameLacksSomeOf(set.base ?? set))).value;
  }

  private gameLacksSomeOf(set: NameSet): boolean {
    const { types, complexEnums } = this.project.rules;
    const owners = [...types, ...complexEnums].filter((owner) => owner.set === set);
    return this.project.gameLacksDefinitionsIn(owners.flatMap(({ paths }) => paths.folders));
  }

  /** Whether a key has a text in every selected language. */
  localised(key: Name): Match {
    if (this.matcher.phase === Phase.Collect) return Match.Yes;
    const { index, names, tracker } = this.project;
    tracker.note(names.fold(key), Aspect.InOtherSet);
    let present = 0;
    for (const set of this.languageSets) if (index.hasSpelling(set, key)) present++;
    if (present === this.languageSets.length) return Match.Yes;
    return this.isOpen && present === 0 && !this.isOwned(names.fold(key)) ? Match.Unchecked : Match.No;
  }

  missingLanguages(key: Name): string[] {
    const { index, plan } = this.project;
    return plan.settings.languages.filter((_, i) => !index.hasSpelling(this.languageSets[i], key));
  }

  /** The member that writing a word adds: without its target, and for a variable without its scope and default. */
  writtenName(set: NameSet, spelling: Name): Name {
    const { names } = this.project;
    if (!this.project.words.is(spelling, Trait.Chained)) return spelling;
    const at = names.indexOf(spelling, Byte.At);
    const name = at > 0 ? names.slice(spelling, 0, at) : spelling;
    if (!this.scopedNames.includes(set)) return name;
    const text = names.text(name);
    return /[.?^:]/.test(text) ? names.spelling(text.replace(/[?^].*/s, '').replace(/^.*[.:]/s, '')) : name;
  }

  private isOwned(name: Name): boolean {
    return this.matcher.phase === Phase.Check && isInOwnNamespace(this.project, name);
  }

  private byShape(shape: IdShape, spelling: Name): Match {
    const { names, words } = this.project;
    if (shape === 'integer') return words.is(spelling, Trait.Whole) ? Match.Likely : Match.No;
    if (names.length(spelling) !== 3) return Match.No;
    const text = String.fromCharCode(names.byteAt(spelling, 0), names.byteAt(spelling, 1), names.byteAt(spelling, 2));
    if (!TAG.test(text) || this.neverNames.includes(names.fold(spelling))) return Match.No;
    return CAPITAL_TAG.test(text) ? Match.Likely : Match.Unchecked;
  }

  /** Subtypes are not in the index yet. Only a test on another instance needs the real answer. */
  private subtypeBeforeCollecting(set: NameSet, type: NameSet, spelling: Name): Match {
    const { project } = this;
    const fit = this.test(type, spelling);
    if (fit !== Match.Yes || !type.tracksContent) return fit;
    if (this.subtypeDepth >= MAX_SUBTYPE_DEPTH) return Match.No;
    const name = project.names.fold(spelling);
    const names = project.tracker.memo(this.subtypesOf, `${type.id} ${name} ${this.subtypeDepth}`, () => {
      const definition = project.definition(type, name);
      this.subtypeDepth++;
      // A copy, so that the test runs again and this file comes to depend on what it looks up.
      const subtypes =
        definition &&
        project.subtypes(definition.script, copyOfInstance(definition.instance, definition.instance.node));
      this.subtypeDepth--;
      return subtypes?.names ?? [];
    });
    return names.includes(project.names.id(set.name.slice(type.name.length + 1))) ? Match.Yes : Match.No;
  }

  /** Through a target, as `flag@root`, as a path into a built-in, or through a name that is built from a parameter. */
  private isSetIndirectly(set: NameSet, name: Name): boolean {
    const { project } = this;
    const plain = this.writtenName(set, name);
    if (plain !== name && (set.fixed.has(plain) || project.has(set.id, plain))) return true;
    const dot = set.templates.length > 0 ? project.names.indexOf(name, Byte.Dot) : -1;
    const isPath = dot > 0 && project.names.indexOf(name, Byte.Colon) > 0;
    if (isPath && this.matcher.isListed(set, project.names.slice(name, 0, dot))) return true;
    if (this.isOpen) return false;
    const text = project.names.text(plain);
    if (plain !== name && this.isSetWithTag(set, text)) return true;
    // A pattern with no letter of its own, such as `$A$_$B$`, would fit nearly every name.
    return this.wildcardsOf(set).some((parts) =>
      parts.every((part) => /^_*$/.test(part)) ? this.isMadeOfArguments(text, parts) : fitsPattern(text, parts),
    );
  }

  /** Whether a text is these parts, with a word between each two that some call passes. */
  private isMadeOfArguments(text: string, [first, ...rest]: string[]): boolean {
    const { project } = this;
    if (!text.startsWith(first)) return false;
    if (rest.length === 0) return text === first;
    for (let end = rest.length === 1 ? text.length - rest[0].length : 0; end <= text.length; end++) {
      if (end <= first.length || !text.startsWith(rest[0], end)) continue;
      const isPassed = project.has(project.sets.argument, project.names.id(text.slice(first.length, end)));
      if (isPassed && this.isMadeOfArguments(text.slice(end), rest)) return true;
    }
    return false;
  }

  /** The game puts a country's tag in place of a target, so `seen_@ROOT` and `seen_GER` may be one flag. */
  private isSetWithTag(set: NameSet, text: string): boolean {
    const { project } = this;
    const { names, index, tracker } = project;
    const { id, fromScript } = project.rules.sets.get('enum', 'country_tags');
    if (!fromScript) return false;
    const tags = tracker.memo(this.tags, id, () => {
      const found: string[] = [];
      tracker.note(id, Aspect.InAnySet);
      index.eachMember(id, (tag) => found.push(names.text(tag)));
      return found;
    });
    return tags.some((tag) => project.has(set.id, names.id(text + tag)));
  }

  private wildcardsOf(set: NameSet): string[][] {
    const { names, index, tracker, sets } = this.project;
    return tracker.memo(this.wildcards, set, () => {
      const patterns = new Set<Name>();
      tracker.note(sets.wildcards(set.id), Aspect.InAnySet);
      index.eachMember(sets.wildcards(set.id), (spelling) => patterns.add(names.fold(spelling)));
      return Array.from(patterns, (pattern) => patternOf(names.text(pattern)));
    });
  }
}
