import { readdirSync, readFileSync, statSync, type Dirent, type Stats } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { whyNotText } from '../../base/encoding';
import { FailedReads } from '../../base/failed-reads';
import { isLinkToOtherKind } from '../reach';

/** Descriptors and settings are a few kilobytes; anything far larger is something else. */
const MAX_FILE_MB = 2;

const NEVER_SCANNED = /^(\..*|node_modules|bin|obj|out|output|release|runs|artifacts)$/i;

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

let failedReads: FailedReads | undefined;

const tracked = <T>(read: () => T): T => (failedReads ? failedReads.track(read) : read());

/** Runs `work`, and also returns the files and folders that it took as empty because they could not be read. */
export function withFailedReads<T>(work: () => T): [T, FailedReads] {
  failedReads = new FailedReads();
  try {
    return [work(), failedReads];
  } finally {
    failedReads = undefined;
  }
}

/** A folder as the games see it, where letter case does not matter. It is listed once; unreadable counts as empty. */
export class Folder {
  readonly path: string;
  private listing?: Map<string, Folder | string>;

  constructor(
    path: string,
    private above?: Folder,
  ) {
    this.path = resolve(path);
  }

  get name(): string {
    return basename(this.path);
  }

  get parent(): Folder | undefined {
    const path = dirname(this.path);
    return path === this.path ? undefined : (this.above ??= new Folder(path));
  }

  /** Sorted, without hidden folders and build output. */
  get folders(): Folder[] {
    return [...this.entries.values()].filter(
      (entry): entry is Folder => entry instanceof Folder && !NEVER_SCANNED.test(entry.name),
    );
  }

  /** Names, sorted. */
  get files(): string[] {
    return [...this.entries.values()].filter((entry) => typeof entry === 'string');
  }

  /** The folder at a path with forward slashes. */
  folder(path: string): Folder | undefined {
    const [first, ...rest] = path.split('/');
    const entry = this.entries.get(first.toLowerCase());
    if (!(entry instanceof Folder)) return undefined;
    return rest.length > 0 ? entry.folder(rest.join('/')) : entry;
  }

  /** The full path of a file, as spelt on disk. */
  file(path: string): string | undefined {
    const slash = path.lastIndexOf('/');
    const folder = slash < 0 ? this : this.folder(path.slice(0, slash));
    const entry = folder?.entries.get(path.slice(slash + 1).toLowerCase());
    return folder && typeof entry === 'string' ? join(folder.path, entry) : undefined;
  }

  read(path: string): Buffer | undefined {
    const file = this.file(path);
    return file === undefined ? undefined : readSmallFile(file);
  }

  /** A file that holds a JSON object; comments and a byte order mark are allowed. */
  json(path: string): JsonObject | undefined {
    const bytes = this.read(path);
    const value: unknown = bytes && parse(new TextDecoder().decode(bytes), [], { allowTrailingComma: true });
    return isObject(value) ? value : undefined;
  }

  private get entries(): Map<string, Folder | string> {
    return (this.listing ??= new Map(
      list(this.path).map((entry) => [
        entry.name.toLowerCase(),
        entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(this.path, entry.name)))
          ? new Folder(join(this.path, entry.name), this)
          : entry.name,
      ]),
    ));
  }
}

/** A small text file, or why it is not read. */
export function readOrRefuse(file: string): Buffer | string {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || isLinkToOtherKind(file)) return 'it is a link to a file of another kind';
    if (stats.size > MAX_FILE_MB * 2 ** 20) return `it has more than ${MAX_FILE_MB} MB`;
    const bytes = tracked(() => readFileSync(file));
    return whyNotText(bytes) ?? bytes;
  } catch (error) {
    return `it cannot be read (${(error as NodeJS.ErrnoException).code})`;
  }
}

export function readSmallFile(file: string): Buffer | undefined {
  const bytes = readOrRefuse(file);
  return typeof bytes === 'string' ? undefined : bytes;
}

/** Undefined when the path is missing or out of reach. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;

/** A text that differs after any of these files has changed. */
export const stampOf = (stats: (Stats | undefined)[]): string =>
  stats.map((stat) => stat && `${stat.ctimeMs}:${stat.mtimeMs}:${stat.size}`).join();

function list(path: string): Dirent[] {
  try {
    return tracked(() => readdirSync(path, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}
