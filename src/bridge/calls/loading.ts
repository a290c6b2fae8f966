/** Waiting for the language server to start and for the project to load. */
import { setTimeout as delay } from 'node:timers/promises';
import type { ProjectStatus } from '../../lsp/contract';
import { LIMITS } from '../limits';
import { projectStatus, StillLoading } from './project';
import { type ToolContext, ToolError } from './tool';

const POLL_MS = 50;

export function isLoading({ phase }: ProjectStatus): boolean {
  return phase === 'rules' || phase === 'loading';
}

function serverIsComing(error: unknown): boolean {
  return error instanceof ToolError && (error.data as { retryable?: boolean } | undefined)?.retryable === true;
}

/** The status once loading has ended, or as it is after `waitMs`. */
export async function statusAfterLoad(context: ToolContext, waitMs: number): Promise<ProjectStatus> {
  for (const deadline = Date.now() + waitMs; ; await delay(POLL_MS, undefined, { signal: context.signal })) {
    try {
      const status = await projectStatus(context);
      if (!isLoading(status) || Date.now() >= deadline) return status;
    } catch (error) {
      if (!serverIsComing(error) || Date.now() >= deadline) throw error;
    }
  }
}

/** Runs `job`, and once more after the load if it came too early. A job that fails in that way has changed nothing. */
export async function onceLoaded<T>(context: ToolContext, job: () => Promise<T>): Promise<T> {
  const { signal } = context;
  const wasRunning = context.backend.active;
  try {
    return await job();
  } catch (error) {
    const metLoad = error instanceof StillLoading || (error instanceof ToolError && error.code === 'project_loading');
    if (!metLoad && (wasRunning || !serverIsComing(error))) throw error;
  }
  // A read replaces the caller's signal with one for its own time limit.
  context.signal = signal;
  await statusAfterLoad(context, LIMITS.loadWaitMs);
  return job();
}
