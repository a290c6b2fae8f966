import type { FileDiagnostics, SentBytes } from '../../lsp/contract';
import { request } from '../backend';
import { findings, type FlatDiagnostic, flatDiagnostic } from '../calls/findings';
import { displayPath } from '../calls/paths';
import { type ToolContext, ToolError } from '../calls/tool';
import { count } from '../calls/wording';
import type { Change } from './change';
import { askAbout, type Pack } from './send';
import { textOf } from './text';

const SYNTAX_ERROR = 'CW001';
const MOST_SHOWN = 30;

type Reported = { file: string } & Omit<FlatDiagnostic, 'endLine' | 'endColumn'>;

export interface Judgement {
  /** Errors first. */
  added: Reported[];
  removed: Reported[];
  /** The added errors that the caller has not accepted. */
  blocking: Reported[];
  /** The codes of those that it has. */
  accepted: string[];
}

export const NOTHING_FOUND: Judgement = { added: [], removed: [], blocking: [], accepted: [] };

export async function judge(
  context: ToolContext,
  changes: readonly Change[],
  accept: string[] = [],
  toBeWritten: boolean = false,
): Promise<Judgement> {
  const { backend, host, signal } = context;
  const verdict = await askAbout(context, (pack) => {
    const params = { folder: host.folder, changes: changes.map((change) => proposal(change, pack)), toBeWritten };
    return request(backend, 'cwtools/judge', params, signal);
  });
  const { added, removed } = withoutRenamed(
    listed(context, verdict.added),
    listed(context, verdict.removed),
    changes[0]?.renames,
  );
  for (const change of changes) {
    const file = displayPath(context, change.file);
    const isReported = added.some((finding) => finding.file === file && finding.code === SYNTAX_ERROR);
    if ((change.syntaxErrorsAdded ?? 0) > 0 && !isReported) {
      const message = 'The new text has a syntax error, where none is reported. parse_pdx_fragment shows it.';
      added.unshift({ file, line: 0, column: 0, severity: 'error', code: SYNTAX_ERROR, message });
    }
  }
  const codes = accept.map((code) => code.toUpperCase()).filter((code) => code !== SYNTAX_ERROR);
  const errors = added.filter(({ severity }) => severity === 'error');
  return {
    added,
    removed,
    blocking: errors.filter(({ code }) => !codes.includes(code)),
    accepted: [...new Set(codes)].filter((code) => errors.some((error) => error.code === code)),
  };
}

function withoutRenamed(
  added: Reported[],
  removed: Reported[],
  renames: Change['renames'],
): Pick<Judgement, 'added' | 'removed'> {
  if (!renames) return { added, removed };
  const keyOf = ({ file, line, code }: Reported): string => `${file} ${line} ${code}`;
  // A rename moves no line, so the same code on the same line is the same fault.
  const before = new Set(removed.filter(({ message }) => message.includes(renames.from)).map(keyOf));
  const after = new Set(added.filter(({ message }) => message.includes(renames.to)).map(keyOf));
  return {
    added: added.filter((each) => !before.has(keyOf(each))),
    removed: removed.filter((each) => !after.has(keyOf(each))),
  };
}

function proposal(change: Change, pack: Pack): { file: string; text?: string; bytes?: SentBytes } {
  const { file, after, place } = change;
  if (!after) return { file };
  return place === 'buffer' ? { file, text: textOf(change, after) } : { file, bytes: pack(change) };
}

function listed(context: ToolContext, files: FileDiagnostics[]): Reported[] {
  return findings(files).map(({ file, diagnostic }) => ({
    file: displayPath(context, file),
    ...flatDiagnostic(diagnostic),
  }));
}

/** The part of an answer that says what a write does to the diagnostics. */
export function report({ added, removed, blocking, accepted }: Judgement): Record<string, unknown> {
  return {
    validationOk: blocking.length === 0,
    addedCount: added.length,
    removedCount: removed.length,
    lineNumberBase: added.length > 0 ? 0 : undefined,
    diagnostics: [...new Set([...blocking, ...added])].slice(0, MOST_SHOWN),
    acceptedDiagnostics: accepted.length > 0 ? accepted : undefined,
  };
}

export function requirePassed(judgement: Judgement, data: object = {}): void {
  const { blocking } = judgement;
  if (blocking.length === 0) return;
  const [{ file, code, message }] = blocking;
  const codes = [...new Set(blocking.map((finding) => finding.code))];
  const remedy = codes.includes(SYNTAX_ERROR)
    ? 'Mend the syntax; that cannot be accepted.'
    : `Mend the edit. Only if the rules trail the game, repeat the call with acceptDiagnostics: ${JSON.stringify(codes)}.`;
  throw new ToolError(
    'validation_failed',
    `Nothing was written: this would add ${count(blocking.length, 'error')}, first ${code} in ${file}: ${message.replace(/\.$/, '')}. ${remedy}`,
    'error',
    { success: false, ...data, ...report(judgement) },
  );
}
