/** Cache files on disk. A cache is disposable, so every failure here means only "there is none". */
import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { Deserializer, Serializer } from 'node:v8';
import { crc32 } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';

/** For all projects together. The least recently used go first. */
const MAX_CACHE_BYTES = 1024 * 2 ** 20;
export const MAX_CACHE_FILES = 32;

/** A file is a header, then the serialised value, and then the bytes of each typed array in it. */
const enum Header {
  ValueLength,
  ValueChecksum,
  Width,
}
const ARRAY_TYPES = [Uint8Array, Int32Array, Float64Array];
const NOTHING = new Uint8Array(0);

/** One value on disk. Its `key` chooses the file, and what another `version` wrote there counts as absent. */
export class CacheFile<T> {
  private readonly path: string;
  private readonly identity: Buffer;

  constructor(folder: string, key: string, version: string) {
    this.path = join(folder, `${crc32(key).toString(16).padStart(8, '0')}.bin`);
    this.identity = Buffer.from(key + version);
  }

  /** Unless `isWhole`, the arrays that were written as optional are not read, and come back empty. */
  read(isWhole: boolean = true): T | undefined {
    try {
      const descriptor = openSync(this.path, 'r');
      try {
        const value = this.parse(descriptor, isWhole);
        touch(this.path);
        return value;
      } finally {
        closeSync(descriptor);
      }
    } catch {
      return undefined;
    }
  }

  /** Replaces the file in one step, so another window reads either the old cache or the new one. */
  write(value: T, optional: readonly ArrayBufferView[] = []): void {
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      const parts = this.format(value, optional);
      // Joining the parts would double a hundred megabytes. The library then writes the first once more, in place.
      const tmpfileCreated = (path: string): void => parts.forEach((part) => appendFileSync(path, part));
      writeFileAtomic.sync(this.path, Buffer.from(parts[0]), { fsync: false, tmpfileCreated });
      evict(dirname(this.path));
    } catch {
      // Storage that is full or read-only costs only speed.
    }
  }

  private format(value: T, optional: readonly ArrayBufferView[]): Uint8Array[] {
    const arrays: Uint8Array[] = [];
    const serializer = new Serializer();
    writeArraysApart(serializer, (array) => {
      arrays.push(bytesOf(array));
      const type = ARRAY_TYPES.findIndex((each) => array instanceof each);
      return [type, array.byteLength, crc32(bytesOf(array)), Number(optional.includes(array))];
    });
    serializer.writeHeader();
    serializer.writeRawBytes(this.identity);
    serializer.writeValue(value);
    const head = serializer.releaseBuffer();
    return [bytesOf(Uint32Array.of(head.length, crc32(head))), head, ...arrays];
  }

  /** Each array is read straight into memory of its own, so nothing is held twice. Throws unless all is in order. */
  private parse(descriptor: number, isWhole: boolean): T {
    let position = 0;
    const next = (length: number, checksum?: number): Buffer => {
      const bytes = Buffer.allocUnsafeSlow(length);
      const isRead = readSync(descriptor, bytes, 0, length, position) === length;
      position += length;
      if (!isRead || (checksum !== undefined && crc32(bytes) !== checksum)) throw new Error('The cache is damaged.');
      return bytes;
    };
    const header = new Uint32Array(next(Header.Width * Uint32Array.BYTES_PER_ELEMENT).buffer);
    const deserializer = new Deserializer(next(header[Header.ValueLength], header[Header.ValueChecksum]));
    readArraysApart(deserializer, ([type, length, checksum, isOptional]) => {
      const isWanted = isWhole || !isOptional;
      if (!isWanted) position += length;
      return new ARRAY_TYPES[type]((isWanted ? next(length, checksum) : NOTHING).buffer as ArrayBuffer);
    });
    deserializer.readHeader();
    if (!deserializer.readRawBytes(this.identity.length).equals(this.identity)) throw new Error('The cache is old.');
    return deserializer.readValue() as T;
  }
}

type ArrayNote = [type: number, bytes: number, checksum: number, isOptional: number];

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** These hooks are in Node's manual, but not in its types. */
function writeArraysApart(serializer: Serializer, describe: (array: ArrayBufferView) => ArrayNote): void {
  const hooked = Object.assign(serializer, {
    _writeHostObject: (array: ArrayBufferView) => describe(array).forEach((number) => serializer.writeUint32(number)),
  }) as Serializer & { _setTreatArrayBufferViewsAsHostObjects?(isOn: boolean): void };
  hooked._setTreatArrayBufferViewsAsHostObjects?.(true);
}

function readArraysApart(deserializer: Deserializer, load: (note: ArrayNote) => ArrayBufferView): void {
  const number = (): number => deserializer.readUint32();
  Object.assign(deserializer, { _readHostObject: () => load([number(), number(), number(), number()]) });
}

function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A read-only cache still serves.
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
