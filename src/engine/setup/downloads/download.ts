import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { ArchiveRequest, FetchedArchive } from './fetch-archive';
import { fetchThroughProxy } from './fetch-through-proxy';
import { readRecord, RECORD_FILE, RECORD_FORMAT, type RemoteRules, type StoreRecord } from './store';
import { unpackRules } from './unpack';
import type { RulesUpdate, UpdateOptions } from './update';

const HOUR = 3_600_000;
const REFRESH_AFTER = 24 * HOUR;
const RETRY_AFTER = HOUR;

const writeRecord = ({ store }: RemoteRules, record: StoreRecord): Promise<void> =>
  writeFileAtomic(join(store, RECORD_FILE), JSON.stringify(record));

type Copy = Pick<StoreRecord, 'snapshot' | 'date'>;

/** Unpacks in place, since Windows cannot rename a folder while a scanner reads its new files. */
async function install(store: string, archive: Buffer, current: Copy | undefined): Promise<Copy> {
  const digest = createHash('sha256').update(archive).digest('hex').slice(0, 16);
  if (current?.snapshot.startsWith(digest)) return current;
  await mkdir(store, { recursive: true });
  const folder = await mkdtemp(join(store, digest));
  try {
    return { snapshot: basename(folder), date: await unpackRules(archive, folder) };
  } catch (error) {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    throw error;
  }
}

/** Recent folders stay, as another process may be about to point at one. */
async function sweep(store: string, inUse: (string | undefined)[]): Promise<void> {
  const removals = (await readdir(store))
    .filter((name) => name !== RECORD_FILE && !inUse.includes(name))
    .map(async (name) => {
      const path = join(store, name);
      if ((await stat(path)).mtimeMs < Date.now() - HOUR) await rm(path, { recursive: true, force: true });
    });
  await Promise.allSettled(removals);
}

async function getArchive(request: ArchiveRequest, options: UpdateOptions): Promise<FetchedArchive> {
  if (!options.delegate) return fetchThroughProxy(request, options);
  const answer = await options.delegate(request);
  return answer && 'proxy' in answer ? fetchThroughProxy(request, { ...options, ...answer }) : answer;
}

export async function downloadRules(remote: RemoteRules, options: UpdateOptions): Promise<RulesUpdate> {
  const before = readRecord(remote);
  try {
    const fetched = await getArchive({ url: remote.archiveUrl, etag: before?.etag }, options);
    const copy = fetched
      ? { ...(await install(remote.store, fetched.archive, readRecord(remote))), etag: fetched.etag }
      : before!;
    const nextCheck = Date.now() + REFRESH_AFTER;
    await writeRecord(remote, { ...copy, format: RECORD_FORMAT, nextCheck, failure: undefined });
    await sweep(remote.store, [copy.snapshot, before?.snapshot]);
    return { changed: copy.snapshot !== before?.snapshot };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    const failure = message || String(code);
    const last = readRecord(remote);
    if (last) await writeRecord(remote, { ...last, failure, nextCheck: Date.now() + RETRY_AFTER }).catch(() => {});
    return { changed: last?.snapshot !== before?.snapshot, failure };
  }
}
