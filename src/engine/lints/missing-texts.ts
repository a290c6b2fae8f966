/** Keys that script or a text refers to, and that a language lacks. */
import { quote } from '../base/quote';
import type { Diagnostic, FixHint } from '../base/types';
import type { Project } from '../resolve/project';
import type { SourceFile } from '../vfs/source-file';
import { diagnostic, show } from './diagnostic';
import { isHidden } from './suppression';
import { textExamples } from './text-examples';

type Missing = { key: string; language: string };

const languageTitle = (language: string): string =>
  language.replace(/(^|_)(.)/g, (_, gap: string, letter: string) => (gap && ' ') + letter.toUpperCase());

const MISSING = {
  topic: 'localisation',
  advice: 'Look for the key under another spelling. If there is none, add the text in that language.',
  fix: ({ key, language }: Missing): FixHint => ({ kind: 'addLocalisation', key, language }),
} as const;

export const missingText = diagnostic({
  ...MISSING,
  code: 'CW100',
  severity: 'warning',
  explanation: 'A localisation key is missing in a selected language.',
  examples: { invalid: 'a = { tooltip = helo }', valid: 'a = { tooltip = hello }' },
  message: ({ key, language }: Missing) => `${quote(key)} has no ${languageTitle(language)} localisation`,
  subject: ({ key, language }) => [key, language],
});

export const missingReference = diagnostic({
  ...MISSING,
  code: 'CW225',
  severity: 'error',
  explanation: 'A `$reference$` names no key of that language. A warning for a plain word, which the game may fill in.',
  examples: textExamples('a: "$helo$"', 'a: "$hello$"'),
  message: ({ key, language }: Missing) =>
    `The reference ${quote(`$${key}$`)} names no ${languageTitle(language)} text`,
  subject: ({ key, language }) => [`$${key}$`, language],
});

/** What a file's check found missing, unless it is hidden. `file` is where that shows. */
export function missingTextsIn(project: Project, checked: SourceFile): (Diagnostic & Missing & { file: SourceFile })[] {
  return project.summary(checked).reported.flatMap((reported) => {
    const { code, args, suppressed } = reported;
    if (suppressed || (code !== missingText.code && code !== missingReference.code)) return [];
    const file = (reported.in === undefined ? undefined : project.workspace.find(reported.in)) ?? checked;
    return isHidden(project.plan.settings, file, code) ? [] : [{ ...show(reported), ...(args as Missing), file }];
  });
}
