/**
 * Downloaded rules on disk. Each download is a folder that never changes, whose name starts with its hash, and one small
 * file points at the current one: readers and rival writers always see a whole rule set.
 */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Folder, isFolder } from '../detection/folder';

export const RECORD_FILE = 'current.json';
export const RECORD_FORMAT = 1;

export interface RemoteRules {
  /** For people: the repository and revision. */
  label: string;
  archiveUrl: string;
  /** Where its downloads are kept. */
  store: string;
  /** The first download stays until the user asks for another. */
  pinned: boolean;
}

export interface StoreRecord {
  format: typeof RECORD_FORMAT;
  snapshot: string;
  etag?: string;
  /** Of the revision, in ISO 8601. */
  date?: string;
  /** When to ask the server again, in milliseconds since 1970. */
  nextCheck: number;
  /** Why the last refresh failed. */
  failure?: string;
}

/** `repository` is `owner/name` on GitHub, or the address of a repository on a host with the same archive paths. */
export function remoteRules(repository: string, revision: string, storage: string, pinned = false): RemoteRules {
  const address = new URL(repository.replace(/(\.git)?\/*$/, ''), 'https://github.com/');
  const archiveUrl = `${address.href}/archive/${revision.split('/').map(encodeURIComponent).join('/')}.tar.gz`;
  const name = address.host === 'github.com' ? address.pathname.slice(1) : address.host + address.pathname;
  const key = createHash('sha256').update(archiveUrl).digest('hex').slice(0, 12);
  return { label: `${name}@${revision}`, archiveUrl, store: join(storage, 'rules', key), pinned };
}

/** The last good download. A damaged record counts as none. */
export function readRecord({ store }: RemoteRules): StoreRecord | undefined {
  const record = new Folder(store).json(RECORD_FILE) as Partial<StoreRecord> | undefined;
  const sound = record?.format === RECORD_FORMAT && /^\w+$/.test(String(record.snapshot));
  return sound && isFolder(join(store, String(record.snapshot))) ? (record as StoreRecord) : undefined;
}

export function isDownloadDue(remote: RemoteRules): boolean {
  const record = readRecord(remote);
  return !record || (!remote.pinned && !(Date.now() < record.nextCheck));
}
