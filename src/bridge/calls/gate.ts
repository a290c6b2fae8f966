/** What a workspace of each kind may be asked. Every route checks this at every call. */
import type { Detection } from '../../lsp/contract';
import { ToolError } from './tool';

export function projectRefusal({ kind, reason, candidates }: Detection): ToolError | undefined {
  if (kind === 'unsupported') return new ToolError('project_not_supported', `${reason} Open a mod's folder.`, 'denied');
  if (kind !== 'ambiguous') return undefined;
  return new ToolError('project_ambiguous', `${reason} Open one of: ${candidates?.join(', ')}.`, 'denied');
}

export function readOnlyRefusal(what: string): ToolError {
  const message = `${what} writes, and the bridge is read-only. Only the person can allow writes: in the editor's CWTools status menu, or by starting without --read-only.`;
  return new ToolError('read_only', message, 'denied');
}
