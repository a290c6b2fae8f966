import type { Name } from '../../base/names';
import { quote } from '../../base/quote';
import type { Site } from '../../model/flow/graph';
import { Action, Mark, type Body } from '../../model/flow/steps';
import { diagnostic } from '../diagnostic';
import type { FlowLint } from './view';

const endlessCall = diagnostic({
  code: 'CW302',
  severity: 'error',
  explanation: 'A scripted effect or trigger always calls itself, directly or through others.',
  advice: 'Put the call in a branch that ends the repetition. An override cannot call the definition that it replaces.',
  examples: {
    invalid: 'a = { a = { } }',
    valid: 'a = { if = { limit = { is_ai = yes } a = { } } }',
  },
  message: ({ name }: { name: string }) => `This call always leads back to ${quote(name)}, so it never ends`,
  subject: ({ name }) => [name],
});

/** A loose call may be only a word that looks like one, as in `debug_log = name`. */
const sureCalls = (body: Body): Site[] =>
  body.steps
    .filter(({ action, marks }) => action === Action.Call && !(marks & (Mark.Optional | Mark.Loose)))
    .map((step) => ({ body, step }));

export const endlessRecursion: FlowLint = {
  reports: [endlessCall],
  check(view, body) {
    const { graph, names } = view;
    if (!/^scripted_(effect|trigger)$/.test(names.kindOf(body.key)) || !graph.bodiesOf(body.key).includes(body)) return;
    const chains = new Map<Name, Site[]>();
    const follow = (from: Body, chain: Site[]): void => {
      for (const call of sureCalls(from))
        if (!chains.has(call.step.subject)) chains.set(call.step.subject, [...chain, call]);
    };
    follow(body, []);
    for (const [key, chain] of chains) {
      if (key === body.key) {
        const name = names.textOf(key);
        const related = view.related(chain.slice(1), `${name} is called again here`);
        return view.report(endlessCall, view.placeOf(chain[0]), { name }, { related });
      }
      for (const callee of graph.bodiesOf(key)) follow(callee, chain);
    }
  },
};
