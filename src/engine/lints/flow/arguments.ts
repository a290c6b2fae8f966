import { closest, distance } from 'fastest-levenshtein';
import { uniqueBy } from '../../base/collections';
import { quote } from '../../base/quote';
import type { Site } from '../../model/flow/graph';
import { Action, Mark, type Step } from '../../model/flow/steps';
import { diagnostic } from '../diagnostic';
import type { FlowLint, FlowView } from './view';

const PAY = { 'common/scripted_effects/pay.txt': 'pay = { add_gold = $SUM$ }' };
const VALID = 'a = { pay = { SUM = 5 } }';
const MOST_EDITS = 2;

const missingArgument = diagnostic({
  code: 'CW300',
  severity: 'error',
  explanation:
    'A call leaves out a `$PARAMETER$` that has no default and stands outside every `[[NAME] ]`. A warning in the older games, which leave the word as it is.',
  advice: 'Pass it, as in `name = { PARAMETER = value }`.',
  examples: { invalid: 'a = { pay = { } }', valid: VALID, beside: PAY },
  message: ({ callee, missing }: { callee: string; missing: string[] }) =>
    `${quote(callee)} needs the parameter${missing.length > 1 ? 's' : ''} ${missing.join(', ')}`,
  subject: ({ callee, missing }) => [callee, ...missing],
});

const unknownArgument = diagnostic({
  code: 'CW301',
  severity: 'warning',
  explanation: 'A call passes an argument that the scripted effect, trigger or value never uses.',
  advice: 'Spell it as the definition does, or remove it.',
  examples: { invalid: 'a = { pay = { SUM = 5 TIP = 1 } }', valid: VALID, beside: PAY },
  message: ({ callee, name }: { callee: string; name: string }) => `${quote(callee)} has no parameter ${quote(name)}`,
  subject: ({ callee, name }) => [callee, name],
});

export const callArguments: FlowLint = {
  reports: [missingArgument, unknownArgument],
  check(view, body) {
    body.steps.forEach((step, i) => {
      if (step.action !== Action.Call || step.marks & Mark.Loose) return;
      let end = i + 1;
      while (body.steps[end]?.action === Action.Argument) end++;
      checkCall(view, { body, step }, body.steps.slice(i + 1, end));
    });
  },
};

function checkCall(view: FlowView, call: Site, given: Step[]): void {
  const { graph, project } = view;
  const { body, step } = call;
  const bodies = graph.bodiesOf(step.subject);
  const parameters = graph.parametersOf(step.subject);
  if (bodies.length === 0 || parameters.length + given.length === 0) return;
  const mayTakeMore = parameters.some((each) => each.step.marks & Mark.Loose);
  const spelling = ({ detail }: Step): string => project.names.text(detail);
  const unpassed = parameters.filter((each) => !given.some(({ subject }) => subject === each.step.subject));
  const isExpected = ({ subject }: Step): boolean => parameters.some((each) => each.step.subject === subject);
  if (unpassed.length === 0 && given.every(isExpected)) return;
  const callee = view.names.textOf(step.subject);
  const isValue = view.names.kindOf(step.subject) === 'script_value';
  const meant = new Set<string>();
  for (const argument of mayTakeMore ? [] : given) {
    if (isExpected(argument)) continue;
    const name = spelling(argument);
    const nearest =
      unpassed.length > 0
        ? closest(
            name,
            unpassed.map((each) => spelling(each.step)),
          )
        : '';
    const suggestion = nearest && distance(name, nearest) <= MOST_EDITS ? nearest : undefined;
    if (suggestion) meant.add(suggestion);
    // The newer games refuse the call. The older ones pass over the argument, and a script value is then another number.
    const severity = suggestion ? 'error' : project.dialect.jomini || isValue ? 'warning' : 'info';
    view.report(
      unknownArgument,
      view.placeOf({ body, step: argument }),
      { callee, name },
      { severity, suggest: () => suggestion },
    );
  }
  const needed = unpassed.filter((each) => !(each.step.marks & Mark.Optional) && !meant.has(spelling(each.step)));
  const missing = uniqueBy(needed, (each) => each.step.subject);
  if (missing.length === 0) return;
  const related = view.related(missing, 'The parameter is used here');
  // EU4's own script leaves out parameters that have a section, and that also stand in a tooltip's key.
  const hasSection = (site: Site): boolean =>
    parameters.some(({ step }) => step.subject === site.step.subject && step.marks & Mark.Optional);
  const severity = project.dialect.jomini ? 'error' : missing.every(hasSection) ? 'info' : 'warning';
  view.report(
    missingArgument,
    view.placeOf(call),
    { callee, missing: missing.map((each) => spelling(each.step)) },
    { related, severity },
  );
}
