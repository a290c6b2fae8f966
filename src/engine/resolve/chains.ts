import type { Memo } from '../db/dependency-tracker';
import type { Project } from './project';
import type { Field } from '../schema/field';
import type { Link } from '../schema/links';
import type { NameSet } from '../schema/name-sets';
import { ANY_SCOPE, type Scope, type ScopeContext } from '../schema/scopes';
import { Byte } from '../base/byte';
import { NameMap } from '../base/name-map';
import { NO_NAME, type Name } from '../base/names';
import { objectList } from '../base/object-list';
import { Trait } from '../syntax/words';
import { Match } from './match';
import type { Matcher } from './matcher';

type ScopeWord = (context: ScopeContext, current: Scope) => Scope;

/** One segment of a chain, with everything that it could be. The field that holds the chain decides. */
export interface Step {
  /** As spelt. */
  name: Name;
  word?: ScopeWord;
  links: Link[];
  /** How sure it is that `links` are what it means. */
  linked: Match;
  variable: Match;
  /** What may follow its prefix, when it has a known one. */
  sources: Field[];
}

interface Chain {
  steps: Step[];
  /** Written with `var:` or the like. */
  marked: boolean;
  references: number[];
}

export const enum Ending {
  Scope,
  Value,
  Variable,
  UnsetVariable,
  WrongScope,
  NotFound,
}

const ANYWHERE: ScopeWord = () => ANY_SCOPE;
const HERE: ScopeWord = (_, current) => current;
/** A link's data may be a chain again, and in cyclic rules the same one. */
const MAX_LINK_DEPTH = 16;
const DECORATED = /^hidden:|[|?^]/i;
const ENDS_IN_ID = /^\w+:\w+\.\d+$/;
const NO_LINKS = objectList<Link>();
const NO_SOURCES: Field[] = [];

/** Resolves words such as `owner.capital_scope`. The outcome of the last call is in the public fields. */
export class Chains {
  scope: Scope = ANY_SCOPE;
  certainty: Match = Match.Yes;
  /** The segment at which it ended. For a wrong scope, `scope` is the one that the segment was used from. */
  step: Step = anywhere(NO_NAME);
  /** THIS alone changes nothing, not even PREV. */
  staysHere = false;
  private linkDepth = 0;
  private readonly parsed = new NameMap<Memo<Chain>>();
  private readonly words = new Map<Name, ScopeWord>();
  private readonly variables: NameSet;
  private readonly eventTargets: NameSet;

  constructor(
    private readonly project: Project,
    private readonly matcher: Matcher,
  ) {
    const { dialect, rules } = project;
    this.variables = rules.sets.get('value', 'variable');
    this.eventTargets = rules.sets.get('value', 'event_target');
    const define = (word: string, meaning: ScopeWord): unknown => this.words.set(project.names.id(word), meaning);
    for (const word of ['this', ...dialect.thisWords]) define(word, HERE);
    define('root', (context) => context.root);
    if (dialect.repeatsScopeWords) define('prev_prev', (context) => context.prev(2));
    for (let depth = 1; depth <= (dialect.repeatsScopeWords ? 4 : 1); depth++) {
      define('from'.repeat(depth), (context) => context.from(depth));
      define('prev'.repeat(depth), (context) => context.prev(depth));
      if (dialect.hasRootFrom) define(`root_${'from'.repeat(depth)}`, (context) => context.from(depth));
    }
  }

  /** THIS, ROOT, FROM and their like, in lower case. */
  get scopeWords(): string[] {
    return Array.from(this.words.keys(), (word) => this.project.names.text(word));
  }

  resolve(spelling: Name, context: ScopeContext, wantsValue: boolean): Ending {
    const { steps, marked, references } = this.project.tracker.recall(
      this.parsed.get(spelling) ?? this.remember(spelling),
    );
    this.matcher.referAgain(references);
    this.scope = context.current;
    this.certainty = Match.Yes;
    this.staysHere = steps.length === 1 && steps[0].word === HERE;
    let ending = Ending.Scope;
    for (let i = 0; i < steps.length && ending < Ending.UnsetVariable; i++) {
      const step = (this.step = steps[i]);
      const isLast = i === steps.length - 1;
      if (step.word && !(isLast && wantsValue && step.variable === Match.Yes)) {
        // After the first step, FROM and PREV are those of another scope, which nothing here knows.
        this.scope = i === 0 || step.word === HERE ? step.word(context, this.scope) : ANY_SCOPE;
        ending = Ending.Scope;
      } else ending = this.follow(step, isLast && wantsValue, isLast, marked);
    }
    return ending;
  }

  private follow(step: Step, wantsValue: boolean, isLast: boolean, marked: boolean): Ending {
    const { dialect, rules } = this.project;
    let reached: Scope | undefined;
    let refused = false;
    let otherKind = false;
    for (let i = 0; i < step.links.length; i++) {
      const link = step.links[i];
      if (!(wantsValue ? link.isValue : link.isScope)) otherKind = true;
      else if (step.linked === Match.Unchecked) reached = ANY_SCOPE;
      else if (!rules.scopes.satisfies(this.scope, link.inputs)) refused = true;
      else reached = reached === undefined || reached === link.output ? link.output : ANY_SCOPE;
    }
    const mayBeVariable =
      wantsValue || marked || dialect.variablesHoldScopes || (isLast && step.variable === Match.Yes);
    const variable = mayBeVariable ? step.variable : Match.No;
    if (reached !== undefined && step.linked >= variable) {
      return this.arrive(reached, step.linked, wantsValue ? Ending.Value : Ending.Scope);
    }
    const isKnownLink = step.linked > Match.Unchecked && (refused || otherKind) && !marked;
    if (variable === Match.Yes || (variable !== Match.No && !isKnownLink)) {
      return this.arrive(ANY_SCOPE, variable, Ending.Variable);
    }
    if (!isKnownLink) return marked ? Ending.UnsetVariable : Ending.NotFound;
    if (refused) return Ending.WrongScope;
    return isLast ? this.arrive(ANY_SCOPE, step.linked, wantsValue ? Ending.Scope : Ending.Value) : Ending.NotFound;
  }

  private arrive(scope: Scope, certainty: Match, ending: Ending): Ending {
    this.scope = scope;
    if (certainty < this.certainty) this.certainty = certainty;
    return ending;
  }

  private remember(spelling: Name): Memo<Chain> {
    const { names, words, tracker } = this.project;
    // One script value is called with many arguments, which say nothing about where the chain leads.
    const bar = words.is(spelling, Trait.Chained) ? names.indexOf(spelling, Byte.Bar) : -1;
    const head = bar > 0 ? names.slice(spelling, 0, bar) : NO_NAME;
    const isCall = head !== NO_NAME && names.text(head).includes('(');
    if (!isCall && words.is(head, Trait.Chained))
      return this.parsed.set(spelling, this.parsed.get(head) ?? this.remember(head));
    const { references } = this.matcher;
    const mark = references.length;
    const memo = tracker.begin();
    const { steps, marked } = words.is(spelling, Trait.Chained)
      ? this.parse(names.text(spelling))
      : { steps: [this.plainStep(spelling, true)], marked: false };
    const chain = { steps, marked, references: references.cutArray(mark) };
    return this.parsed.set(spelling, tracker.end(memo, chain));
  }

  private parse(written: string): Omit<Chain, 'references'> {
    const { dialect } = this.project;
    // Arguments, a default and an index say nothing about where the chain leads. `owner?` is `owner`, if there is one.
    const isCall = dialect.jomini && written.endsWith(')');
    let text =
      isCall || !DECORATED.test(written)
        ? written
        : written
            .replace(/^hidden:/i, '')
            .replace(/\?(?=\.[a-z])/gi, '')
            .replace(/[|?^].*/s, '');
    const lower = text.toLowerCase();
    // What a function such as `opinion(scope:rival)` gives is in no rules.
    if (isCall) {
      for (const [, saved] of text.matchAll(/\bscope:(\w+)/g))
        this.referToSavedScope(this.project.names.spelling(saved));
      const step = anywhere(this.project.names.spelling(text));
      const call = this.callsMisspeltTrigger(lower) ? { word: undefined } : { variable: Match.Yes };
      return { steps: [{ ...step, ...call }], marked: false };
    }
    if (lower.startsWith('parameter:')) return { steps: [anywhere(this.project.names.spelling(text))], marked: false };
    const marker = dialect.variablePrefixes.find((prefix) => lower.startsWith(prefix));
    if (marker) text = text.slice(marker.length);

    const at = text.indexOf('@');
    const head = at < 0 ? text : text.slice(0, at);
    // The dot of `event_id:war.1` belongs to the name.
    const segments = dialect.jomini && ENDS_IN_ID.test(head) ? [head] : head.split('.');
    const steps: Step[] = [];
    if (at >= 0 && dialect.variablesHoldScopes) this.matcher.referToTarget(text);
    if (segments[0].includes(':') && this.matcher.isListed(this.variables, this.project.names.id(segments[0]))) {
      // What follows a built-in such as `constant:costs` is a path into it.
      const step = { ...this.namedStep(this.project.names.spelling(head)), variable: Match.Yes };
      return { steps: [step], marked: false };
    }
    if (lower.startsWith('persistent_event_target:')) {
      steps.push(anywhere(this.project.names.spelling(segments.shift() as string)));
    } else if (lower.startsWith('event_target:')) {
      const target = segments.shift() as string;
      this.referToSavedScope(this.project.names.spelling(target.slice('event_target:'.length)));
      steps.push(anywhere(this.project.names.spelling(target)));
      if (!dialect.followsEventTargets || at >= 0) return { steps, marked: false };
    }
    segments.forEach((segment, i) => steps.push(...this.steps(segment, i === segments.length - 1)));
    if (at >= 0) this.aim(steps[steps.length - 1], text.slice(at));
    return { steps, marked: marker !== undefined };
  }

  /** The rules lack many functions, so only a slip of a trigger that they know is wrong. */
  private callsMisspeltTrigger(call: string): boolean {
    const { names, rules } = this.project;
    const name = names.id(/(\w*)\s*\(/.exec(call)?.[1] ?? '');
    const triggers = rules.group('trigger');
    const isKnown = triggers.literals.has(name) || rules.links.named.has(name);
    return !isKnown && this.matcher.suggestions.typoIn(triggers, name) !== undefined;
  }

  /** The word does not say how the scope was saved: for the event chain, for one effect, or for the whole game. */
  private referToSavedScope(name: Name): void {
    const { matcher } = this;
    const mark = matcher.references.length;
    matcher.referToKnown(matcher.membership.savedScopes, name);
    if (matcher.references.length === mark) matcher.refer(this.eventTargets.id, name);
  }

  /** `name@target`: a variable that is known whole, or else one whose target is a chain of its own. */
  private aim(step: Step, target: string): void {
    const { names, dialect, rules } = this.project;
    if (this.matcher.isListed(this.variables, names.id(names.text(step.name) + target))) step.variable = Match.Yes;
    else if (!dialect.variablesHoldScopes) {
      const ending = this.resolve(names.spelling(target.slice(1)), rules.anyContext, false);
      if (ending >= Ending.UnsetVariable && this.project.plan.closedWorld) step.variable = Match.No;
    }
  }

  private steps(text: string, isLast: boolean): Step[] {
    const { names, rules, dialect } = this.project;
    const colon = text.indexOf(':');
    if (colon < 0) return [this.plainStep(names.spelling(text), isLast)];
    const step = this.namedStep(names.spelling(text));
    if (step.linked === Match.Yes) return [step];
    const prefixed = rules.links.byPrefix.get(names.id(text.slice(0, colon + 1)));
    if (prefixed) {
      step.sources = prefixed.flatMap((link) => link.data ?? []);
      this.link(step, prefixed, names.spelling(text.slice(colon + 1)));
    } else if (colon > 0 && dialect.variablesHoldScopes) {
      return [...this.steps(text.slice(0, colon), false), ...this.steps(text.slice(colon + 1), isLast)];
    }
    return [step];
  }

  private namedStep(spelling: Name): Step {
    const { names, rules } = this.project;
    const word = this.words.get(names.fold(spelling));
    const links = word ? undefined : rules.links.named.get(names.fold(spelling));
    return {
      name: spelling,
      word,
      links: links ?? NO_LINKS,
      linked: links ? Match.Yes : Match.No,
      variable: Match.No,
      sources: NO_SOURCES,
    };
  }

  private plainStep(spelling: Name, isLast: boolean): Step {
    const { matcher, project } = this;
    const step = this.namedStep(spelling);
    if (spelling === NO_NAME) return step;
    if (!step.word && step.linked === Match.No)
      this.link(step, project.rules.links.byPrefix.get(NO_NAME) ?? NO_LINKS, spelling);
    if ((isLast || project.dialect.variablesHoldScopes) && !matcher.isYesOrNo(project.names.fold(spelling))) {
      const isExplained = matcher.referToStaticValue(spelling) || step.word || step.linked > Match.Unchecked;
      if (project.dialect.variablesNeedPrefix) return step;
      const mark = matcher.references.length;
      step.variable = matcher.member(this.variables, spelling);
      if (step.variable < Match.Yes && isExplained) matcher.references.length = mark;
    }
    return step;
  }

  /** Keeps the links whose data fits a word best. */
  private link(step: Step, links: Link[], word: Name): void {
    const { matcher } = this;
    const mark = matcher.references.length;
    for (const link of links) {
      if (!link.data || this.linkDepth >= MAX_LINK_DEPTH) continue;
      if (link.prefix === '' && matcher.wouldTakeAnyWord(link.data)) continue;
      const before = matcher.references.length;
      // The game itself saves scopes under names that no script sets.
      const isSaved = link.data.set === this.eventTargets && link.prefix !== '';
      if (isSaved && word !== NO_NAME) this.referToSavedScope(word);
      this.linkDepth++;
      let fit = isSaved ? Match.Yes : matcher.match(link.data, word, this.project.rules.anyContext);
      this.linkDepth--;
      if (fit === Match.Unchecked && link.prefix !== '') fit = Match.Likely;
      if (fit === Match.No || fit < step.linked) matcher.references.length = before;
      else if (fit === step.linked) step.links.push(link);
      else {
        matcher.references.remove(mark, before);
        step.links = [link];
        step.linked = fit;
      }
    }
    if (step.linked === Match.Unchecked) matcher.references.length = mark;
  }
}

function anywhere(name: Name): Step {
  return { name, word: ANYWHERE, links: NO_LINKS, linked: Match.No, variable: Match.No, sources: NO_SOURCES };
}
