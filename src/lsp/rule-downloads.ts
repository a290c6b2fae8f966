import { isDownloadDue, updateRules, type RemoteRules } from '../engine/setup-api';

const RETRY_AFTER_MS = 10 * 60_000;

/** Keeps downloaded rules fresh in the background, one download of each at a time. */
export class RuleDownloads {
  /** By archive address. */
  readonly failures = new Map<string, string>();
  private readonly running = new Set<string>();
  private readonly notBefore = new Map<string, number>();

  constructor(private readonly onEnd: () => void) {}

  isRunning({ archiveUrl }: RemoteRules): boolean {
    return this.running.has(archiveUrl);
  }

  startIfDue(remote: RemoteRules, proxy: string | undefined): void {
    if (Date.now() >= (this.notBefore.get(remote.archiveUrl) ?? 0) && isDownloadDue(remote)) this.start(remote, proxy);
  }

  start(remote: RemoteRules, proxy: string | undefined): void {
    const { archiveUrl } = remote;
    if (this.running.has(archiveUrl)) return;
    this.running.add(archiveUrl);
    void updateRules(remote, { proxy }).then(({ failure }) => {
      this.running.delete(archiveUrl);
      this.notBefore.set(archiveUrl, Date.now() + RETRY_AFTER_MS);
      if (failure) this.failures.set(archiveUrl, failure);
      else this.failures.delete(archiveUrl);
      this.onEnd();
    });
  }
}
