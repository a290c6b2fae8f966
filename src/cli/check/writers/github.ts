import { sep } from 'node:path';
import type { Writer } from '../report';
import { fromHere, summaryLines } from './text';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice', hint: 'notice' };

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** Workflow commands, which GitHub Actions shows as annotations. */
export const writeGithub: Writer = ({ root, diagnostics, summary }) => {
  const annotations = diagnostics.map(({ file, line, column, endLine, endColumn, severity, code, message }) => {
    const path = escapeProperty(fromHere(root, file).replaceAll(sep, '/'));
    // GitHub takes columns only within one line.
    const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : '';
    const place = `file=${path},line=${line},endLine=${endLine}${columns}`;
    return `::${COMMANDS[severity]} ${place},title=${code}::${escapeData(message)}`;
  });
  // The runner also acts on `##[command]` anywhere in a line, and these lines quote the mod.
  return [...annotations, ...summaryLines(summary).map((line) => line.replaceAll('##[', '## ['))].join('\n');
};
