/** Cache files on disk. A cache is disposable, so every failure here means only "there is none". */
import {
  appendFileSync,
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';

/** For all projects together. The least recently used go first. */
const MAX_CACHE_BYTES = 1024 * 2 ** 20;
export const MAX_CACHE_FILES = 48;

/** A file is a series of sections. Each has a header, then JSON, and then the bytes of the arrays that the JSON lists. */
const enum Header {
  JsonLength,
  JsonChecksum,
  ArraysLength,
  Width,
}
const HEADER_BYTES = Header.Width * Uint32Array.BYTES_PER_ELEMENT;
const PIECE_BYTES = 4 * 2 ** 20;
const ARRAY_TYPES = [Uint8Array, Int32Array, Float64Array];

type Numbers = Uint8Array | Int32Array | Float64Array;

/** Arrays of one type that are written end to end and read back as one, with no joined copy in memory. */
export class Concatenation<Part extends Numbers> {
  constructor(readonly parts: readonly [Part, ...Part[]]) {}
}

export type ToWrite<Section> = {
  [Field in keyof Section]: Section[Field] | (Section[Field] extends Numbers ? Concatenation<Section[Field]> : never);
};

interface Description {
  identity: string;
  /** The fields that are no typed arrays. */
  fields: object;
  arrays: [field: string, type: number, bytes: number, checksum: number][];
}

/**
 * Sections on disk, which are read one by one. Each is an object whose fields are typed arrays or JSON. The `key`
 * chooses the file, and what another `version` wrote there counts as absent.
 */
export class CacheFile<Sections extends readonly object[]> {
  private readonly path: string;
  private readonly identity: string;

  constructor(folder: string, key: string, version: string) {
    this.path = join(folder, `${crc32(key).toString(16).padStart(8, '0')}.bin`);
    this.identity = key + version;
  }

  /** Another window may replace the file between two reads, so its sections should say which writing they are of. */
  read<Index extends number>(index: Index): Sections[Index] | undefined {
    try {
      const descriptor = openSync(this.path, 'r');
      try {
        if (index === 0) touch(this.path);
        return this.parse(descriptor, index);
      } finally {
        closeSync(descriptor);
      }
    } catch {
      return undefined;
    }
  }

  /**
   * Replaces the file in one step, so another window reads either the old cache or the new one. A game's has over a
   * hundred megabytes, so this yields between pieces. `id` must differ from that of any other writing.
   */
  *write(id: string, sections: { [Index in keyof Sections]: ToWrite<Sections[Index]> }): Generator<void> {
    const draft = `${this.path}.${id}`;
    try {
      mkdirSync(dirname(this.path), { recursive: true });
      for (const section of sections) {
        const description: Description = { identity: this.identity, fields: {}, arrays: [] };
        const arrays: Numbers[] = [];
        for (const [field, value] of Object.entries(section)) {
          const parts = value instanceof Concatenation ? value.parts : ArrayBuffer.isView(value) ? [value] : undefined;
          if (!parts) Object.assign(description.fields, { [field]: value });
          else description.arrays.push([field, ...(yield* describe(parts))]);
          for (const part of parts ?? []) arrays.push(part);
        }
        const json = Buffer.from(JSON.stringify(description));
        const header = Uint32Array.of(json.length, crc32(json), lengthOf(arrays));
        for (const piece of piecesOf([header, json, ...arrays])) yield appendFileSync(draft, piece);
      }
      renameSync(draft, this.path);
      evict(dirname(this.path));
    } catch {
      // Storage that is full or read-only costs only speed.
      discard(draft);
    }
  }

  /** Each array is read straight into memory of its own, so nothing is held twice. Throws unless all is in order. */
  private parse(descriptor: number, index: number): object {
    const { size } = fstatSync(descriptor);
    let position = 0;
    const next = (length: number, checksum?: number): Buffer => {
      if (position + length > size) throw new Error('The cache is cut short.');
      const bytes = Buffer.allocUnsafeSlow(length);
      const isRead = readSync(descriptor, bytes, 0, length, position) === length;
      position += length;
      if (!isRead || (checksum !== undefined && crc32(bytes) !== checksum)) throw new Error('The cache is damaged.');
      return bytes;
    };
    let header = new Uint32Array(next(HEADER_BYTES).buffer);
    for (let skipped = 0; skipped < index; skipped++) {
      position += header[Header.JsonLength] + header[Header.ArraysLength];
      header = new Uint32Array(next(HEADER_BYTES).buffer);
    }
    const json = next(header[Header.JsonLength], header[Header.JsonChecksum]).toString();
    const { identity, fields, arrays } = JSON.parse(json) as Description;
    if (identity !== this.identity) throw new Error('The cache is old.');
    for (const [field, type, length, checksum] of arrays)
      Object.assign(fields, { [field]: new ARRAY_TYPES[type](next(length, checksum).buffer as ArrayBuffer) });
    return fields;
  }
}

const lengthOf = (parts: readonly ArrayBufferView[]): number => parts.reduce((sum, part) => sum + part.byteLength, 0);

function* describe(
  parts: readonly ArrayBufferView[],
): Generator<void, [type: number, bytes: number, checksum: number]> {
  let checksum = 0;
  for (const piece of piecesOf(parts)) yield void (checksum = crc32(piece, checksum));
  return [ARRAY_TYPES.findIndex((each) => parts[0] instanceof each), lengthOf(parts), checksum];
}

/** The bytes of some arrays, in pieces of one size. Each is valid until the next is asked for. */
function* piecesOf(parts: readonly ArrayBufferView[]): Generator<Uint8Array> {
  const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, lengthOf(parts)));
  let length = 0;
  for (const { buffer, byteOffset, byteLength } of parts) {
    for (let done = 0, taken; done < byteLength; done += taken) {
      taken = Math.min(byteLength - done, piece.length - length);
      piece.set(new Uint8Array(buffer, byteOffset + done, taken), length);
      length = (length + taken) % piece.length;
      if (length === 0) yield piece;
    }
  }
  if (length > 0) yield piece.subarray(0, length);
}

function discard(path: string): void {
  try {
    rmSync(path);
  } catch {
    // It was never made.
  }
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
