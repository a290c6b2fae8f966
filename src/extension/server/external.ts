import type { Diagnostic as EditorDiagnostic } from 'vscode';
import { ErrorCodes, type LanguageClient, ResponseError } from 'vscode-languageclient/node';
import { detectProject, isWithin } from '../../engine/setup-api';
import type { Diagnostic, FileDiagnostics, ProjectStatus, Requests, Severity } from '../../lsp/contract';
import { userSettings } from '../settings';

const SEVERITIES: Severity[] = ['error', 'warning', 'info', 'hint'];

/** Another server knows none of our requests. What it has pushed to the editor answers two; the rest is unavailable. */
export function answerForExternal(client: LanguageClient, loading: boolean, method: string, params: unknown): unknown {
  const { folder, file } = params as Requests['cwtools/diagnostics']['params'];
  if (method === 'cwtools/status') return statusOf(folder, loading);
  if (method !== 'cwtools/diagnostics') {
    throw new ResponseError(
      ErrorCodes.MethodNotFound,
      'This needs the bundled language server, and cwtools.server.command names another.',
    );
  }
  const status = statusOf(folder, loading);
  if (loading) return { ready: false, status } satisfies Requests['cwtools/diagnostics']['result'];
  const scope = file ?? status.detection.matchedAt ?? folder;
  const files: FileDiagnostics[] = [];
  client.diagnostics?.forEach((uri, diagnostics) => {
    if (isWithin(scope, uri.fsPath)) files.push({ file: uri.fsPath, diagnostics: diagnostics.map(convert) });
  });
  return { ready: true, status, value: { files, conflicts: [] } } satisfies Requests['cwtools/diagnostics']['result'];
}

function statusOf(folder: string, loading: boolean): ProjectStatus {
  const detection = detectProject(folder, userSettings());
  const message = 'Another language server is in use. Its diagnostics may trail an edit, so ask again after a moment.';
  const notices = [{ id: 'otherServer' as const, message }];
  return { folder, detection, phase: loading ? 'loading' : 'ready', busy: loading, epoch: 0, layers: [], notices };
}

function convert({ range: { start, end }, severity, code, message }: EditorDiagnostic): Diagnostic {
  return {
    range: {
      start: { line: start.line, character: start.character },
      end: { line: end.line, character: end.character },
    },
    severity: SEVERITIES[severity],
    code: String((typeof code === 'object' ? code.value : code) ?? ''),
    message,
    subject: [],
  };
}
