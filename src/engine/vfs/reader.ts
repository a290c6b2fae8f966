import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { contentStart, encode, whyNotText, type Encoding } from '../base/encoding';
import { Content } from './source-file';
import { stampOf, type Stamp } from './stamp';

const NO_BYTES = Buffer.alloc(0);
const BOM = Buffer.from([0xef, 0xbb, 0xbf]);
/** Localisation files of released mods reach a few megabytes. */
export const MAX_TEXT_BYTES = 64 * 2 ** 20;
const MAX_RULES_BYTES = 32 * 2 ** 20;

const unreadable = (problem: string): Content => new Content(NO_BYTES, problem);
const megabytes = (bytes: number): string => `${+(bytes / 2 ** 20).toFixed(1)} MB`;
const tooLarge = (size: number, limit: number): Content =>
  unreadable(`it has ${megabytes(size)}, and the limit is ${megabytes(limit)}`);

export interface DiskRead {
  /** Empty when there is a problem. */
  bytes: Buffer;
  problem?: string;
  /** Absent after a failure, so that nothing is taken to be current. */
  stamp?: Stamp;
  /** The read itself failed, and may well succeed later: on Windows any program can hold a file for a moment. */
  errorCode?: string;
}

/** Takes the stamp first, so that a write during the read shows up as a change later. */
export function readFromDisk(path: string, limit: number): DiskRead {
  try {
    const stamp = stampOf(path);
    // Without a stamp, this throws the reason.
    const { size } = stamp ?? statSync(path);
    const content = size > limit ? tooLarge(size, limit) : contentOf(size ? readBytes(path, size) : NO_BYTES, limit);
    return { bytes: content.bytes, problem: content.problem, stamp };
  } catch (error) {
    const errorCode = (error as NodeJS.ErrnoException).code ?? String(error);
    return { bytes: NO_BYTES, problem: `it cannot be read (${errorCode})`, errorCode };
  }
}

export function readBinary(path: string, limit: number): Buffer {
  const size = stampOf(path)?.size;
  if (size === undefined) throw new Error('it cannot be read');
  if (size > limit) throw new Error(tooLarge(size, limit).problem);
  return size ? readBytes(path, size) : NO_BYTES;
}

/** A rule file or a game's log. Throws when it cannot be used, saying why. */
export function readRulesInput(path: string): Buffer {
  const { size } = statSync(path);
  const { bytes, problem } =
    size > MAX_RULES_BYTES ? tooLarge(size, MAX_RULES_BYTES) : contentOf(readBytes(path, size), size);
  if (problem) throw new Error(problem);
  return bytes;
}

/** Up to `size` bytes. A size from a stamp saves `readFileSync`'s second look at each of thousands of files. */
export function readBytes(path: string, size: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(size);
    let length = 0;
    for (let read = 1; read > 0 && length < size; length += read) {
      read = readSync(descriptor, bytes, length, size - length, length);
    }
    return length === size ? bytes : bytes.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

export function contentOf(bytes: Buffer, limit: number): Content {
  if (bytes.length > limit) return tooLarge(bytes.length, limit);
  const problem = whyNotText(bytes);
  return problem ? unreadable(problem) : new Content(bytes);
}

/** Editors hide the byte order mark, so it is put back where the file has one. */
export function bytesOfText(text: string, encoding: Encoding, hasMark: boolean): Buffer {
  const marked = text.startsWith('\uFEFF');
  const shown = marked ? text.slice(1) : text;
  // An emoji takes two columns, but an 8-bit encoder would put one byte in its place.
  const bytes = encode(encoding === 'utf8' ? shown : shown.replace(/[\ud800-\udfff]/g, '?'), encoding);
  return hasMark || marked ? Buffer.concat([BOM, bytes]) : bytes;
}

export function hasByteOrderMark(path: string): boolean | undefined {
  try {
    return contentStart(readBytes(path, BOM.length)) > 0;
  } catch {
    return undefined;
  }
}
