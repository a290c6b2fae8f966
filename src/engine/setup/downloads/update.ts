import type { ArchiveRequest, FetchedArchive } from './fetch-archive';
import type { RemoteRules } from './store';

export interface RulesUpdate {
  /** There are new rules to load. */
  changed: boolean;
  failure?: string;
}

export interface UpdateOptions {
  /** Instead of the one in the environment. */
  proxy?: string;
  signal?: AbortSignal;
  /** Gets the archive some other way, or names the proxy to get it through. */
  delegate?: (request: ArchiveRequest) => Promise<FetchedArchive | { proxy: string }>;
}

/** Downloads the rules if they have changed. Never rejects. */
export async function updateRules(remote: RemoteRules, options: UpdateOptions = {}): Promise<RulesUpdate> {
  if (process.env.CWTOOLS_OFFLINE) return { changed: false, failure: 'CWTOOLS_OFFLINE is set' };
  const { downloadRules } = await import('./download');
  return downloadRules(remote, options);
}
