import { stat } from 'node:fs/promises';
import { Diagnostic, DiagnosticSeverity, Disposable, l10n, languages, Range, Uri, workspace } from 'vscode';
import type { LogEntry } from '../../lsp/contract';
import type { Session } from '../session';
import { askModel, loadedMods } from './ask';

const POLL_MS = 2000;
/** Looking for a log that is not there costs more than watching one. */
const SEARCH_EVERY_MS = 30_000;
const END_OF_LINE = 10_000;

function diagnosticOf({ message, count, line, placedBy, predicted }: LogEntry): Diagnostic {
  const at = Math.min(line ?? 1, 2 ** 30) - 1;
  const text = count > 1 ? l10n.t('{0} ({1} times)', message, count) : message;
  const severity = predicted || placedBy === 'id' ? DiagnosticSeverity.Information : DiagnosticSeverity.Warning;
  return Object.assign(new Diagnostic(new Range(at, 0, at, END_OF_LINE), text, severity), { source: 'error.log' });
}

/** Shows the mod's entries of the game's log in Problems, until their file is saved again. */
export function followGameLog(session: Session): Disposable {
  const problems = languages.createDiagnosticCollection('error.log');
  const logs = new Map<string, { log?: string | null; searched: number; stamp?: string; entries: LogEntry[] }>();
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  /** True when the folder's entries were read anew. */
  async function look(folder: string): Promise<boolean> {
    const state = logs.get(folder) ?? { searched: 0, entries: [] };
    logs.set(folder, state);
    if (!state.log && Date.now() - state.searched > SEARCH_EVERY_MS) {
      state.searched = Date.now();
      state.log = await askModel(session, folder, 'findGameLog', undefined);
    }
    const { log } = state;
    if (!log) return false;
    const stamp = await stat(log).then(({ size, mtimeMs }) => `${size} ${mtimeMs}`, String);
    if (stamp === state.stamp) return false;
    const answer = await askModel(session, folder, 'gameLog', { log, modOnly: true });
    state.stamp = answer?.isComplete ? stamp : undefined;
    state.entries = answer?.entries.filter(({ owner, stale }) => owner === 'mod' && !stale) ?? [];
    return true;
  }

  async function poll(): Promise<void> {
    const folders = loadedMods(session);
    let hasChanged = false;
    for (const folder of logs.keys()) if (!folders.includes(folder)) hasChanged = logs.delete(folder);
    for (const folder of folders) if (await look(folder)) hasChanged = true;
    if (isStopped) return;
    if (hasChanged) {
      // Two opened folders may be served by one model, and then have the same entries.
      const all = new Map([...logs.values()].flatMap(({ entries }) => entries.map((entry) => [entry.message, entry])));
      problems.clear();
      problems.set([...all.values()].map((entry) => [Uri.file(entry.absolutePath!), [diagnosticOf(entry)]]));
    }
    timer = folders.length > 0 ? setTimeout(poll, POLL_MS) : undefined;
  }

  return Disposable.from(
    problems,
    session.onDidChange(() => loadedMods(session).length > 0 && (timer ??= setTimeout(poll))),
    workspace.onDidSaveTextDocument(({ uri }) => problems.delete(uri)),
    new Disposable(() => {
      isStopped = true;
      clearTimeout(timer);
    }),
  );
}
