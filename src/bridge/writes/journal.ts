/**
 * The undo journal: a folder for each write, with every file's content before and after.
 * Its description is `pending.json` until the write is whole, and `record.json` from then on.
 */
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { ToolError } from '../calls/tool';
import { type Change, sha256 } from './change';
import { WRITE_LIMITS } from './limits';
import { unlessMissing, withRetries } from '../file-errors';

const RECORD = z.object({
  version: z.literal(1),
  id: z.string(),
  time: z.string(),
  client: z.string(),
  tool: z.string(),
  summary: z.string(),
  accepted: z.array(z.string()).optional(),
  undoes: z.string().optional(),
  files: z.array(
    z.object({
      /** Relative to the mod. */
      path: z.string(),
      place: z.enum(['disk', 'buffer']),
      encoding: z.enum(['utf8', 'windows-1252']).optional(),
      /** SHA-256 of the content; null for no file. */
      before: z.string().nullable(),
      after: z.string().nullable(),
      /** How many of the file's folders the write made. */
      newFolders: z.number(),
    }),
  ),
});

export type WriteRecord = z.infer<typeof RECORD>;
export type Side = 'before' | 'after';
type Stage = 'pending' | 'record';

/** Sizes of finished writes, which never change. */
const sizes = new Map<string, number>();

export class Journal {
  private readonly folder: string;

  constructor(store: string) {
    this.folder = join(store, 'undo');
  }

  /** Oldest first. */
  async ids(): Promise<string[]> {
    const names = (await unlessMissing(() => readdir(this.folder))) ?? [];
    return names.filter((name) => /^\d{13}$/.test(name)).sort();
  }

  /** The time in milliseconds, or more if the clock has gone back. */
  async nextId(): Promise<string> {
    return String(Math.max(Date.now(), Number((await this.ids()).at(-1) ?? 0) + 1)).padStart(13, '0');
  }

  /** Once this has resolved, the write can be rolled back whatever happens. */
  async begin(record: WriteRecord, changes: readonly Change[]): Promise<void> {
    const folder = join(this.folder, record.id);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const [index, { before, after, encoding }] of changes.entries()) {
      const writes = [
        before && writeFile(join(folder, `${index}.before`), before, { flush: true }),
        // Needed only to show a diff, and to recognise a buffer that has been saved since.
        after && encoding && writeFile(join(folder, `${index}.after`), after),
      ];
      // Neither may still be running when a failure is cleared up.
      await Promise.allSettled(writes);
      await Promise.all(writes);
    }
    await writeFile(join(folder, 'draft.json'), JSON.stringify(record), { flush: true });
    await withRetries(() => rename(join(folder, 'draft.json'), this.description(record.id, 'pending')));
  }

  async finish(id: string): Promise<void> {
    await withRetries(() => rename(this.description(id, 'pending'), this.description(id, 'record')));
  }

  async remove(id: string): Promise<void> {
    // The description goes first, so that a half-removed write is never taken for a whole one.
    for (const stage of ['pending', 'record'] as const)
      await withRetries(() => rm(this.description(id, stage), { force: true }));
    await withRetries(() => rm(join(this.folder, id), { recursive: true, force: true }));
    sizes.delete(join(this.folder, id));
  }

  /** Undefined when the write is not at this stage. */
  async read(id: string, stage: Stage = 'record'): Promise<WriteRecord | 'damaged' | undefined> {
    const text = await unlessMissing(() => readFile(this.description(id, stage), 'utf8'));
    if (text === undefined) return undefined;
    try {
      const record = RECORD.parse(JSON.parse(text));
      return record.id === id ? record : 'damaged';
    } catch {
      return 'damaged';
    }
  }

  async content(record: WriteRecord, index: number, side: Side): Promise<Buffer | null> {
    const hash = record.files[index][side];
    if (hash === null) return null;
    const bytes = await unlessMissing(() => readFile(join(this.folder, record.id, `${index}.${side}`)));
    if (bytes && sha256(bytes) === hash) return bytes;
    throw damaged(record.id);
  }

  /** Drops the oldest writes past the limits. The newest always stays. */
  async prune(): Promise<void> {
    let bytes = 0;
    for (const [age, id] of (await this.ids()).reverse().entries()) {
      bytes += await this.sizeOf(id);
      if (age > 0 && (age >= WRITE_LIMITS.undoWrites || bytes > WRITE_LIMITS.undoBytes)) await this.remove(id);
    }
  }

  private async sizeOf(id: string): Promise<number> {
    const folder = join(this.folder, id);
    let size = sizes.get(folder);
    if (size === undefined) {
      const files = await Promise.all((await readdir(folder)).map((name) => stat(join(folder, name))));
      sizes.set(folder, (size = files.reduce((sum, file) => sum + file.size, 0)));
    }
    return size;
  }

  private description(id: string, stage: Stage): string {
    return join(this.folder, id, `${stage}.json`);
  }
}

export function damaged(id: string, advice: string = ''): ToolError {
  const message = `The undo record of write ${id} is damaged, so that write cannot be undone. Nothing was changed.${advice}`;
  return new ToolError('journal_damaged', message);
}
