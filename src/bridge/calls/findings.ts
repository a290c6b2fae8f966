/** Diagnostics as flat lists, for the tools and the native commands. */
import type { Diagnostic, DiagnosticsReport, EditVerdict, FileDiagnostics, Severity } from '../../lsp/contract';
import { request } from '../backend';
import { readyValue } from './project';
import { type ToolContext, ToolError } from './tool';
import { displayPath } from './paths';

export type Finding = { file: string; diagnostic: Diagnostic };

export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info', 'hint'];

/** Current: the server looks at the disk and at unsaved edits first. */
export async function diagnosticsReport(context: ToolContext, file?: string): Promise<DiagnosticsReport> {
  const { backend, host, signal } = context;
  return readyValue(context, await request(backend, 'cwtools/diagnostics', { folder: host.folder, file }, signal));
}

/** What these texts would change, judged together. A file without text is deleted. */
export async function judgeTexts(
  context: ToolContext,
  changes: { file: string; text?: string }[],
): Promise<EditVerdict> {
  if (new Set(changes.map(({ file }) => file)).size < changes.length) {
    throw new ToolError('invalid_arguments', 'A file is named twice. Give each once, with its whole text.');
  }
  const { backend, host, signal } = context;
  return readyValue(context, (await request(backend, 'cwtools/judge', { folder: host.folder, changes }, signal))!);
}

/** The most severe first, and otherwise in the order of the files. */
export function findings(files: readonly FileDiagnostics[]): Finding[] {
  const all = files.flatMap(({ file, diagnostics }) => diagnostics.map((diagnostic) => ({ file, diagnostic })));
  return SEVERITIES.flatMap((severity) => all.filter(({ diagnostic }) => diagnostic.severity === severity));
}

export function severityCounts(all: readonly Finding[]): { errorCount: number; warningCount: number } {
  const of = (severity: Severity): number => all.filter(({ diagnostic }) => diagnostic.severity === severity).length;
  return { errorCount: of('error'), warningCount: of('warning') };
}

export interface FlatDiagnostic {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  severity: string;
  code: string;
  message: string;
}

/** Lines and columns are 0-based. */
export function flatDiagnostic({ range: { start, end }, severity, code, message }: Diagnostic): FlatDiagnostic {
  return {
    line: start.line,
    column: start.character,
    endLine: end.line,
    endColumn: end.character,
    severity,
    code,
    message,
  };
}

export function conflictWarnings(context: ToolContext, { conflicts }: DiagnosticsReport): string[] {
  return conflicts
    .slice(0, 10)
    .map(
      (file) =>
        `Conflict: ${displayPath(context, file)} changed on disk while it has unsaved changes in the editor. This answer is about the editor's text, until the person saves or reverts it.`,
    );
}
