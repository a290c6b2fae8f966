/** `[Root.Capital.GetName]`: a chain of scopes that ends in a command, as the games before Imperator write it. */
import { Aspect } from '../../db/dependency-tracker';
import type { Name } from '../../base/names';
import { Phase } from '../../db/summary';
import type { NameSet } from '../../schema/name-sets';
import { ANY_SCOPE, type Scope } from '../../schema/scopes';
import { Trait } from '../../syntax/words';
import { Match } from '../match';
import type { Matcher } from '../matcher';
import type { Project } from '../project';
import type { CommandWords } from './command-words';
import type { Verdict } from './verdict';

const SCOPE_WORD = /^(this|root|(from)+|(prev)+|root_(from)+|actor|recipient|third_party)$/;
const TARGET_PREFIX = 'event_target:';
/** Prefixes, targets, indices and defaults make a variable that only the running game can find. */
const COMPUTED = /[:@^?]/;

export class ScopeCommands {
  private readonly matcher: Matcher;
  private readonly targets: NameSet[];
  private readonly variables: NameSet;
  private readonly ids: NameSet[];

  constructor(
    private readonly project: Project,
    private readonly words: CommandWords,
  ) {
    const { sets } = project.rules;
    this.matcher = project.matcher(Phase.Check);
    this.targets = this.matcher.membership.savedScopes;
    this.variables = sets.get('value', 'variable');
    this.ids = sets.all().filter((set) => set.shape === 'tag' && set.declared);
  }

  judge(steps: readonly Name[], readsVariable: boolean): Verdict {
    const { names, rules } = this.project;
    const verdict: Verdict = { unchecked: false, references: [] };
    let scope: Scope = ANY_SCOPE;
    for (const [step, spelling] of steps.entries()) {
      const name = names.fold(spelling);
      const text = names.text(name);
      const isLast = step === steps.length - 1;
      if (text === 'this') continue;
      const links = this.words.links.named.get(name) ?? [];
      const scriptLinks = rules.links.named.get(name) ?? [];
      const link = [...links, ...scriptLinks].find(({ inputs }) => rules.scopes.satisfies(scope, inputs));
      const from = scope;
      scope = link?.output ?? ANY_SCOPE;
      if (link || SCOPE_WORD.test(text) || text.startsWith(TARGET_PREFIX) || this.words.commands.has(name)) continue;
      if (COMPUTED.test(text)) break;
      const set = this.setOf(spelling, isLast);
      if (set !== undefined) verdict.references.push({ step, set });
      if (set !== undefined || this.isId(spelling) || this.isPattern(spelling)) continue;
      if (links.length > 0) {
        const accepted = links.flatMap(({ inputs = [] }) => inputs);
        return { ...verdict, fault: { step, severity: 'error', kind: 'misplacedLink', scope: from, accepted } };
      }
      // Rules that list no links cannot tell a wrong one from a right one. Event targets come first, in lower case.
      const mayBeLink = !isLast && (step > 0 || spelling !== name);
      if (mayBeLink && this.words.links.named.size === 0) continue;
      verdict.fault = this.unknown(step, spelling, isLast, readsVariable);
      if (verdict.fault) return verdict;
      verdict.unchecked = true;
    }
    return verdict;
  }

  /** The set in which script defines this word. Characters, jobs and other definitions can stand for a scope. */
  private setOf(spelling: Name, isLast: boolean): Name | undefined {
    const { project } = this;
    if (project.has(project.sets.scriptedLocalisation, project.names.fold(spelling))) {
      return project.sets.scriptedLocalisation;
    }
    const sets = isLast ? [this.variables, ...this.targets] : [...this.targets, this.variables];
    const saved = sets.find((set) => this.matcher.membership.test(set, spelling) === Match.Yes);
    if (saved || isLast) return saved?.id;
    const holders = project.setsWith(project.names.fold(spelling), Aspect.InType);
    return holders.length === 0 ? undefined : project.rules.types.find(({ set }) => holders.includes(set.id))?.set.id;
  }

  /** A country's tag, or the number of a state or province. */
  private isId(spelling: Name): boolean {
    const { membership } = this.matcher;
    return (
      this.project.words.is(spelling, Trait.Number) ||
      this.ids.some((set) => membership.test(set, spelling) === Match.Yes)
    );
  }

  private isPattern(spelling: Name): boolean {
    const { matcher } = this;
    const mark = matcher.references.length;
    const fit = matcher.bestOf(this.words.patterns, spelling);
    matcher.references.length = mark;
    return fit === Match.Yes;
  }

  /** The missing game may define any scripted text, target or variable, so only a slip in a built-in word shows. */
  private unknown(step: number, spelling: Name, isLast: boolean, readsVariable: boolean): Verdict['fault'] {
    const { names, plan } = this.project;
    const name = names.fold(spelling);
    const looksBuiltIn = !readsVariable && /^[A-Z][a-z]\w{3}/.test(names.text(spelling));
    const slip = looksBuiltIn ? this.words.slipOf(name) : undefined;
    if (!plan.closedWorld && slip === undefined) return undefined;
    const expected = readsVariable ? 'variable' : isLast ? 'command' : 'scope';
    // A lone word may be prose, and rules that list no links lack commands too.
    const isDoubtful = readsVariable || (isLast && step === 0) || this.words.links.named.size === 0;
    const severity = plan.closedWorld && (slip !== undefined || !isDoubtful) ? 'error' : 'warning';
    return { step, severity, kind: 'unknownStep', expected, slip };
  }
}
