import { DiagnosticSeverity, DiagnosticTag, type Diagnostic as LspDiagnostic } from 'vscode-languageserver';
import type { Diagnostic, Severity } from '../engine/api';
import { toUri } from './paths';

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export function toLspDiagnostic({ range, severity, code, message, related, fix, fades }: Diagnostic): LspDiagnostic {
  return {
    range,
    severity: SEVERITIES[severity],
    code,
    source: 'cwtools',
    message,
    relatedInformation: related?.map(({ file, range, message }) => ({
      location: { uri: toUri(file), range },
      message,
    })),
    tags: fades ? [DiagnosticTag.Unnecessary] : undefined,
    data: fix,
  };
}
