import { IntList } from '../../base/int-list';
import { Reference } from '../../db/name-index';
import type { EntryResults } from '../../db/summary';
import type { Project } from '../../resolve/project';
import type { Entry, LocalisationTable } from '../../syntax/localisation';
import type { SourceFile } from '../../vfs/source-file';
import { diagnostic } from '../diagnostic';
import type { Lint } from '../lint';
import type { Report } from '../report';
import { AS_THE_PARSER_SAYS, syntaxError } from '../whole-file';
import { checkDuplicateKeys } from './duplicate-keys';
import { checkEntries, REPORTED } from './entries';
import { textExamples } from '../text-examples';
import { checkHeader } from './header';

const strayQuote = diagnostic({
  code: 'CW268',
  severity: 'warning',
  topic: 'localisation',
  explanation: 'A localisation text has a quote at one end only, or words after the closing one.',
  advice: 'Put the whole text between two quotes, on one line.',
  examples: textExamples('a: "Hello', 'a: "Hello"'),
  ...AS_THE_PARSER_SAYS,
});

const references = new IntList();

/** Returns the file's references. */
export function checkLocalisation(
  project: Project,
  file: SourceFile,
  report: Report,
  lints: readonly Lint[],
): Int32Array {
  const table = project.table(file);
  for (const problem of table.problems) {
    report.addParserProblem(problem.kind === 'syntax' ? syntaxError : strayQuote, problem);
  }
  const isYml = project.game.localisation.format === 'yml';
  if (isYml) checkHeader(project, file, report);
  references.length = 0;
  const outcomes = new Int32Array(table.count);
  const known = project.summary(file).entryResults;
  if (known && table.edit?.of.deref() === known.table) checkEdited(project, file, known, outcomes, report, lints);
  else checkEntries(project, file, 0, table.count, report, references, outcomes, lints);
  const found = references.cut();
  project.summary(file).entryResults = isYml
    ? { table, outcomes, references: found, lookups: project.tracker.soFar() }
    : undefined;
  if (project.isReported(file)) checkDuplicateKeys(project, file, report);
  return found;
}

/** Checks the entries that an edit touched, and those with diagnostics, whose places may have moved. */
function checkEdited(
  project: Project,
  file: SourceFile,
  known: EntryResults,
  outcomes: Int32Array,
  report: Report,
  lints: readonly Lint[],
): void {
  const { steps } = project.table(file).edit as NonNullable<LocalisationTable['edit']>;
  for (const lookup of known.lookups) project.tracker.repeat(lookup);
  steps.reduce((before, { first, oldAfter, newAfter }, i) => {
    const after = i === steps.length - 1 ? outcomes : new Int32Array(before.length + newAfter - oldAfter);
    after.set(before.subarray(0, first));
    after.set(before.subarray(oldAfter), newAfter);
    return after;
  }, known.outcomes);
  for (let entry: Entry = 0; entry < outcomes.length; entry++) {
    if (outcomes[entry] !== REPORTED) report.unchecked += outcomes[entry];
    else checkEntries(project, file, entry, entry + 1, report, references, outcomes, lints);
  }
  references.length = 0;
  for (const [step, { first, newAfter, start, oldEnd, newEnd }] of steps.entries()) {
    const before = step === 0 ? known.references : references.cut();
    references.pushAll(before.subarray(0, firstFrom(before, start)));
    checkEntries(project, file, first, newAfter, report, references, outcomes, lints);
    const moved = references.length;
    references.pushAll(before.subarray(firstFrom(before, oldEnd)));
    const { items, length } = references;
    for (let i = moved + Reference.Offset; i < length; i += Reference.Width) items[i] += newEnd - oldEnd;
  }
}

/** References are in the order of their lines. */
function firstFrom(list: Int32Array, offset: number): number {
  let low = 0;
  for (let high = list.length / Reference.Width; low < high;) {
    const middle = (low + high) >> 1;
    if (list[middle * Reference.Width + Reference.Offset] < offset) low = middle + 1;
    else high = middle;
  }
  return low * Reference.Width;
}
