import type { FileDiagnostics } from '../../base/types';
import type { Project } from '../../resolve/project';

const START = { line: 0, character: 0 };

/** Missing rules make sound script look faulty, so the cause is shown. A rule file in the workspace reports itself. */
export function unreadableRules({ rules, workspace }: Project): FileDiagnostics[] {
  return rules.unreadable
    .filter(({ path }) => workspace.find(path)?.kind !== 'rules')
    .map(({ path, reason }) => {
      const message = `These rules cannot be read, so other diagnostics may be wrong or missing: ${reason}`;
      return {
        file: path,
        diagnostics: [{ range: { start: START, end: START }, severity: 'error', code: 'CW600', message }],
      };
    });
}
