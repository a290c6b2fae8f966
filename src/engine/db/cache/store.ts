/** Cache files on disk. A cache is disposable, so every failure here means only "there is none". */
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DefaultSerializer, deserialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';

/** For all projects together. The least recently used go first. */
export const MAX_CACHE_BYTES = 512 * 2 ** 20;
export const MAX_CACHED_PROJECTS = 32;
const CHECKSUM_BYTES = 4;

export function cachePath(folder: string, identity: string): string {
  return join(folder, `${crc32(identity).toString(16).padStart(8, '0')}.bin`);
}

export function readCache(path: string): unknown {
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
export function writeCache(path: string, value: unknown): void {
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
    if (total > MAX_CACHE_BYTES || rank >= MAX_CACHED_PROJECTS) rmSync(path, { force: true });
  }
}
