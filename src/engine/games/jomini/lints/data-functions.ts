/** The `[data functions]` in texts and `.gui` files, judged by the rules' dump and by what the game itself uses. */
import { quote } from '../../../base/quote';
import { isDeclared, lacksDefinition, nearestIn, slipIn, type OwnSet } from '../../../lints/declared-names';
import { diagnostic } from '../../../lints/diagnostic';
import type { Lint, TextSource } from '../../../lints/lint';
import { faultOfCommand } from '../../../lints/localisation/commands';
import { textExamples } from '../../../lints/text-examples';
import { CONCEPTS, gatherConcepts, requireMarkup, unknownMarkup } from '../../../lints/localisation/markup';
import { dataCommands } from '../../../resolve/localisation/data-commands';
import { dataTypesOf } from '../../../resolve/localisation/data-types';
import { parseDataExpression, type DataStep } from '../../../syntax/data-expression';
import { Markup, MarkupScanner } from '../../../syntax/markup';
import type { Span } from '../../../syntax/tree';

/** The capitalised words in the game's own data functions, and the macros of every layer. */
export const DATA_WORDS = '{data word}';

const examples = (invalid: string, valid: string): ReturnType<typeof textExamples> => ({
  ...textExamples(`a: "${invalid}"`, `a: "${valid}"`),
  path: 'localization/a_l_english.yml',
  game: 'vic3',
});

export const malformedExpression = diagnostic({
  code: 'CW349',
  severity: 'error',
  topic: 'syntax',
  explanation: 'The brackets, parentheses, commas or quotes of a data function do not match.',
  advice: 'Close each `(`, `[` and quote, and put a comma between arguments.',
  examples: examples('[Not(GetPlayer.IsValid]', '[Not(GetPlayer.IsValid)]'),
  message: ({ expected }: { expected: string }) => `This data function needs ${expected} here`,
  subject: () => [],
  editsTitle: () => 'Close it',
});

const unknownFunction = diagnostic({
  code: 'CW350',
  severity: 'warning',
  topic: 'reference',
  explanation: "A data function is a slip away from one that the rules' dump has, or the game itself uses.",
  advice: 'Correct its spelling.',
  examples: examples('[GetPlyaer.GetName]', '[GetPlayer.GetName]'),
  message: ({ word }: { word: string }) => `There is no data function ${quote(word)}`,
  subject: ({ word }) => [word],
});

const wrongCount = diagnostic({
  code: 'CW351',
  severity: 'warning',
  explanation: "A data function gets more or fewer arguments than the rules' dump gives it.",
  advice: "Pass as many as the message says, unless the game's own files differ too.",
  examples: {
    ...examples('[Not(A, B)]', '[Not(A)]'),
    beside: { 'rules/data_types_common.txt': 'Not( Arg0 )\nDefinition type: Global function\nReturn type: bool' },
  },
  message: ({ word, counts, given }: { word: string; counts: number[]; given: number }) =>
    `${quote(word)} takes ${counts.join(' or ')} ${counts.join() === '1' ? 'argument' : 'arguments'}, not ${given}`,
  subject: ({ word }) => [word],
});

export const dataFunctions: Lint = {
  reports: [malformedExpression, unknownFunction, wrongCount, unknownMarkup],
  facts: {
    'common/game_concepts': gatherConcepts,
    data_binding(view) {
      for (const { valueText } of view.root.all('macro.definition'))
        view.declare(DATA_WORDS, valueText.split('(')[0].trim());
    },
  },
  learnsFromTexts: [[DATA_WORDS, /[.[(]([A-Z][a-z]\w+)(?=[\].(|),])/g]],
  checkText(source, text, start) {
    if (text.includes('[')) checkExpressions(source, { start, end: start + text.length });
  },
};

/** Returns how many there are in a span of the file. */
export function checkExpressions(source: TextSource, { start, end }: Span): number {
  const { project, file, report } = source;
  const { bytes } = project.workspace.content(file);
  const scanner = new MarkupScanner(bytes).open(start, end);
  let count = 0;
  for (let markup = scanner.next(); markup !== Markup.None; markup = scanner.next()) {
    if (markup !== Markup.Command) continue;
    count++;
    const text = bytes.toString('latin1', scanner.nameStart, scanner.nameEnd);
    // The game fills in a `$KEY$` first.
    if (text.includes('$')) continue;
    const { chains, problem } = parseDataExpression(text, scanner.nameStart);
    if (!problem) {
      for (const chain of chains) checkChain(source, chain, chain === chains[0] && file.kind === 'localisation');
      const [[first, second]] = chains;
      const format = bytes.toString('latin1', scanner.nameEnd, scanner.end);
      const isConcept = first.name.startsWith('concept_') || (/^[a-z]/.test(first.name) && format.includes('E'));
      if (isConcept && !second && first.argumentCount === 0)
        requireMarkup(source, CONCEPTS, first.name.replace(/(?<=^concept_.*)_desc$/, ''), first);
    } else if (/^[\w.]+\(|^[\w.]+\)$/.test(text)) {
      // Any other words in brackets may be prose.
      const { at, expected } = problem;
      const edits = at === scanner.nameEnd && expected.includes(')') ? [{ start: at, end: at, text: ')' }] : undefined;
      report.add(malformedExpression, { start: at, end: at + 1 }, { expected }, { edits });
    }
  }
  return count;
}

/** The members in the outer chain of a text are judged with its other commands. */
function checkChain(source: TextSource, chain: DataStep[], isJudged: boolean): void {
  const { project, file, report } = source;
  const dump = dataTypesOf(project.rules);
  const spellings = chain.map(({ name }) => project.names.spelling(name));
  const fault = dump && dataCommands(project.names, dump)(spellings, false).fault;
  for (const [index, step] of chain.entries()) {
    const { name: word, argumentCount: given } = step;
    checkLiteral(source, step, index === 0);
    const counts = dump?.argumentCounts.get(word);
    // A dump gives some functions none of their arguments.
    if (counts?.some(Boolean) && given > 0 && !counts.includes(given))
      report.add(wrongCount, step, { word, counts, given });
    if (fault?.step === index) {
      if (!isJudged && !isUsedByGame(source, word))
        report.addAt({ file, start: step.start, end: step.end }, faultOfCommand(project, word, fault));
    } else if (/^[A-Z][a-z]/.test(word) && !dump?.words.has(word) && !isUsedByGame(source, word)) {
      const slip = dump?.slipOf(word) ?? (project.plan.closedWorld ? slipIn(project, DATA_WORDS, word) : undefined);
      if (slip) report.add(unknownFunction, step, { word }, { suggest: () => slip });
    }
  }
}

function checkLiteral(source: TextSource, { name, literal }: DataStep, isGlobal: boolean): void {
  const { project, report } = source;
  if (!literal || !/^\w+$/.test(literal.text)) return;
  if (name === 'Concept') requireMarkup(source, CONCEPTS, literal.text, literal);
  const type = isGlobal ? typeFetchedBy(source, name) : undefined;
  if (!type || !lacksDefinition(project, type, literal.text)) return;
  // CK3's `GetTrait` also takes a group, such as `lunatic` for `lunatic_1`.
  if (type === 'trait' && !lacksDefinition(project, type, `${literal.text}_1`)) return;
  const suggest = (): string | undefined => nearestIn(project, `<${type}>`, literal.text);
  report.add(unknownMarkup, literal, { what: type.replaceAll('_', ' '), name: literal.text }, { suggest });
}

/** `GetLawType('x')` and `GetTitleByKey('x')` fetch a definition of the type that they are named after. */
function typeFetchedBy({ project }: TextSource, name: string): string | undefined {
  if (name === 'GetDefine') return undefined;
  const noun = /^Get([A-Z]\w+?)(ByKey|WithKey)?$/.exec(name)?.[1];
  const whole = noun?.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  return [whole, whole?.replace(/_type$/, '')].find((each) => project.rules.types.some((type) => type.name === each));
}

/** The dump trails the game. A file that overrides one of the game's hides what that one uses. */
export function isUsedByGame({ project, file }: TextSource, word: string, set: OwnSet = DATA_WORDS): boolean {
  if (isDeclared(project, set, word)) return true;
  project.fileAt(file.key);
  const [lowest] = project.workspace.stack(file.key);
  return (
    lowest?.layer.origin === 'vanilla' && lowest !== file && project.workspace.content(lowest).bytes.includes(word)
  );
}
