/** The folder, outside the mod, that holds one mod's audit log and undo journal, and the queue of its writes. */
import { join } from 'node:path';
import type { Host } from '../host';
import { modRoot } from '../calls/paths';
import { realPath } from '../real-paths';
import { ToolError } from '../calls/tool';
import { sha256 } from './change';

/** The same for every spelling of the mod's path, and through links. */
export const modKey = (context: { host: Host }): string => sha256(realPath(modRoot(context))).slice(0, 16);

export const storeOf = (context: { host: Host }): string => join(context.host.storage, 'writes', modKey(context));

const queues = new Map<string, Promise<unknown>>();

/** Runs after every earlier job for this mod has ended, so that what a write read and judged still holds. */
export function inTurn<T>(context: { host: Host }, job: () => Promise<T>): Promise<T> {
  const store = storeOf(context);
  const result = (queues.get(store) ?? Promise.resolve()).then(job);
  queues.set(
    store,
    result.catch(() => {}),
  );
  return result;
}

/** Resolves when every job that has been queued so far has ended. */
export async function turnsEnded(): Promise<void> {
  await Promise.all(queues.values());
}

export function storageFailure(store: string, error: unknown): ToolError {
  const message =
    `Nothing was written, because it could not be recorded for undo in ${store}: ${(error as Error).message}. ` +
    'Free some space there or make it writable, then try again.';
  return new ToolError('storage_unavailable', message, 'unavailable');
}
