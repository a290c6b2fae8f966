/** Faults in a `[command]` of a text. */
import { anyOf, quote } from '../../base/quote';
import { Phase } from '../../db/summary';
import type { CommandFault } from '../../resolve/localisation/verdict';
import type { Project } from '../../resolve/project';
import { diagnostic } from '../diagnostic';
import { fault, type Fault } from '../report';
import { textExamples } from '../text-examples';

const EXPECTED = {
  variable: 'variable that is set anywhere',
  command: 'command, scripted localisation or variable',
  scope: 'scope, link or saved event target',
};

const unknownStep = diagnostic({
  code: 'CW226',
  severity: 'error',
  topic: 'localisation',
  explanation:
    'A step of a `[command]` is unknown. A warning when it may be prose, a variable, or defined by a missing game.',
  advice: 'Correct its spelling, or define the scripted localisation, variable or event target.',
  examples: textExamples('a: "[Root.GetNmae]"', 'a: "[Root.GetName]"'),
  message: ({ word, expected }: { word: string; expected: keyof typeof EXPECTED }) =>
    `${quote(word)} is no ${EXPECTED[expected]}`,
  subject: ({ word }) => [word],
});

const misplacedLink = diagnostic({
  code: 'CW260',
  severity: 'error',
  topic: 'localisation',
  explanation: 'A link in a `[command]` is used from the wrong scope.',
  advice: 'Put a link before it that leads to a scope which it takes.',
  examples: textExamples('a: "[Root.Capital.Capital.GetName]"', 'a: "[Root.Capital.GetName]"'),
  message: ({ word, scope, accepted }: { word: string; scope: string; accepted: string[] }) =>
    `${quote(word)} cannot follow a ${scope}; it needs a ${anyOf(accepted)}`,
  subject: ({ word }) => [word],
});

const unknownMember = diagnostic({
  code: 'CW266',
  severity: 'warning',
  topic: 'localisation',
  explanation:
    "Imperator, CK3, Victoria 3: a data type has no such member in the rules' dump of the game. Information when it is like no other member.",
  advice:
    'Correct its spelling. The dump may be older than the game: with the game loaded, what its own texts use counts too.',
  examples: {
    ...textExamples('a: "[GetPlayer.GetNmae]"', 'a: "[GetPlayer.GetName]"'),
    path: 'localization/a_l_english.yml',
    game: 'vic3',
  },
  message: ({ word, type }: { word: string; type: string }) =>
    `The rules' list of data types has no ${quote(word)} on ${type}`,
  subject: ({ word }) => [word],
});

export function faultOfCommand(project: Project, word: string, found: CommandFault): Fault {
  const { names, rules, sets } = project;
  const { severity } = found;
  if (found.kind === 'misplacedLink') {
    const accepted = found.accepted.map((each) => rules.scopes.name(each));
    return fault(misplacedLink, { word, scope: rules.scopes.name(found.scope), accepted }, { severity });
  }
  const { slip } = found;
  if (found.kind === 'unknownMember')
    return fault(unknownMember, { word, type: found.type }, { severity, suggest: () => slip });
  const set = found.expected === 'variable' ? rules.sets.get('value', 'variable').id : sets.scriptedLocalisation;
  const suggest = (): string | undefined =>
    slip ?? project.matcher(Phase.Check).suggestions.member(set, names.id(word));
  return fault(unknownStep, { word, expected: found.expected }, { severity, suggest });
}
