/** Asking the language server about the project. Tools and native commands share these. */
import type { ProjectStatus, QueryName, QueryParams, QueryResult, WhenReady } from '../../lsp/contract';
import { request } from '../backend';
import { type ToolContext, ToolError } from './tool';

/** The model is still being built. Each route turns this into its own way of saying so. */
export class StillLoading extends Error {
  constructor(readonly status: ProjectStatus) {
    const { progress, phase } = status;
    const step = progress ? `${progress.step} ${progress.done} of ${progress.total}` : phase;
    super(`The project is still loading (${step}), so there is no answer yet. Ask again in a moment.`);
  }
}

export async function projectStatus(context: ToolContext): Promise<ProjectStatus> {
  const { backend, host, signal } = context;
  return (context.status = await request(backend, 'cwtools/status', { folder: host.folder }, signal));
}

/** Why there is no model, as the error to throw. */
export function notReady(status: ProjectStatus): Error {
  if (status.phase === 'failed') {
    return new ToolError('load_failed', `The project could not be loaded: ${status.error}`, 'unavailable');
  }
  if (status.phase === 'idle') return new ToolError('project_not_supported', status.detection.reason, 'denied');
  return new StillLoading(status);
}

/** The value of an answer that needs the model. Throws when there is none, so it never passes for an empty result. */
export function readyValue<T>(context: ToolContext, answer: WhenReady<T>): T {
  context.status = answer.status;
  if (!answer.ready) throw notReady(answer.status);
  return answer.value;
}

export async function query<Q extends QueryName>(
  context: ToolContext,
  name: Q,
  params: QueryParams<Q>,
): Promise<Awaited<QueryResult<Q>>> {
  const { backend, host, signal } = context;
  const answer = await backend.send('cwtools/query', { folder: host.folder, name, params }, signal);
  return readyValue(context, answer as WhenReady<Awaited<QueryResult<Q>>>);
}
