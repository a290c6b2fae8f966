/** Reads a zip in place. A game's DLC has gigabytes of them, and the libraries that need no waiting take a whole file. */
import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';
import { leavesItsFolder } from './reach';

export interface ZipEntry {
  /** With forward slashes. It never leads out of the zip's folder. */
  path: string;
  size: number;
  packedSize: number;
  isDeflated: boolean;
  /** Of its local header. */
  offset: number;
}

const MAX_FILES = 50_000;
const END_MARK = Buffer.from('PK\x05\x06', 'latin1');
const END_BYTES = 22;
const ZIP64_LOCATOR = { mark: 0x07064b50, bytes: 20 };
const DIRECTORY_ENTRY = { mark: 0x02014b50, bytes: 46 };
const LOCAL_HEADER = { mark: 0x04034b50, bytes: 30 };
const IN_ZIP64 = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];

type Read = (offset: number, length: number) => Buffer;

/** The zip is sound, but is not taken. */
class Refusal extends Error {}

function reading<T>(zip: string, work: (read: Read, size: number) => T): T {
  let descriptor: number | undefined;
  try {
    const file = (descriptor = openSync(zip, 'r'));
    const { size } = fstatSync(file);
    return work((offset, length) => {
      const bytes = offset + length <= size ? Buffer.allocUnsafe(length) : undefined;
      if (!bytes || readSync(file, bytes, 0, length, offset) < length) throw new Error('it ends too soon');
      return bytes;
    }, size);
  } catch (error) {
    const { message } = error as Error;
    const why = error instanceof Refusal ? message : `is damaged or cannot be read (${message})`;
    throw new Error(`${zip} ${why}`, { cause: error });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

const longAt = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));

function centralDirectory(read: Read, size: number): Buffer {
  const tailBytes = Math.min(size, ZIP64_LOCATOR.bytes + END_BYTES + 0xffff);
  const tail = read(size - tailBytes, tailBytes);
  const end = tailBytes < END_BYTES ? -1 : tail.lastIndexOf(END_MARK, tailBytes - END_BYTES);
  if (end < 0) throw new Error('it has no directory');
  const locator = end - ZIP64_LOCATOR.bytes;
  if (locator < 0 || tail.readUInt32LE(locator) !== ZIP64_LOCATOR.mark)
    return read(tail.readUInt32LE(end + 16), tail.readUInt32LE(end + 12));
  const record = read(longAt(tail, locator + 8), 56);
  return read(longAt(record, 48), longAt(record, 40));
}

/** Takes those numbers that did not fit their field from the Zip64 block of `extra`. */
function widened(numbers: number[], extra: Buffer): number[] {
  if (!numbers.includes(IN_ZIP64)) return numbers;
  let at = 0;
  while (extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  at -= 4;
  return numbers.map((number) => (number === IN_ZIP64 ? longAt(extra, (at += 8)) : number));
}

/** Its files. Throws a sentence that starts with the zip's path. */
export function zipEntries(zip: string): ZipEntry[] {
  return reading(zip, (read, zipSize) => {
    const directory = centralDirectory(read, zipSize);
    const entries: ZipEntry[] = [];
    for (let rest = directory; rest.length > 0;) {
      if (rest.readUInt32LE(0) !== DIRECTORY_ENTRY.mark) throw new Error('its directory is broken');
      const nameEnd = DIRECTORY_ENTRY.bytes + rest.readUInt16LE(28);
      const extraEnd = nameEnd + rest.readUInt16LE(30);
      const spelt = rest.subarray(DIRECTORY_ENTRY.bytes, nameEnd);
      const name = spelt.toString(isUtf8(spelt) ? 'utf8' : 'latin1');
      const method = rest.readUInt16LE(10);
      if (leavesItsFolder(name)) throw new Refusal(`has an entry outside its folder, ${JSON.stringify(name)}`);
      if (rest[8] & 1 || (method !== STORED && method !== DEFLATED))
        throw new Refusal('is encrypted, or packed by another method than Deflate');
      const numbers = [rest.readUInt32LE(24), rest.readUInt32LE(20), rest.readUInt32LE(42)];
      const [size, packedSize, offset] = widened(numbers, rest.subarray(nameEnd, extraEnd));
      const path = name.replaceAll('\\', '/').replace(/^(\.\/)+/, '');
      if (/[^/]$/.test(path)) entries.push({ path, size, packedSize, offset, isDeflated: method === DEFLATED });
      if (entries.length > MAX_FILES) throw new Refusal(`has more than ${MAX_FILES} files`);
      rest = rest.subarray(extraEnd + rest.readUInt16LE(32));
    }
    return entries;
  });
}

/** It never gives more than the entry's stated size, so a caller can limit that. */
export function readZipEntry(zip: string, { path, size, packedSize, offset, isDeflated }: ZipEntry): Buffer {
  return reading(zip, (read) => {
    const header = read(offset, LOCAL_HEADER.bytes);
    if (header.readUInt32LE(0) !== LOCAL_HEADER.mark) throw new Error(`${path} is not where its directory says`);
    const packed = read(offset + LOCAL_HEADER.bytes + header.readUInt16LE(26) + header.readUInt16LE(28), packedSize);
    const bytes = isDeflated && size > 0 ? inflateRawSync(packed, { maxOutputLength: size }) : packed.subarray(0, size);
    if (bytes.length !== size) throw new Error(`${path} is cut short`);
    return bytes;
  });
}
