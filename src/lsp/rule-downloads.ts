import type { Connection } from 'vscode-languageserver';
import { isDownloadDue, updateRules, type RemoteRules, type UpdateOptions } from '../engine/setup-api';
import type { ClientRequests, InitializationOptions, ProjectStatus } from './contract';

const RETRY_AFTER_MS = 10 * 60_000;

/** Keeps downloaded rules fresh in the background, one download of each at a time. */
export class RuleDownloads {
  /** By archive address. */
  readonly failures = new Map<string, string>();
  private readonly running = new Map<string, Promise<void>>();
  private readonly notBefore = new Map<string, number>();
  private readonly options: UpdateOptions;

  constructor(
    connection: Connection,
    { proxy, fetchesArchives }: InitializationOptions,
    private readonly onEnd: () => void,
  ) {
    this.options = { proxy, delegate: fetchesArchives ? throughClient(connection) : undefined };
  }

  isRunning({ archiveUrl }: RemoteRules): boolean {
    return this.running.has(archiveUrl);
  }

  describe(remote: RemoteRules | undefined): ProjectStatus['download'] {
    return remote && { source: remote.label, failure: this.failures.get(remote.archiveUrl) };
  }

  /** Resolves when the downloads that are running now have ended. */
  async ended(): Promise<void> {
    await Promise.all(this.running.values());
  }

  startIfDue(remote: RemoteRules): void {
    if (Date.now() >= (this.notBefore.get(remote.archiveUrl) ?? 0) && isDownloadDue(remote)) this.start(remote);
  }

  start(remote: RemoteRules): void {
    const { archiveUrl } = remote;
    if (this.running.has(archiveUrl)) return;
    const download = updateRules(remote, this.options).then(({ failure }) => {
      this.running.delete(archiveUrl);
      this.notBefore.set(archiveUrl, Date.now() + RETRY_AFTER_MS);
      if (failure) this.failures.set(archiveUrl, failure);
      else this.failures.delete(archiveUrl);
      this.onEnd();
    });
    this.running.set(archiveUrl, download);
  }
}

function throughClient(connection: Connection): UpdateOptions['delegate'] {
  return async (request) => {
    type Answer = ClientRequests['cwtools/fetchArchive']['result'];
    const answer = await connection.sendRequest<Answer>('cwtools/fetchArchive', request);
    if (!answer) return undefined;
    return 'proxy' in answer ? answer : { archive: Buffer.from(answer.base64, 'base64'), etag: answer.etag };
  };
}
