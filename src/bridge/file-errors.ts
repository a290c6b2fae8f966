/** Windows refuses to read or rename a file that a scanner, an indexer or the game has open. Mostly that soon passes. */
import { setTimeout as delay } from 'node:timers/promises';

const RETRY_MS = [10, 30, 100, 300, 600];

export const errorCode = (error: unknown): string => (error as NodeJS.ErrnoException | undefined)?.code ?? '';
export const isHeldOpen = (error: unknown): boolean => ['EBUSY', 'EPERM', 'EACCES'].includes(errorCode(error));
export const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(errorCode(error));
const isOutOfHandles = (error: unknown): boolean => ['EMFILE', 'ENFILE', 'EAGAIN'].includes(errorCode(error));

/** Repeats a file operation for about a second, while it fails for a reason that may pass. */
export async function withRetries<T>(step: () => Promise<T>): Promise<T> {
  for (const pause of RETRY_MS) {
    try {
      return await step();
    } catch (error) {
      if (!isHeldOpen(error) && !isOutOfHandles(error)) throw error;
    }
    await delay(pause);
  }
  return step();
}

/** Undefined only when there is no such file or folder. One that cannot be read is an error. */
export function unlessMissing<T>(read: () => Promise<T>): Promise<T | undefined> {
  return withRetries(read).catch((error: unknown) => (isMissing(error) ? undefined : Promise.reject(error)));
}
