/** Keeps the commits of all windows and processes to one mod apart, whatever storage each of them uses. */
import { mkdir } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import type { Host } from '../host';
import { ToolError } from '../calls/tool';
import { WRITE_LIMITS } from './limits';
import { errorCode } from '../file-errors';
import { modKey } from './store';

const POLL_MS = 25;
const RENEW_MS = 1000;

/** Not `os.tmpdir()`: that follows the environment, and MCP clients start their servers with a reduced one. */
export function lockPath(context: { host: Host }): string {
  const folder = process.platform === 'win32' ? join(userInfo().homedir, 'AppData', 'Local', 'Temp') : '/tmp';
  return join(folder, `cwtools-bridge-${modKey(context)}.lock`);
}

/** The job's signal aborts if this process stalled for so long that another took the lock over. */
export async function withLock<T>(context: { host: Host }, job: (lost: AbortSignal) => Promise<T>): Promise<T> {
  const path = lockPath(context);
  const lost = new AbortController();
  const release = await acquire(path, () => lost.abort(busy())).catch((error: Error) => {
    if (errorCode(error) === 'ELOCKED') throw busy();
    const message = `Nothing was written, because the mod's lock ${path} cannot be taken: ${error.message}.`;
    throw new ToolError('storage_unavailable', message, 'unavailable');
  });
  try {
    return await job(lost.signal);
  } finally {
    // A lock that stays behind goes stale.
    await release().catch(() => {});
  }
}

async function acquire(path: string, onCompromised: () => void): Promise<() => Promise<void>> {
  // The library hooks the process's signals when it is loaded, which a process that never writes can do without.
  const { lock } = await import('proper-lockfile');
  await mkdir(dirname(path), { recursive: true });
  return lock(path, {
    lockfilePath: path,
    realpath: false,
    stale: WRITE_LIMITS.lockStaleMs,
    update: RENEW_MS,
    retries: { retries: Math.ceil(WRITE_LIMITS.lockWaitMs / POLL_MS), factor: 1, minTimeout: POLL_MS },
    onCompromised,
  });
}

function busy(): ToolError {
  const message = 'Another window or process is writing to this mod. Nothing was written. Try again in a moment.';
  return new ToolError('write_busy', message, 'unavailable');
}
