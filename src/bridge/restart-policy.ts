const DELAYS_MS = [250, 1000, 2000, 4000];
const WINDOW_MS = 3 * 60_000;

/** Backs off after each crash, and gives up on the fifth within three minutes. */
export class RestartPolicy {
  private crashes: number[] = [];

  /** How long to wait, or nothing when trying again is no use. */
  delayAfterCrash(now = Date.now()): number | undefined {
    this.crashes = [...this.crashes.filter((time) => now - time < WINDOW_MS), now];
    return DELAYS_MS[this.crashes.length - 1];
  }
}
