/** Saved scopes that are read where nothing has saved them. One fault is reported once, as near its cause as can be told. */
import { distance } from 'fastest-levenshtein';
import type { Name } from '../../base/names';
import { quote } from '../../base/quote';
import { Phase } from '../../db/summary';
import type { Site } from '../../model/flow/graph';
import type { Sources } from '../../model/flow/saved-scopes';
import { Action, INTERACTION, isCall, Mark, type Body } from '../../model/flow/steps';
import { isSlipInName } from '../../resolve/suggestions';
import { diagnostic } from '../diagnostic';
import type { Extras } from '../report';
import type { FlowLint, FlowView } from './view';

const WHY = {
  never: 'nothing saves it',
  elsewhere: 'nothing on the way here saves it',
  someWays: 'not every way here saves it',
  expired: 'it is saved only as a temporary scope, which a delayed event does not get',
};
const MOST_CALLERS = 5;

const SAVE = { 'rules/b.cwt': 'alias[effect:save_event_target_as] = value_set[event_target]' };

const unsavedScope = diagnostic({
  code: 'CW220',
  severity: 'error',
  topic: 'reference',
  explanation:
    'A saved scope or event target is read, and nothing saves it. A warning when something does, but not on the way here. Without the game, only a slip of a name that the same definition saves.',
  advice: 'Save it before each call that leads here, test that it exists, or correct its name.',
  examples: {
    invalid: 'a = { ally = event_target:rival }',
    valid: 'a = { save_event_target_as = rival ally = event_target:rival }',
    beside: SAVE,
  },
  message: ({ name, callee, why }: { name: string; callee?: string; why: keyof typeof WHY }) =>
    `${callee === undefined ? 'This' : quote(callee)} reads the saved scope ${quote(name)}, but ${WHY[why]}`,
  subject: ({ name }) => [name],
});

const neverSavedScope = diagnostic({
  code: 'CW221',
  severity: 'warning',
  topic: 'reference',
  explanation:
    'Script tests whether a saved scope or event target exists, and nothing saves it. It is checked only with the game.',
  advice: 'Correct its name, or save it somewhere.',
  examples: {
    invalid: 'a = { if = { limit = { exists = event_target:rival } add_gold = 5 } }',
    valid: 'a = { save_event_target_as = rival if = { limit = { exists = event_target:rival } add_gold = 5 } }',
    beside: SAVE,
  },
  message: ({ name }: { name: string }) => `Nothing saves the scope ${quote(name)}, so it never exists`,
  subject: ({ name }) => [name],
});

const isLacking = ({ saves, isOpen, isTested }: Sources): boolean => saves.length === 0 && !isOpen && !isTested;

export const unsavedScopes: FlowLint = {
  reports: [unsavedScope, neverSavedScope],
  check(view, body) {
    if (!view.project.plan.closedWorld) return checkSlips(view, body);
    const isOnEvent = view.project.dialect.reportsTargetsOnEvents && view.names.kindOf(body.key) === 'event';
    const told = new Set<Name>(isOnEvent ? checkEvent(view, body) : []);
    for (const step of body.steps) {
      const { action, subject } = step;
      if (isCall(action) && !isOnEvent) checkCall(view, { body, step });
      if (action !== Action.Read && action !== Action.Test) continue;
      if (!view.saved.isEverSaved(subject)) reportNeverSaved(view, { body, step });
      else if (action === Action.Read && !told.has(subject)) {
        told.add(subject);
        const sources = view.saved.sourcesOf(body, subject);
        if (!isLacking(sources)) continue;
        const callers = view.graph.callersOf(body.key).slice(0, MOST_CALLERS);
        const related = callers.flatMap((caller) => view.related([caller], 'It is not saved at this call'));
        reportLacking(view, { body, step }, subject, sources, related);
      }
    }
  },
};

/** The missing game may save any name, but hardly one that is a slip away from a name that is saved right here. */
function checkSlips(view: FlowView, body: Body): void {
  const { names, project } = view;
  for (const step of body.steps) {
    const { action, subject } = step;
    if (action !== Action.Read || project.has(names.everSaved, subject)) continue;
    const name = names.textOf(subject);
    const saved = body.steps.flatMap((each) => (each.action === Action.Save ? names.textOf(each.subject) : []));
    const meant = saved.find((text) => text.length > 4 && isSlipInName(name, { text, distance: distance(name, text) }));
    if (meant === undefined || view.saved.isEverywhere(subject)) continue;
    const extras = { severity: 'warning' as const, suggest: () => meant };
    view.report(unsavedScope, view.placeOf({ body, step }), { name, why: 'never' }, extras);
  }
}

function reportNeverSaved(view: FlowView, site: Site): void {
  const { project } = view;
  const name = view.names.textOf(site.step.subject);
  // A parameter may make it any name.
  if (name.includes('$')) return;
  const { suggestions, membership } = project.matcher(Phase.Check);
  const suggest = (): string | undefined =>
    membership.savedScopes.map(({ id }) => suggestions.member(id, project.names.id(name))).find(Boolean);
  const isTested = view.saved.mentionsOf(site.body).has(site.step.subject);
  if (!isTested) view.report(unsavedScope, view.placeOf(site), { name, why: 'never' }, { suggest });
  else view.report(neverSavedScope, view.placeOf(site), { name }, { suggest });
}

/** Tells an event of each saved scope that it, or what it leads to, lacks on some way. Returns all that it needs. */
function checkEvent(view: FlowView, body: Body): Iterable<Name> {
  const { saved, graph, names, project } = view;
  const needed = view.needs.savedScopesOf(body.key);
  for (const [name, chain] of needed) {
    const sources = saved.sourcesOf(body, name);
    const callers = graph.callersOf(body.key).filter((caller) => isLacking(saved.sourcesOf(caller.body, name)));
    if (!saved.isEverSaved(name) || (callers.length === 0 && !isLacking(sources))) continue;
    const tree = project.tree(body.file);
    const related = [
      ...callers.slice(0, MOST_CALLERS).flatMap((caller) => view.related([caller], 'It is not saved at this call')),
      ...view.related(chain, 'It is read here'),
    ];
    const callee = chain.length > 1 ? names.textOf(chain[chain.length - 1].body.key) : undefined;
    const args = { name: names.textOf(name), callee, why: 'someWays' as const };
    view.report(unsavedScope, view.place(body.file, tree.start(tree.pathAt(body.start)[0])), args, {
      severity: 'warning',
      related,
    });
  }
  return needed.keys();
}

function checkCall(view: FlowView, call: Site): void {
  const { saved, project } = view;
  const { action, subject, marks } = call.step;
  // An event may be only named here, in an argument, and fired later with more scopes.
  if (action === Action.Fire && view.names.kindOf(call.body.key) === INTERACTION) return;
  for (const [name, chain] of view.needs.savedScopesOf(subject)) {
    const sources = saved.sourcesOf(call.body, name, action === Action.Fire && (marks & Mark.Loose) !== 0);
    if (!isLacking(sources) || !saved.isEverSaved(name)) continue;
    const [{ body: callee }] = chain;
    // When no caller provides it, the callee is told itself.
    if (project.isReported(callee.file) && isLacking(saved.sourcesOf(callee, name))) continue;
    reportLacking(view, call, name, sources, view.related(chain, 'It is read here'));
  }
}

function reportLacking(
  view: FlowView,
  site: Site,
  name: Name,
  { expired }: Sources,
  way: Extras['related'] = [],
): void {
  const { names } = view;
  const callee = isCall(site.step.action) ? names.textOf(site.step.subject) : undefined;
  const related = [...view.related(expired.slice(0, 1), 'It is saved here, for the moment only'), ...way];
  const why = expired.length > 0 ? 'expired' : 'elsewhere';
  view.report(
    unsavedScope,
    view.placeOf(site),
    { name: names.textOf(name), callee, why },
    { severity: 'warning', related },
  );
}
