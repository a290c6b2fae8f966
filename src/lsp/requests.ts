import { setImmediate } from 'node:timers/promises';
import { LSPErrorCodes, ResponseError, type CancellationToken, type Connection } from 'vscode-languageserver';
import { explain, needOf } from '../engine/api';
import type { EditOutcome, Engine, FileChange } from '../engine/api';
import { isObject } from '../engine/setup-api';
import type { DiagnosticsReport, Requests, WhenReady } from './contract';
import type { Project } from './project';
import { receive } from './sent-bytes';
import { SqlDatabase } from './sql/database';
import type { Workspace } from './workspace';

type Handlers = {
  [M in keyof Requests]: (
    params: Requests[M]['params'],
    token: CancellationToken,
  ) => Requests[M]['result'] | Promise<Requests[M]['result']>;
};

/** The projects that have been compared with the disk since the last input, which is after every waiting request came. */
let compared = new WeakSet<Project>();

/** Call when input arrives. A burst of requests then costs one look at the disk. */
export function noteInput(): void {
  compared = new WeakSet();
}

/** Answers from a model that agrees with the disk and the editor, or says that there is none yet. */
async function whenReady<T>(
  workspace: Workspace,
  about: { folder: string; file?: string; isRulesAlone?: boolean },
  token: CancellationToken,
  answer: (engine: Engine, project: Project) => T,
): Promise<WhenReady<T>> {
  // News of a write that came before the request may be a turn of the event loop behind it.
  await setImmediate();
  if (about.isRulesAlone) {
    // A patch of the game outdates the rules that were learned from it.
    workspace.projectFor(about)?.refreshLowerLayers();
    workspace.scheduler.wake();
  }
  workspace.replanIfStale();
  const project = workspace.projectFor(about);
  const isCurrent = (): boolean => workspace.projectFor(about) === project && project?.phase === 'ready';
  if (project && isCurrent() && !about.isRulesAlone) {
    if (!compared.has(project)) project.refresh(about.file && project.locate(about.file) ? [about.file] : undefined);
    if (about.file === undefined) compared.add(project);
    workspace.scheduler.slice(project);
    workspace.scheduler.wake();
    while (project.busy && isCurrent() && !token.isCancellationRequested) {
      await workspace.scheduler.nextSlice();
    }
  }
  if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
  if (!project || !isCurrent()) return { ready: false, status: workspace.status(about.folder) };
  return { ready: true, value: answer(project.engine!, project), status: workspace.status(about.folder, project) };
}

function report(workspace: Workspace, engine: Engine, project: Project, asked?: string): DiagnosticsReport {
  if (asked !== undefined) {
    const file = project.locate(asked) ?? asked;
    const diagnostics = engine.diagnostics(file);
    const state = engine.fileState(file);
    return { files: [{ file, diagnostics }], state, conflicts: state.source === 'conflict' ? [file] : [] };
  }
  const conflicts = workspace.documents.all
    .flatMap(({ file, buffer }) => (buffer.dirty && project.locate(file)) || [])
    .filter((file) => engine.fileState(file).source === 'conflict');
  return { files: engine.allDiagnostics(), conflicts };
}

/** Serves the requests of the contract. */
export function answerRequests(connection: Connection, workspace: Workspace): void {
  const handlers: Handlers = {
    'cwtools/status'({ folder }) {
      workspace.replanIfStale();
      return workspace.status(folder);
    },
    'cwtools/diagnostics': (about, token) =>
      whenReady(workspace, about, token, (engine, project) => report(workspace, engine, project, about.file)),
    'cwtools/explain': ({ code }) => explain(code) ?? null,
    'cwtools/refresh'({ files, alone }) {
      const baselineEpoch = workspace.epoch;
      workspace.filesChanged(files?.length ? files : undefined, alone);
      workspace.changed();
      return { baselineEpoch };
    },
    'cwtools/planEdit'({ folder, file, game, edit, bytes: sent, savedBase64 }, token) {
      const bytes = receive(file, sent);
      if (!bytes) return null;
      const saved = savedBase64 === undefined ? undefined : Buffer.from(savedBase64, 'base64');
      const plan = (engine: Engine, project: Project): EditOutcome =>
        engine.planEdit({ file: project.locate(file) ?? file, game, edit, bytes, saved });
      // Only localisation depends on other files, which may have its keys.
      if (edit.kind === 'localise') return whenReady(workspace, { folder }, token, plan);
      const project = workspace.projectFor({ folder, file });
      const status = workspace.status(folder, project);
      if (project?.phase !== 'ready') return { ready: false, status };
      return { ready: true, value: plan(project.engine!, project), status };
    },
    'cwtools/judge'({ folder, changes, toBeWritten }, token) {
      const received: FileChange[] = [];
      for (const { file, text, bytes } of changes) {
        const content = text ?? (bytes ? receive(file, bytes) : null);
        if (content === undefined) return null;
        received.push({ file, content });
      }
      return whenReady(workspace, { folder }, token, (engine, project) => {
        const verdict = engine.judge(
          received.map(({ file, content }) => ({ file: project.locate(file) ?? file, content })),
        );
        project.resume();
        workspace.scheduler.wake();
        // Checking the old text again would be wasted if the new one is about to replace it.
        if (toBeWritten) workspace.scheduler.rest();
        return verdict;
      });
    },
    'cwtools/query'({ folder, name, params }, token) {
      const { file } = (isObject(params) ? params : {}) as { file?: unknown };
      const isRulesAlone = needOf(name, params) === 'rules';
      const about = { folder, file: typeof file === 'string' ? file : undefined, isRulesAlone };
      return whenReady(workspace, about, token, (engine, project) => {
        const located = about.file && project.locate(about.file);
        return engine.query(name, located ? Object.assign({}, params, { file: located }) : params);
      });
    },
    async 'cwtools/sql'({ folder, ...query }, token) {
      const answer = await whenReady(workspace, { folder }, token, (engine, project) => {
        project.sql ??= new SqlDatabase(engine, async () => {
          while (project.busy) await workspace.scheduler.nextSlice();
        });
        return project.sql.query(query, token);
      });
      return answer.ready ? { ...answer, value: await answer.value } : answer;
    },
    async 'cwtools/reload'({ what }) {
      workspace.reload(what);
      if (what === 'rules') await workspace.downloads.ended();
      return null;
    },
  };
  for (const [method, handler] of Object.entries(handlers)) {
    connection.onRequest(method, (params: unknown, token: CancellationToken): unknown =>
      handler(params as never, token),
    );
  }
}
