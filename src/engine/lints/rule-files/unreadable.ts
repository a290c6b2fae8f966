import type { FileDiagnostics } from '../../base/types';
import type { Project } from '../../resolve/project';
import { diagnostic } from '../diagnostic';
import { aboutFile } from '../whole-file';

export const unreadableRuleFile = diagnostic({
  code: 'CW600',
  severity: 'error',
  explanation: 'A rule file or the rules folder cannot be read.',
  advice: 'Remove the cause that the message names, then reload the rules.',
  examples: null,
  message: ({ detail, isInUse }: { detail: string; isInUse?: boolean }) =>
    `${isInUse ? 'These rules cannot be read, so other diagnostics may be wrong or missing' : 'This file was not checked'}: ${detail}`,
  subject: () => [],
});

/** Missing rules make sound script look faulty, so the cause is shown. A rule file in the workspace reports itself. */
export function unreadableRules({ rules, workspace }: Project): FileDiagnostics[] {
  return rules.unreadable
    .filter(({ path }) => workspace.find(path)?.kind !== 'rules')
    .map(({ path, reason }) => ({
      file: path,
      diagnostics: [aboutFile(unreadableRuleFile, { detail: reason, isInUse: true })],
    }));
}
