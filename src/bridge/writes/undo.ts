import type { Host } from '../host';
import { type ToolContext, ToolError } from '../calls/tool';
import { type Change, currentContent, hashOf, sameBytes } from './change';
import { commit } from './commit';
import { damaged, Journal, type WriteRecord } from './journal';
import { removeFolders } from './put';
import { recordedFile } from './recovery';
import { storeOf } from './store';
import { hasBom, savedBytes, textOf } from './text';
import { exclusively } from './write';

export interface PastWrite {
  id: string;
  /** Undefined when it is damaged. */
  record?: WriteRecord;
  undone: boolean;
}

/** Newest first. An undo is not listed; it marks the write that it took back. */
export async function pastWrites(context: { host: Host }): Promise<PastWrite[]> {
  const journal = new Journal(storeOf(context));
  const ids = (await journal.ids()).reverse();
  const records = await Promise.all(ids.map((id) => journal.read(id)));
  const undone = new Set(records.map((record) => (record === 'damaged' ? undefined : record?.undoes)));
  return records.flatMap((record, index): PastWrite[] => {
    const write = { id: ids[index], undone: undone.has(ids[index]) };
    if (record === 'damaged') return [write];
    return record && !record.undoes ? [{ ...write, record }] : [];
  });
}

/** Takes back one write, by default the caller's last, or else anyone's. It restores what was there, so is not judged. */
export function undo(context: ToolContext, id?: string): Promise<{ record: WriteRecord; changes: Change[] }> {
  return exclusively(context, async () => {
    const record = await choose(context, id);
    const journal = new Journal(storeOf(context));
    const reversals: Change[] = [];
    for (const index of record.files.keys()) reversals.push(await reversal(context, journal, record, index));
    const changes = reversals.filter(({ before, after }) => !sameBytes(before, after));
    await commit(context, { tool: 'undo_last_write', summary: `Undo ${record.summary}`, undoes: record.id }, changes);
    for (const [index, { file }] of reversals.entries()) await removeFolders(file, record.files[index].newFolders);
    return { record, changes };
  });
}

async function choose(context: ToolContext, id?: string): Promise<WriteRecord> {
  const all = await pastWrites(context);
  const standing = all.filter(({ undone }) => !undone);
  // A damaged one may be the caller's, and passing over it would undo a write that was not meant.
  const chosen = id
    ? standing.find((write) => write.id === id)
    : (standing.find(({ record }) => !record || record.client === context.client) ?? standing[0]);
  if (chosen?.record) return chosen.record;
  if (chosen) {
    const other = standing.find(({ record }) => record)?.record;
    throw damaged(chosen.id, other ? ` The last sound one, "${other.summary}", has writeId ${other.id}.` : '');
  }
  if (!id) throw new ToolError('nothing_to_undo', 'There is no write to undo.');
  const isKnown = all.some((write) => write.id === id);
  throw new ToolError(
    'nothing_to_undo',
    isKnown ? `Write ${id} has been undone already.` : `The journal holds no write ${id}.`,
  );
}

async function reversal(context: ToolContext, journal: Journal, record: WriteRecord, index: number): Promise<Change> {
  const entry = record.files[index];
  const file = await recordedFile(context, entry.path);
  const { place, bytes } = await currentContent(context.host, file);
  const original = await journal.content(record, index, 'before');
  const becomes = (after: Buffer | null): Change => ({ file, place, encoding: entry.encoding, before: bytes, after });
  if (place === entry.place && [entry.after, entry.before].includes(hashOf(bytes))) return becomes(original);

  // An edited buffer has been saved since. Its text must go back in the encoding that it was saved in.
  if (entry.place === 'buffer' && place === 'disk' && bytes) {
    const isMarked = hasBom(bytes);
    const saved = (content: Buffer | null): Buffer | undefined =>
      savedBytes(textOf(entry, content), isMarked ? 'utf8' : (entry.encoding ?? 'utf8'), isMarked);
    const restored = saved(original);
    const written = saved(await journal.content(record, index, 'after'));
    if (restored && (written?.equals(bytes) || restored.equals(bytes))) return becomes(restored);
  }
  const message =
    `${entry.path} was edited after write ${record.id} (${record.summary}), and undoing would discard that. ` +
    'Nothing was changed. Undo later writes first, or reverse the edit with edit_script.';
  throw new ToolError('conflict', message);
}
