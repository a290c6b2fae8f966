import { quote } from '../../base/quote';
import { Action, type Body } from '../../model/flow/steps';
import { diagnostic } from '../diagnostic';
import type { FlowLint, FlowView } from './view';

const UNUSED = {
  event: 'Nothing fires the event',
  scripted_effect: 'Nothing calls the scripted effect',
  scripted_trigger: 'Nothing calls the scripted trigger',
  flag: 'Nothing tests the flag',
  idea: 'Nothing gives the idea',
  script_value: 'Nothing uses the script value',
  sprite: 'Nothing shows the sprite',
  text: 'Nothing shows the text',
  variable: 'Nothing reads the variable',
};

export type UnusedKind = keyof typeof UNUSED;

export const unusedName = diagnostic({
  code: 'CW310',
  severity: 'hint',
  topic: 'reference',
  fades: true,
  explanation:
    'Nothing in the mod, its dependencies or the game fires an event, calls a scripted effect or trigger, or tests a flag. `check --unused` adds ideas, script values, sprites, texts and variables.',
  advice: 'Use it where it is meant to apply, or remove it. It may be there for other mods or for the console.',
  examples: {
    invalid: 'spare = { }',
    valid: 'pay = { }',
    beside: { 'events/a.txt': 'event = { id = a.1 immediate = { pay = { } } }' },
  },
  message: ({ kind, name }: { kind: UnusedKind; name: string }) => `${UNUSED[kind]} ${quote(name)}`,
  subject: ({ kind, name }) => [kind, name],
});

export const unusedNames: FlowLint = {
  reports: [unusedName],
  needsGame: true,
  check(view, body) {
    const { graph, names, project } = view;
    const report = (kind: UnusedKind, text: string, offset: number): void => {
      if (graph.mayBeBuilt(names.calledPatterns, text)) return;
      const place = view.place(body.file, offset);
      const name = view.textAt(place);
      // What an inline script defines has no name here to fade.
      if (name.toLowerCase() === text) view.report(unusedName, place, { kind, name });
    };
    for (const { action, subject, offset } of body.steps)
      if (action === Action.Set && !project.has(names.everRead, subject)) report('flag', names.textOf(subject), offset);
    const kind = names.kindOf(body.key);
    if ((kind === 'event' || kind === 'scripted_effect' || kind === 'scripted_trigger') && isUnused(view, body))
      report(kind, names.textOf(body.key), body.start);
  },
};

function isUnused({ graph, project }: FlowView, body: Body): boolean {
  const { key, file, steps } = body;
  if (steps.some(({ action }) => action === Action.Poll)) return false;
  if (graph.isCalled(key)) return false;
  // Of several definitions with one name, only the one that counts is faded.
  if (graph.bodiesOf(key)[0] !== body) return false;
  // The game's code may run what the game defines.
  project.fileAt(file.key);
  return (
    project.workspace.stack(file.key).length < 2 && graph.allBodies(key).every((body) => body.file.rank === file.rank)
  );
}
