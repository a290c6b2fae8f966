/** Windows refuses a rename while a scanner, an indexer or the game has the file open; mostly that soon passes. */
import { setTimeout as delay } from 'node:timers/promises';
import { errorCode } from './change';

const RETRY_MS = [10, 30, 100, 300, 600];

export const isHeldOpen = (error: unknown): boolean => ['EBUSY', 'EPERM', 'EACCES'].includes(errorCode(error) ?? '');

export async function whenReleased<T>(step: () => Promise<T>): Promise<T> {
  for (const pause of RETRY_MS) {
    try {
      return await step();
    } catch (error) {
      if (!isHeldOpen(error)) throw error;
    }
    await delay(pause);
  }
  return step();
}
