/** Scopes whose type comes from elsewhere, through a call, a saved name or an on_action, and does not fit. */
import { NO_NAME, type Name } from '../../base/names';
import { anyOf, quote } from '../../base/quote';
import type { Site } from '../../model/flow/graph';
import type { Need } from '../../model/flow/needs';
import { Action, isCall, type Body } from '../../model/flow/steps';
import type { Scope } from '../../schema/scopes';
import { wordsAt } from '../../syntax/reading';
import { diagnostic, type DiagnosticKind } from '../diagnostic';
import { wrongScope } from '../mismatches/scopes';
import type { FlowLint, FlowView } from './view';

interface Mistyped {
  word: string;
  /** As script writes it. */
  holder: string;
  scope: string;
  accepted: string[];
}

const ADD_GOLD = { 'common/scripted_effects/pay.txt': 'pay = { add_gold = 5 }' };

const wrongCall = diagnostic<Mistyped>({
  ...wrongScope,
  variant: 'call',
  explanation: 'A scripted effect, trigger or value, an event or an on_action is run on a scope that it cannot take.',
  advice: 'Add the links that lead to a scope that it takes. The related places show the statement that needs it.',
  examples: { invalid: 'a = { capital = { pay = { } } }', valid: 'a = { owner = { pay = { } } }', beside: ADD_GOLD },
});

const wrongHolder = diagnostic({
  code: 'CW303',
  severity: 'warning',
  topic: 'scope',
  explanation: 'A saved scope, or ROOT, is used as a type that it never has there.',
  advice:
    'Add the links that lead to the type that is needed, or save another scope. The related places show both ends.',
  examples: {
    invalid: 'a = { capital = { save_event_target_as = seat } event_target:seat = { add_gold = 5 } }',
    valid: 'a = { owner = { save_event_target_as = heir } event_target:heir = { add_gold = 5 } }',
    beside: { 'rules/b.cwt': 'alias[effect:save_event_target_as] = value_set[event_target]' },
  },
  message: ({ word, holder, scope, accepted }: Mistyped) =>
    `${quote(word)} needs ${holder} to be ${anyOf(accepted)}, but here it is ${scope}`,
  subject: ({ word, holder }) => [word, holder],
});

/** The types that a holder may have, and the saves that give them. */
interface Typed {
  scopes: readonly Scope[];
  saves: Site[];
}

export const scopeTypes: FlowLint = {
  reports: [wrongCall, wrongHolder],
  check(view, body) {
    const { names, needs } = view;
    const isStart = hasOwnRoot(view, body);
    for (const step of body.steps) {
      const { action, subject, detail } = step;
      if (action === Action.Need && (isStart || names.isSaved(subject))) {
        compare(view, { body, step }, subject, [
          { scopes: names.scopesIn(detail) ?? [], chain: [], isOptional: false },
        ]);
      } else if (isCall(action)) {
        const site = { body, step };
        if (detail !== NO_NAME && (isStart || (detail !== names.self && detail !== names.root)))
          compare(view, site, detail, needs.of(subject, names.self));
        if (action === Action.Call && isStart)
          compare(view, site, names.root, needs.of(subject, names.root).filter(isSure));
        // A callee of the mod is told at its own statement when no caller fits it.
        for (const name of needs.savedScopesOf(subject).keys()) {
          const untold = needs.of(subject, name).filter((need) => isSure(need) && !isToldThere(view, need, name));
          compare(view, site, name, untold);
        }
      }
    }
  },
};

/** Only these have a THIS and a ROOT whose types do not depend on a caller. */
const hasOwnRoot = ({ names }: FlowView, { key }: Body): boolean => ['event', 'on_action'].includes(names.kindOf(key));

const isSure = ({ isOptional }: Need): boolean => !isOptional;

function isToldThere(view: FlowView, { chain, scopes }: Need, name: Name): boolean {
  const [{ body }] = chain;
  const typed = view.project.isReported(body.file) ? typeOf(view, body, name) : undefined;
  return typed !== undefined && !fits(view, typed, scopes);
}

/** Victoria 3's own script passes a saved `law` where the rules ask for a `law_type`. */
function fits({ project }: FlowView, typed: Typed, accepted: readonly Scope[]): boolean {
  const { scopes } = project.rules;
  const standsForType = (scope: Scope): boolean =>
    typed.saves.length > 0 && accepted.includes(scopes.find(`${scopes.name(scope)}_type`));
  return typed.scopes.some((scope) => scopes.satisfies(scope, accepted) || standsForType(scope));
}

function typeOf(view: FlowView, body: Body, holder: Name): Typed | undefined {
  const { names, saved, needs } = view;
  if (names.isSaved(holder)) {
    const { saves, isOpen } = saved.sourcesOf(body, holder);
    // A name that the game's code uses may still hold what the game put there.
    const mayBeGiven =
      view.project.rules.documentation.savedScopes.includes(names.textOf(holder)) &&
      (!names.isCallable(body.key) || saves.every((save) => save.body !== body));
    const scopes = isOpen || mayBeGiven ? undefined : saved.typesOf(saves);
    return scopes && { scopes, saves };
  }
  const isStart = (holder === names.self || holder === names.root) && hasOwnRoot(view, body);
  const scope = isStart ? needs.rootOf(body) : names.scopesIn(holder)?.[0];
  return scope === undefined ? undefined : { scopes: [scope], saves: [] };
}

/** The game's own script makes this call in this scope, so it is the rules that are wrong about one of the two. */
function isLikeTheGame({ project, names }: FlowView, { step }: Site, { scopes: [scope] }: Typed): boolean {
  const { rules } = project;
  if (step.action !== Action.Call) return false;
  const callee = names.textOf(step.subject);
  return rules
    .section('called_in')
    .some(({ file, node }) => wordsAt(file.tree, node, rules.scopes.name(scope)).includes(callee));
}

function compare(view: FlowView, site: Site, holder: Name, needs: Need[]): void {
  const { names, project } = view;
  const typed = needs.length > 0 ? typeOf(view, site.body, holder) : undefined;
  const need = typed && needs.find(({ scopes }) => !fits(view, typed, scopes));
  if (!typed || !need) return;
  const isSaved = names.isSaved(holder);
  const kind: DiagnosticKind<Mistyped> = isSaved || holder === names.root ? wrongHolder : wrongCall;
  if (kind === wrongCall && isLikeTheGame(view, site, typed)) return;
  const titles = (scopes: readonly Scope[]): string[] => scopes.map((scope) => project.rules.scopes.name(scope));
  const place = view.placeOf(site);
  const args = {
    word: view.textAt(place),
    holder: isSaved ? `the saved scope ${quote(names.textOf(holder))}` : 'ROOT',
    scope: anyOf(titles(typed.scopes)),
    accepted: titles(need.scopes),
  };
  const related = [
    ...typed.saves.slice(0, 3).flatMap((save) => view.related([save], 'It is saved here')),
    ...view.related(need.chain, `This needs ${anyOf(args.accepted)}`),
  ];
  // The scope of an on_action may be only inferred.
  const isDoubtful = need.isOptional || holder === names.self;
  view.report(kind, place, args, { related, severity: isDoubtful ? 'warning' : undefined });
}
