import { createHash } from 'node:crypto';
import { type FileHandle, open, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Splice, TextHolder } from '../../lsp/contract';
import type { Host } from '../host';
import { displayPath, kindOf, readFailure } from '../calls/paths';
import { ToolError } from '../calls/tool';
import { WRITE_LIMITS } from './limits';
import { isMissing, withRetries } from '../file-errors';

const PIECE_BYTES = 256 * 1024;

export type TextEncoding = 'utf8' | 'windows-1252';

/** What counts as a file's content: its buffer, as UTF-8, while that has unsaved changes, and otherwise the disk. */
export interface Content {
  place: 'disk' | 'buffer';
  /** Null when there is no such file. */
  bytes: Buffer | null;
  /** Of the buffer. */
  version?: number;
}

/** One file of a write. Null stands for a file that does not exist. */
export interface Change {
  file: string;
  place: Content['place'];
  before: Buffer | null;
  after: Buffer | null;
  /** Of the file on disk. Left out for anything but text. */
  encoding?: TextEncoding;
  /** The splices that lead from `before` to `after`: a round for each edit. */
  rounds?: Splice[][];
  /** How many more faults the parser finds afterwards, whatever ignore lists and comments hide. */
  syntaxErrorsAdded?: number;
  /** An error that then only names the new name in place of the old one is not new. */
  renames?: { from: string; to: string };
  /** The localisation keys that the file gains. */
  textsAdded?: TextHolder[];
}

/** A write needs the same hashes for the server, the journal and its answer. No content is changed in place. */
const hashes = new WeakMap<Buffer, string>();

export function sha256(content: Buffer | string): string {
  const isText = typeof content === 'string';
  const hash = (!isText && hashes.get(content)) || createHash('sha256').update(content).digest('hex');
  if (!isText) hashes.set(content, hash);
  return hash;
}

export const hashOf = (bytes: Buffer | null): string | null => bytes && sha256(bytes);
export const sameBytes = (a: Buffer | null, b: Buffer | null): boolean => (a && b ? a.equals(b) : a === b);

export async function currentContent(host: Host, file: string): Promise<Content> {
  const bytes = await diskContent(host, file);
  const buffer = host.editor?.buffer(file);
  if (!buffer?.dirty) return { place: 'disk', bytes };
  return { place: 'buffer', bytes: Buffer.from(buffer.text), version: buffer.version };
}

export async function diskContent(host: Host, file: string): Promise<Buffer | null> {
  const path = (): string => displayPath({ host }, file);
  try {
    const stats = await withRetries(() => stat(file));
    if (!stats.isFile()) throw new ToolError('invalid_target', `${path()} is a folder or a device. Name a file.`);
    if (stats.size > WRITE_LIMITS.assetBytes) {
      throw new ToolError('file_oversized', `${path()} is larger than ${WRITE_LIMITS.assetBytes >> 20} MB.`);
    }
    return await withRetries(() => readFile(file));
  } catch (error) {
    if (error instanceof ToolError) throw error;
    if (!isMissing(error)) throw readFailure(path(), error);
    if (liesBelowFile(file)) throw new ToolError('invalid_target', `A folder of ${path()} is a file.`);
    return null;
  }
}

/** Windows reports such a path as merely missing, so the error's code cannot tell. */
function liesBelowFile(path: string): boolean {
  const parent = dirname(path);
  const kind = kindOf(parent);
  return kind ? kind === 'file' : parent !== path && liesBelowFile(parent);
}

export function conflict(host: Host, file: string): ToolError {
  const message = `${displayPath({ host }, file)} has changed since it was read. Nothing was written. Read it again and redo the edit.`;
  return new ToolError('conflict', message);
}

/** Gives the version of the buffer, when that is what counts. */
export async function requireUnchanged(host: Host, change: Change): Promise<number | undefined> {
  const { file, place, before } = change;
  if (place === 'disk' && before && (await diskHolds(file, before)) && !host.editor?.buffer(file)?.dirty) return;
  const now = await currentContent(host, file);
  if (now.place !== place || !sameBytes(now.bytes, before)) throw conflict(host, file);
  return now.version;
}

/** Compares piece by piece, since another copy of a large file costs more than reading it. False on any failure. */
async function diskHolds(file: string, bytes: Buffer): Promise<boolean> {
  const piece = Buffer.allocUnsafe(PIECE_BYTES);
  let handle: FileHandle | undefined;
  try {
    const stats = await stat(file);
    if (!stats.isFile() || stats.size !== bytes.length) return false;
    handle = await open(file);
    for (let at = 0; ;) {
      const { bytesRead } = await handle.read(piece, 0, piece.length, at);
      if (bytesRead === 0) return at === bytes.length;
      if (!piece.subarray(0, bytesRead).equals(bytes.subarray(at, (at += bytesRead)))) return false;
    }
  } catch {
    return false;
  } finally {
    await handle?.close();
  }
}
