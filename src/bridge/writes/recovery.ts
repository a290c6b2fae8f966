/** Taking back a write that did not finish, whether it failed just now or its process was killed. */
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Host } from '../host';
import { modRoot } from '../calls/paths';
import { ToolError } from '../calls/tool';
import { audit } from './audit';
import { type Change, currentContent, diskContent, hashOf } from './change';
import { contentPath, isPackFile, packFile, settingsFile } from './confine';
import { Journal, type WriteRecord } from './journal';
import { withLock } from './lock';
import { prepare, removeFolders, swap, tempFile } from './put';
import { withRetries } from '../file-errors';
import { inTurn, storeOf } from './store';

/** A journal's paths are confined afresh: the record may be garbled, and a folder may have become a link. */
export async function recordedFile(context: { host: Host }, path: string): Promise<string> {
  const file = resolve(modRoot(context), path);
  if (isPackFile(context, file)) return packFile(context, file);
  const isSettings = file === resolve(context.host.folder, '.vscode/settings.json');
  return isSettings ? settingsFile(context.host) : contentPath(context, path);
}

/** Restores each file that holds what the write put there. One that was edited since is left alone. */
export async function rollBack(context: { host: Host }, journal: Journal, record: WriteRecord): Promise<string[]> {
  const { host } = context;
  const restored: string[] = [];
  const failures: unknown[] = [];
  for (const [index, entry] of [...record.files.entries()].reverse()) {
    try {
      const file = await recordedFile(context, entry.path);
      const temp = tempFile(file, record.id, index);
      await withRetries(() => rm(temp, { force: true }));
      const { place, bytes } =
        entry.place === 'disk'
          ? { place: entry.place, bytes: await diskContent(host, file) }
          : await currentContent(host, file);
      if (place === entry.place && hashOf(bytes) === entry.after) {
        const change: Change = { file, place, before: bytes, after: await journal.content(record, index, 'before') };
        // What reached the disk is taken back there, even if the person has begun to type in that file.
        const hands = place === 'disk' ? withoutEditor(host) : host;
        await prepare(hands, change, temp);
        await swap(hands, change, temp);
        restored.push(entry.path);
      }
      await removeFolders(file, entry.newFolders);
    } catch (error) {
      if (error instanceof ToolError && !['file_locked', 'read_failed'].includes(error.code)) {
        host.log(`${entry.path} was not restored after the unfinished write ${record.id}: ${error.message}`);
      } else failures.push(error);
    }
  }
  // These may pass, so the record stays for another try.
  if (failures.length > 0) throw failures[0];
  return restored;
}

const withoutEditor = (host: Host): Host => Object.create(host, { editor: { value: undefined } }) as Host;

/** Call it with the lock held. No write begins before this has passed, so only the newest can be unfinished. */
export async function rollBackUnfinished(context: { host: Host }, store: string): Promise<void> {
  const journal = new Journal(store);
  const id = await unfinished(journal);
  if (!id) return;
  const record = await journal.read(id, 'pending');
  if (record === 'damaged') {
    context.host.log(`Write ${id} did not finish and its record is damaged. The old contents are in ${store}.`);
    return journal.finish(id);
  }
  if (!record) return journal.remove(id);
  const files = await rollBack(context, journal, record);
  await journal.remove(id);
  context.host.log(`Rolled back the unfinished write ${id} (${record.tool}).`);
  await audit(store, { event: 'rolled_back', id, client: record.client, tool: record.tool, files });
}

async function unfinished(journal: Journal): Promise<string | undefined> {
  const id = (await journal.ids()).at(-1);
  return id && (await journal.read(id)) === undefined ? id : undefined;
}

/** Call it {@link inTurn}, before reading what a write will build on. It takes the lock only when there is work. */
export async function recover(context: { host: Host }): Promise<void> {
  const store = storeOf(context);
  if (await unfinished(new Journal(store))) await withLock(context, () => rollBackUnfinished(context, store));
}

/** Never rejects. In read-only mode the work waits for the first write. */
export async function recoverAtStart(host: Host): Promise<void> {
  try {
    if (!host.settings().readOnly) await inTurn({ host }, () => recover({ host }));
  } catch (error) {
    host.log(`An unfinished write could not be rolled back yet: ${(error as Error).message}`);
  }
}
