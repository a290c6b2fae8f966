/** The folder, outside the mod, that holds one mod's audit log, undo journal and lock. */
import { mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Host } from '../host';
import { isAlive } from '../manifests/manifest';
import { modRoot } from '../paths';
import { realPath } from '../real-paths';
import { ToolError } from '../tools/tool';
import { errorCode, sha256 } from './change';
import { WRITE_LIMITS } from './limits';

export function storeOf(context: { host: Host }): string {
  return join(context.host.storage, 'writes', sha256(realPath(modRoot(context))).slice(0, 16));
}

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

/** Keeps other windows and processes out. Call it {@link inTurn}. */
export async function withLock<T>(store: string, job: () => Promise<T>): Promise<T> {
  const lock = join(store, 'lock');
  await acquire(store, lock).catch((error: unknown) => {
    throw error instanceof ToolError ? error : storageFailure(store, error);
  });
  try {
    return await job();
  } finally {
    await rm(lock, { force: true }).catch(() => {});
  }
}

async function acquire(store: string, lock: string): Promise<void> {
  await mkdir(store, { recursive: true, mode: 0o700 });
  for (const deadline = Date.now() + WRITE_LIMITS.lockWaitMs; Date.now() < deadline;) {
    try {
      return await writeFile(lock, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
    if (await isAbandoned(lock)) await rm(lock, { force: true });
    else await delay(25);
  }
  throw new ToolError('write_busy', 'Another window is writing to this mod. Try again in a moment.', 'unavailable');
}

async function isAbandoned(lock: string): Promise<boolean> {
  try {
    const pid = Number(await readFile(lock, 'utf8'));
    const age = Date.now() - (await stat(lock)).mtimeMs;
    // A lock is empty for an instant after it is made.
    if (!(pid > 0)) return age > 1000;
    return pid === process.pid || age > WRITE_LIMITS.lockAgeMs || !isAlive({ pid });
  } catch {
    return false;
  }
}

export function storageFailure(store: string, error: unknown): ToolError {
  const message =
    `Nothing was written, because it could not be recorded for undo in ${store}: ${(error as Error).message}. ` +
    'Free some space there or make it writable, then try again.';
  return new ToolError('storage_unavailable', message, 'unavailable');
}
