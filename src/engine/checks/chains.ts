import type { Remembered } from '../index/trail';
import type { Project } from '../project';
import type { Field } from '../rules/field';
import type { Link } from '../rules/links';
import type { NameSet } from '../rules/name-sets';
import { ANY_SCOPE, type Scope, type ScopeContext } from '../rules/scopes';
import { NO_NAME, type Name } from '../syntax/names';
import { Match } from './match';
import type { Matcher } from './matcher';

type ScopeWord = (context: ScopeContext, current: Scope) => Scope;

/** One segment of a chain, with everything that it could be. The field that holds the chain decides. */
export interface Step {
  text: string;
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
  references: Int32Array;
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
const NO_LINKS: Link[] = [];
const NO_SOURCES: Field[] = [];

/** Resolves words such as `owner.capital_scope`. The outcome of the last call is in the public fields. */
export class Chains {
  scope: Scope = ANY_SCOPE;
  certainty: Match = Match.Yes;
  /** The segment at which it ended. For a wrong scope, `scope` is the one that the segment was used from. */
  step!: Step;
  /** THIS alone changes nothing, not even PREV. */
  staysHere = false;
  private readonly parsed = new Map<Name, Remembered<Chain>>();
  private readonly words = new Map<string, ScopeWord>();
  private readonly variables: NameSet;
  private readonly eventTargets: NameSet;

  constructor(
    private readonly project: Project,
    private readonly matcher: Matcher,
  ) {
    const { dialect, rules } = project;
    this.variables = rules.sets.get('value', 'variable');
    this.eventTargets = rules.sets.get('value', 'event_target');
    for (const word of ['this', ...dialect.thisWords]) this.words.set(word, HERE);
    this.words.set('root', (context) => context.root).set('prev_prev', (context) => context.prev(2));
    for (let depth = 1; depth <= (dialect.repeatsScopeWords ? 4 : 1); depth++) {
      this.words.set('from'.repeat(depth), (context) => context.from(depth));
      this.words.set('prev'.repeat(depth), (context) => context.prev(depth));
      if (dialect.hasRootFrom) this.words.set(`root_${'from'.repeat(depth)}`, (context) => context.from(depth));
    }
  }

  /** THIS, ROOT, FROM and their like, in lower case. */
  get scopeWords(): string[] {
    return [...this.words.keys()];
  }

  resolve(spelling: Name, context: ScopeContext, wantsValue: boolean): Ending {
    const known = this.parsed.get(spelling);
    const { steps, marked, references } = known ? this.project.trail.recall(known) : this.remember(spelling);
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
    for (const link of step.links) {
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

  private remember(spelling: Name): Chain {
    return this.project.trail.memo(this.parsed, spelling, () => {
      const mark = this.matcher.references.length;
      const chain = this.parse(this.project.names.text(spelling));
      return { ...chain, references: this.matcher.references.cut(mark) };
    });
  }

  private parse(written: string): Omit<Chain, 'references'> {
    const { dialect } = this.project;
    // Arguments, a default and an index say nothing about where the chain leads. `owner?` is `owner`, if there is one.
    let text = written
      .replace(/^hidden:/i, '')
      .replace(/\?(?=\.[a-z])/gi, '')
      .replace(/[|?^].*/s, '');
    const lower = text.toLowerCase();
    // What a function such as `opinion(scope:rival)` gives is in no rules.
    if (dialect.jomini && lower.endsWith(')'))
      return { steps: [{ ...anywhere(text), variable: Match.Yes }], marked: false };
    if (lower.startsWith('parameter:')) return { steps: [anywhere(text)], marked: false };
    const marker = dialect.variablePrefixes.find((prefix) => lower.startsWith(prefix));
    if (marker) text = text.slice(marker.length);

    const at = text.indexOf('@');
    const head = at < 0 ? text : text.slice(0, at);
    const segments = head.split('.');
    const steps: Step[] = [];
    if (lower.startsWith('event_target:')) {
      const target = segments.shift() as string;
      this.matcher.refer(this.eventTargets.id, this.project.names.spelling(target.slice('event_target:'.length)));
      steps.push(anywhere(target));
      if (!dialect.followsEventTargets || at >= 0) return { steps, marked: false };
    }
    segments.forEach((segment, i) => steps.push(...this.steps(segment, i === segments.length - 1)));
    if (at >= 0) this.aim(steps[steps.length - 1], text.slice(at));
    return { steps, marked: marker !== undefined };
  }

  /** `name@target`: a variable that is known whole, or else one whose target is a chain of its own. */
  private aim(step: Step, target: string): void {
    const { names, dialect, rules } = this.project;
    if (this.matcher.isListed(this.variables, names.id(step.text + target))) step.variable = Match.Yes;
    else if (!dialect.variablesHoldScopes) {
      const ending = this.resolve(names.spelling(target.slice(1)), rules.anyContext, false);
      if (ending >= Ending.UnsetVariable && this.project.plan.closedWorld) step.variable = Match.No;
    }
  }

  private steps(text: string, isLast: boolean): Step[] {
    const { names, rules, dialect } = this.project;
    const { matcher } = this;
    const lower = text.toLowerCase();
    const step: Step = {
      text,
      word: this.words.get(lower),
      links: NO_LINKS,
      linked: Match.No,
      variable: Match.No,
      sources: NO_SOURCES,
    };
    const colon = text.indexOf(':');
    const named = step.word ? undefined : rules.links.named.get(names.id(text));
    const prefixed = colon > 0 ? rules.links.byPrefix.get(names.id(text.slice(0, colon + 1))) : undefined;
    if (named) Object.assign(step, { links: named, linked: Match.Yes });
    else if (prefixed) {
      step.sources = prefixed.flatMap((link) => link.data ?? []);
      this.link(step, prefixed, names.spelling(text.slice(colon + 1)));
    } else if (colon > 0 && dialect.variablesHoldScopes) {
      return [...this.steps(text.slice(0, colon), false), ...this.steps(text.slice(colon + 1), isLast)];
    } else if (colon < 0 && !step.word && text !== '') {
      this.link(step, rules.links.byPrefix.get(NO_NAME) ?? NO_LINKS, names.spelling(text));
    }
    const couldBeVariable = colon < 0 && text !== '' && lower !== 'yes' && lower !== 'no';
    if (couldBeVariable && (isLast || dialect.variablesHoldScopes)) {
      const mark = matcher.references.length;
      step.variable = matcher.member(this.variables, names.spelling(text));
      if (step.variable < Match.Yes && (step.word || step.linked > Match.Unchecked)) matcher.references.length = mark;
    }
    return [step];
  }

  /** Keeps the links whose data fits a word best. */
  private link(step: Step, links: Link[], word: Name): void {
    const { matcher } = this;
    const mark = matcher.references.length;
    for (const link of links) {
      if (!link.data) continue;
      const before = matcher.references.length;
      let fit = matcher.match(link.data, word, this.project.rules.anyContext);
      // The game itself saves scopes under names that no script sets.
      if (link.data.set === this.eventTargets && link.prefix !== '') fit = Match.Yes;
      if (fit === Match.Unchecked && link.prefix !== '') fit = Match.Likely;
      if (fit === Match.No || fit < step.linked) matcher.references.length = before;
      else if (fit === step.linked) step.links.push(link);
      else {
        const own = matcher.references.cut(before);
        matcher.references.length = mark;
        matcher.references.pushAll(own);
        Object.assign(step, { links: [link], linked: fit });
      }
    }
    if (step.linked === Match.Unchecked) matcher.references.length = mark;
  }
}

function anywhere(text: string): Step {
  return { text, word: ANYWHERE, links: NO_LINKS, linked: Match.No, variable: Match.No, sources: NO_SOURCES };
}
