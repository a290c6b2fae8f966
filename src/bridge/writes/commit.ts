import { EventEmitter } from 'node:events';
import { relative } from 'node:path';
import { request } from '../backend';
import { readOnlyRefusal } from '../calls/gate';
import type { Host } from '../host';
import { forwardSlashes, modRoot } from '../calls/paths';
import { type ToolContext, ToolError } from '../calls/tool';
import { audit } from './audit';
import { type Change, hashOf, requireUnchanged } from './change';
import { Journal, type WriteRecord } from './journal';
import { withLock } from './lock';
import { missingFolders, prepare, swap, tempFile } from './put';
import { recordedFile, rollBack, rollBackUnfinished } from './recovery';
import { errorCode } from '../file-errors';
import { storageFailure, storeOf, turnsEnded } from './store';

export type Intent = Pick<WriteRecord, 'tool' | 'summary' | 'accepted' | 'undoes'>;

/** Emits a mod's store folder after each write to that mod. */
export const commits = new EventEmitter().setMaxListeners(0);

const stopped = new WeakSet<Host>();

/** Refuses this host's writes from now on, and resolves once a commit that is under way has ended or rolled back. */
export function stopWrites(host: Host): Promise<void> {
  stopped.add(host);
  return turnsEnded();
}

export function requireWritesOn({ host, signal }: ToolContext): void {
  signal.throwIfAborted();
  if (stopped.has(host))
    throw new ToolError('write_busy', 'Nothing was written: the bridge is stopping.', 'unavailable');
  if (host.settings().readOnly) throw readOnlyRefusal('This call');
}

/** Makes all of the changes or none, and records them. Call it in turn, with changes that have been judged. */
export async function commit(context: ToolContext, intent: Intent, changes: readonly Change[]): Promise<WriteRecord> {
  const { host, backend } = context;
  const store = storeOf(context);
  requireWritesOn(context);
  // Buffers go last: a failure on disk then leaves no trace in the person's undo history.
  const ordered = changes.toSorted((a, b) => Number(a.place === 'buffer') - Number(b.place === 'buffer'));
  const record = await withLock(context, (lost) => commitLocked(context, intent, ordered, lost));
  commits.emit(store);
  // Not awaited: later questions queue behind it, and a server that has died reads the disk when it starts again.
  const files = changes.map(({ file }) => file);
  request(backend, 'cwtools/refresh', { folder: host.folder, files, alone: true }).catch(() => {});
  return record;
}

async function commitLocked(
  context: ToolContext,
  intent: Intent,
  changes: Change[],
  lockLost: AbortSignal,
): Promise<WriteRecord> {
  const { host, client } = context;
  const store = storeOf(context);
  const journal = new Journal(store);
  const mayContinue = (): void => {
    requireWritesOn(context);
    lockLost.throwIfAborted();
  };
  const inStorage = <T>(step: Promise<T>): Promise<T> =>
    step.catch((error: unknown) => Promise.reject(error instanceof ToolError ? error : storageFailure(store, error)));

  mayContinue();
  await inStorage(rollBackUnfinished(context, store));
  const id = await inStorage(journal.nextId());
  const files: WriteRecord['files'] = [];
  for (const change of changes) {
    const { file, place, encoding, before, after } = change;
    const path = forwardSlashes(relative(modRoot(context), file));
    if ((await recordedFile(context, path)) !== file) throw new ToolError('conflict', `${path} now leads elsewhere.`);
    await requireUnchanged(host, change);
    const newFolders = await missingFolders(file);
    files.push({ path, place, encoding, before: hashOf(before), after: hashOf(after), newFolders });
  }
  const record: WriteRecord = { version: 1, id, time: new Date().toISOString(), client, ...intent, files };
  const event = { id, client, ...intent, files: files.map(({ path }) => path) };

  // If this fails too, the next write clears up.
  const forget = (): Promise<void> => journal.remove(id).catch(() => {});

  await journal.begin(record, changes).catch(async (error: unknown) => {
    await forget();
    throw storageFailure(store, error);
  });
  let audited = false;
  try {
    for (const step of [prepare, swap]) {
      for (const [index, change] of changes.entries()) {
        mayContinue();
        await step(host, change, tempFile(change.file, id, index));
      }
    }
    mayContinue();
    await inStorage(audit(store, { event: 'written', ...event }));
    audited = true;
    await inStorage(journal.finish(id));
  } catch (error) {
    await rollBack(context, journal, record).catch((cause: unknown) => {
      throw rollBackFailure(error, cause);
    });
    await forget();
    if (audited) await audit(store, { event: 'rolled_back', ...event }).catch(() => {});
    throw error instanceof ToolError || context.signal.aborted ? error : writeFailure(error);
  }
  await journal.prune().catch((error: Error) => host.log(`The undo journal could not be pruned: ${error.message}`));
  return record;
}

function writeFailure(error: unknown): ToolError {
  const cause = errorCode(error) === 'ENOSPC' ? 'the disk is full' : (error as Error).message;
  return new ToolError('commit_failed', `The write failed and every file is as it was: ${cause}.`);
}

function rollBackFailure(error: unknown, cause: unknown): ToolError {
  const message =
    `The write failed (${(error as Error).message}) and could not be taken back yet (${(cause as Error).message}). ` +
    'The old contents are kept, and are restored before the next write or at the next start.';
  return new ToolError('rollback_pending', message);
}
