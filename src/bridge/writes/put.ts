/** Changing one file, on disk or in its buffer. A commit prepares every file before it swaps any in. */
import { chmod, mkdir, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Host } from '../host';
import { displayPath, fileLocked } from '../calls/paths';
import { ToolError } from '../calls/tool';
import { type Change, conflict, requireUnchanged } from './change';
import { errorCode, isHeldOpen, unlessMissing, withRetries } from '../file-errors';
import { bufferEdits, textOf } from './text';

/** Beside the file, so that the rename is atomic; named after the write, so that recovery finds it. */
export const tempFile = (file: string, id: string, index: number): string =>
  join(dirname(file), `.cwtools-${id}-${index}.tmp`);

export async function missingFolders(file: string): Promise<number> {
  const folder = dirname(file);
  return (await unlessMissing(() => stat(folder))) ? 0 : 1 + (await missingFolders(folder));
}

/** Stops at the first that is not empty. */
export async function removeFolders(file: string, count: number): Promise<void> {
  for (let folder = dirname(file); count-- > 0; folder = dirname(folder)) await rmdir(folder).catch(() => {});
}

export async function prepare(host: Host, change: Change, temp: string): Promise<void> {
  if (change.place === 'buffer') return;
  const mode = change.before ? (await withRetries(() => stat(change.file))).mode : undefined;
  // A rename would go through, so the mark has to be honoured here.
  if (mode !== undefined && !(mode & 0o200)) {
    const message = `${displayPath({ host }, change.file)} is marked read-only. Ask the person to unlock it.`;
    throw new ToolError('file_read_only', message, 'denied');
  }
  if (!change.after) return;
  await mkdir(dirname(temp), { recursive: true });
  await writeFile(temp, change.after, { flag: 'wx', flush: true });
  if (mode !== undefined) await chmod(temp, mode).catch(ignoreUnsupported);
}

export async function swap(host: Host, change: Change, temp: string): Promise<void> {
  try {
    await withRetries(async () => {
      const version = await requireUnchanged(host, change);
      if (version !== undefined) return editBuffer(host, change, version);
      return change.after ? rename(temp, change.file) : rm(change.file);
    });
  } catch (error) {
    throw isHeldOpen(error) ? fileLocked(displayPath({ host }, change.file)) : error;
  }
}

async function editBuffer(host: Host, change: Change, version: number): Promise<void> {
  const edits = bufferEdits(textOf(change, change.before), textOf(change, change.after));
  if (!(await host.editor?.edit(change.file, version, edits))) throw conflict(host, change.file);
}

/** Some file systems, such as Windows drives mounted in Linux, have no modes to set. */
function ignoreUnsupported(error: unknown): void {
  if (!['EPERM', 'ENOTSUP', 'ENOSYS'].includes(errorCode(error))) throw error;
}
