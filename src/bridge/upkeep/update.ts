/** Carries a patch of the game, or of a dependency, into the files that the mod replaces. */
import { readFileSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { type Answer, ask } from '../calls/model';
import { displayPath, pathInMod, readFailure } from '../calls/paths';
import { type ToolContext, ToolError } from '../calls/tool';
import { count } from '../calls/wording';
import type { Update, UpdatedFile, UpdateOptions } from '../host';
import { type Change, sha256 } from '../writes/change';
import { commit } from '../writes/commit';
import { writablePath } from '../writes/confine';
import { judge, NOTHING_FOUND } from '../writes/judge';
import { inTurn } from '../writes/store';
import { textOf } from '../writes/text';
import { pastWrites } from '../writes/undo';
import { exclusively } from '../writes/write';
import { KeptCopies } from './kept-copies';

export const UPDATE_TOOL = 'update_overrides';

/** Of the game's files, in one request. A large mod's versions would be a message of over 100 MB. */
const BATCH_BYTES = 2 ** 20;

/** A file that the mod replaces, or did before the patch. */
interface Replaced {
  absolute: string;
  file: string;
  key: string;
  /** Set where the file beneath has changed. A side that is undefined has no such file. */
  patch?: { base?: Buffer; theirs?: Buffer };
  isCopyLost?: boolean;
  isFirstSeen?: boolean;
}

/** Waiting for each step of a read takes several times as long as the read, and a large mod replaces thousands of files. */
function read(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw readFailure(file, error);
  }
}

/** Compares the game with the kept copies, and keeps one of each file that has none. */
async function findReplaced(context: ToolContext, kept: KeptCopies, from?: string): Promise<Replaced[]> {
  const hasMerges = [...kept.files.values()].some(({ merge }) => merge);
  const undone = new Set((hasMerges ? await pastWrites(context) : []).flatMap(({ id, undone }) => (undone ? id : [])));
  const found: Replaced[] = [];
  for (const { file: absolute, current, old } of await ask(context, 'replacedTexts', { from })) {
    const file = displayPath(context, absolute);
    const each: Replaced = { absolute, file, key: file.toLowerCase() };
    let record = kept.files.get(each.key);
    if (!current && !old && !record) continue;
    found.push(each);
    // Version control takes a merge back as well as our undo does.
    if (record?.merge && (undone.has(record.merge.writeId) || sha256(read(absolute)) === record.merge.fileBefore))
      kept.files.set(each.key, (record = { base: record.merge.previous }));

    const stats = current ? await stat(current) : undefined;
    const stamp = stats && `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    if (!old && stamp && stamp === record?.stamp) continue;
    const theirs = current ? read(current) : undefined;
    if (old) each.patch = { base: read(old), theirs };
    else if (theirs && (!record || sha256(theirs) === record.base)) {
      each.isFirstSeen = !record;
      kept.files.set(each.key, { ...record, base: await kept.add(theirs), stamp });
    } else if (record) {
      each.patch = { base: await kept.read(record.base), theirs };
      each.isCopyLost = !each.patch.base;
    }
  }
  return found;
}

/** Keeps the copies that are missing. The answer differs whenever a patch has changed another set of files. */
export function patchFingerprint(context: ToolContext): Promise<string> {
  return inTurn(context, async () => {
    const kept = await KeptCopies.open(context);
    const replaced = await findReplaced(context, kept);
    await kept.save();
    return replaced.flatMap(({ key, patch }) => (patch ? `${key} ${sha256(patch.theirs ?? '')}` : [])).join();
  });
}

/** Without `write` it changes nothing in the mod. With it, all clean merges are one write, and conflicts stay as they are. */
export function update(context: ToolContext, options: UpdateOptions): Promise<Update> {
  const changesAnything = options.write || options.resolved?.length;
  return (changesAnything ? exclusively : inTurn)(context, () => updateInTurn(context, options));
}

async function updateInTurn(context: ToolContext, { from, write, resolved = [] }: UpdateOptions): Promise<Update> {
  const kept = await KeptCopies.open(context);
  const replaced = await findReplaced(context, kept, from);
  for (const given of resolved) {
    const key = displayPath(context, pathInMod(context, given)).toLowerCase();
    const each = replaced.find((other) => other.key === key);
    if (!each) throw new ToolError('invalid_arguments', `${given} replaces no file of the game or a dependency.`);
    if (each.patch?.theirs) kept.files.set(key, { base: await kept.add(each.patch.theirs) });
    else if (each.patch) kept.files.delete(key);
    each.patch = undefined;
  }

  const files = new Map(replaced.map((each): [Replaced, UpdatedFile] => [each, stateBeforeMerge(each)]));
  const merges = await mergeAll(context, replaced);
  const previews = new Map<string, string>();
  const merged: (Change & { key: string; before: Buffer; base: Buffer; theirs: Buffer })[] = [];
  for (const { each, base, ours, theirs, state, base64, encoding, added, removed } of merges) {
    const { file, key } = each;
    const after = Buffer.from(base64, 'base64');
    files.set(each, { file, state, ...(added.length + removed.length > 0 && { added, removed }) });
    if (state !== 'unchanged') previews.set(file, textOf({ place: 'disk', encoding }, after));
    if (state === 'merged')
      merged.push({
        file: await writablePath(context, each.absolute),
        place: 'disk',
        before: ours,
        after,
        encoding,
        key,
        base,
        theirs,
      });
    // A preview against a folder that the user names decides nothing, since the folder may be the wrong one.
    if (write || !from) kept.files.set(key, { base: await kept.add(state === 'unchanged' ? theirs : base) });
  }
  await kept.save();

  const { added: diagnostics, blocking } = merged.length > 0 ? await judge(context, merged) : NOTHING_FOUND;
  let writeId: string | undefined;
  if (write && merged.length > 0) {
    const unsaved = merged.find(({ file }) => context.host.editor?.buffer(file)?.dirty);
    if (unsaved)
      throw new ToolError('conflict', `Nothing was written: save ${displayPath(context, unsaved.file)} first.`);
    // The new text is the game's own, so an error in it is reported and does not stop the write.
    const accepted = blocking.length > 0 ? [...new Set(blocking.map(({ code }) => code))] : undefined;
    const summary = `Merge the game's patch into ${count(merged.length, 'file')}`;
    const { id } = await commit(context, { tool: UPDATE_TOOL, summary, accepted }, merged);
    for (const { key, before, base, theirs } of merged) {
      const merge = { previous: sha256(base), fileBefore: sha256(before), writeId: id };
      kept.files.set(key, { base: await kept.add(theirs), merge });
    }
    await kept.save();
    writeId = id;
  }
  const listed = [...files.values()];
  const firstSeen = replaced.filter(({ isFirstSeen }) => isFirstSeen).length;
  return { summary: summaryOf(listed, firstSeen, writeId), files: listed, diagnostics, writeId, previews };
}

/** A file that both games have. */
interface Due {
  each: Replaced;
  base: Buffer;
  theirs: Buffer;
}

function batchesOf(replaced: Replaced[]): Due[][] {
  const batches: Due[][] = [];
  let room = 0;
  for (const each of replaced) {
    const { base, theirs } = each.patch ?? {};
    if (!base || !theirs) continue;
    if (room <= 0) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches[batches.length - 1].push({ each, base, theirs });
    room -= theirs.length;
  }
  return batches;
}

type Merged = Due & { ours: Buffer } & Answer<'mergeFiles'>[number];

/** Two batches are under way at a time, so that the server merges one while the next is read and sent. */
async function mergeAll(context: ToolContext, replaced: Replaced[]): Promise<Merged[]> {
  const waiting = batchesOf(replaced).entries();
  const done: Merged[][] = [];
  const work = async (): Promise<void> => {
    for (const [index, batch] of waiting) done[index] = await mergeBatch(context, batch);
  };
  await Promise.all([work(), work()]);
  return done.flat();
}

async function mergeBatch(context: ToolContext, batch: Due[]): Promise<Merged[]> {
  const versions = batch.map((due) => ({ ...due, ours: read(due.each.absolute) }));
  const files = versions.map(({ each, base, ours, theirs }) => ({
    file: each.absolute,
    base: base.toString('base64'),
    ours: ours.toString('base64'),
    theirs: theirs.toString('base64'),
  }));
  const merges = await ask(context, 'mergeFiles', { files });
  return versions.map((each, index) => ({ ...each, ...merges[index] }));
}

function stateBeforeMerge({ file, patch, isCopyLost }: Replaced): UpdatedFile {
  if (patch && !patch.theirs) return { file, state: 'gone' };
  if (isCopyLost)
    return { file, state: 'conflict', note: "The kept copy of the game's old file is missing or damaged." };
  return { file, state: 'unchanged' };
}

function summaryOf(files: UpdatedFile[], firstSeen: number, writeId: string | undefined): string {
  const amount = (wanted: UpdatedFile['state']): number => files.filter(({ state }) => state === wanted).length;
  return (
    `Of ${count(files.length, 'replaced text file')}: ${amount('merged')} ${writeId ? 'merged and written' : 'can be merged'}, ` +
    `${amount('conflict')} in conflict, ${amount('gone')} gone from the game, ${amount('unchanged')} unchanged.` +
    (firstSeen > 0 ? ` ${firstSeen} had no kept copy until now, so earlier patches to them cannot be seen.` : '')
  );
}
