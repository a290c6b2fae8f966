/**
 * The game's version of each file that a mod replaces, as it was when the mod's copy last caught up with it. These are
 * user data: once the game has patched, they cannot be had again. `docs/upkeep.md` gives the format.
 */
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { ToolError } from '../calls/tool';
import type { Host } from '../host';
import { sha256 } from '../writes/change';
import { unlessMissing } from '../file-errors';
import { modKey } from '../writes/store';

const VERSION = 1;
const HASH = z.string().regex(/^[0-9a-f]{64}$/);
const RECORD = z.object({
  base: HASH,
  /** The size and times of the game's file when it last held `base`, which spare reading it. */
  stamp: z.string().optional(),
  /** The merge that led to `base`. If it is taken back, `previous` counts again. */
  merge: z.object({ previous: HASH, fileBefore: HASH, writeId: z.string() }).optional(),
});
const INDEX = z.object({ version: z.literal(VERSION), files: z.record(z.string(), RECORD) });

export type Kept = z.infer<typeof RECORD>;

const hashesIn = (files: Map<string, Kept>): string[] =>
  [...files.values()].flatMap(({ base, merge }) => (merge ? [base, merge.previous] : base));

export class KeptCopies {
  /** By the path in the mod, in lower case. */
  readonly files: Map<string, Kept>;

  private constructor(
    private readonly folder: string,
    private saved: Record<string, Kept>,
  ) {
    this.files = new Map(Object.entries(saved));
  }

  static async open(context: { host: Host }): Promise<KeptCopies> {
    const folder = join(context.host.storage, 'kept', modKey(context));
    const file = join(folder, 'index.json');
    const text = await unlessMissing(() => readFile(file, 'utf8'));
    try {
      return new KeptCopies(folder, text === undefined ? {} : INDEX.parse(JSON.parse(text)).files);
    } catch {
      const message = `${file} is damaged, or from a newer version. Update CWTools Bridge, or move that file away to start anew.`;
      throw new ToolError('storage_unavailable', message, 'unavailable');
    }
  }

  /** Undefined when the copy is missing or damaged. */
  async read(hash: string): Promise<Buffer | undefined> {
    const bytes = await readFile(this.fileOf(hash))
      .then(promisify(gunzip))
      .catch(() => undefined);
    return bytes && sha256(bytes) === hash ? bytes : undefined;
  }

  /** Stores the bytes, and gives the hash by which a record names them. */
  async add(bytes: Buffer): Promise<string> {
    const hash = sha256(bytes);
    if (existsSync(this.fileOf(hash))) return hash;
    await mkdir(this.folder, { recursive: true });
    await writeFileAtomic(this.fileOf(hash), await promisify(gzip)(bytes), { fsync: false });
    return hash;
  }

  async save(): Promise<void> {
    const files = Object.fromEntries(this.files);
    if (JSON.stringify(files) === JSON.stringify(this.saved)) return;
    await writeFileAtomic(join(this.folder, 'index.json'), JSON.stringify({ version: VERSION, files }));
    const needed = new Set(hashesIn(this.files));
    const spare = hashesIn(new Map(Object.entries(this.saved))).filter((hash) => !needed.has(hash));
    this.saved = files;
    for (const hash of spare) await rm(this.fileOf(hash), { force: true });
  }

  private fileOf(hash: string): string {
    return join(this.folder, `${hash}.gz`);
  }
}
