/** Cache files on disk. A cache is disposable, so every failure here means only "there is none". */
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DefaultSerializer, deserialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';

/** For all projects together. The least recently used go first. */
const MAX_CACHE_BYTES = 1024 * 2 ** 20;
export const MAX_CACHE_FILES = 32;
const CHECKSUM_BYTES = 4;

/** One value on disk. Its `key` chooses the file, and what another `version` wrote there counts as absent. */
export class CacheFile<T> {
  private readonly path: string;
  private readonly identity: string;

  constructor(folder: string, key: string, version: string) {
    this.path = join(folder, `${crc32(key).toString(16).padStart(8, '0')}.bin`);
    this.identity = key + version;
  }

  read(): T | undefined {
    const stored = readCache(this.path) as { identity: string; value: T } | undefined;
    return stored?.identity === this.identity ? stored.value : undefined;
  }

  write(value: T): void {
    writeCache(this.path, { identity: this.identity, value });
  }
}

function readCache(path: string): unknown {
  try {
    const bytes = readFileSync(path);
    const body = bytes.subarray(0, -CHECKSUM_BYTES);
    if (crc32(body) !== bytes.readUInt32LE(body.length)) return undefined;
    const value: unknown = deserialize(body);
    touch(path);
    return value;
  } catch {
    return undefined;
  }
}

function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A read-only cache still serves.
  }
}

/** Replaces the file in one step, so another window reads either the old cache or the new one. */
function writeCache(path: string, value: unknown): void {
  try {
    const serializer = new DefaultSerializer();
    serializer.writeHeader();
    serializer.writeValue(value);
    serializer.writeRawBytes(Buffer.alloc(CHECKSUM_BYTES));
    const bytes = serializer.releaseBuffer();
    bytes.writeUInt32LE(crc32(bytes.subarray(0, -CHECKSUM_BYTES)), bytes.length - CHECKSUM_BYTES);
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, bytes, { fsync: false });
    evict(dirname(path));
  } catch {
    // Storage that is full or read-only costs only speed.
  }
}

function evict(folder: string): void {
  const entries = readdirSync(folder).map((name) => ({
    path: join(folder, name),
    stats: statSync(join(folder, name)),
  }));
  let total = 0;
  for (const [rank, { path, stats }] of entries.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries()) {
    total += stats.size;
    if (total > MAX_CACHE_BYTES || rank >= MAX_CACHE_FILES) rmSync(path, { force: true });
  }
}
