import type { LayerMonitor } from './layer-monitor';

/** A watcher's news can come a moment late, so this many files and folders are examined at every request anyway. */
export const ALWAYS_COMPARED = 1000;
const SWEEP_MS = 2;
const SWEEP_AFTER_CHANGE_MS = 30;

/** Keeps the game and the dependencies in step with the disk, at a cost per request that does not grow with them. */
export class LowerLayers {
  private routine?: Generator<void>;
  private catchingUp?: Generator<void>;

  /** Highest first, since dependencies are edited more often than the game. */
  constructor(
    private readonly monitors: readonly LayerMonitor[],
    /** Those of the mod, which take a turn in the sweep while they rely on watchers. */
    private readonly ofMod: readonly LayerMonitor[],
  ) {}

  allowWatching(mayWatch: boolean): void {
    for (const monitor of this.monitors) monitor.allowWatching(mayWatch);
  }

  /** Finds every change, before an answer. */
  refresh(): void {
    this.markSmall();
    for (const monitor of this.monitors) if (monitor.isSmall || !monitor.isCurrent) Array.from(monitor.compare());
    this.catchingUp = undefined;
  }

  /**
   * Does a slice of comparing, for quiet moments. Layers with news come first. The others take turns, which finds
   * changes on file systems that accept a watcher and never report to it.
   */
  sweep(): void {
    this.markSmall();
    const due = this.monitors.filter(({ isDue }) => isDue);
    if (this.catchingUp || due.length > 0)
      this.catchingUp = advance(this.catchingUp ?? compareAll(due), SWEEP_AFTER_CHANGE_MS);
    this.routine ??= compareAll([...this.ofMod.filter(({ isCurrent }) => isCurrent), ...this.monitors]);
    this.routine = advance(this.routine, SWEEP_MS);
  }

  private markSmall(): void {
    let allowance = ALWAYS_COMPARED;
    for (const monitor of this.monitors) {
      monitor.isSmall = monitor.size <= allowance;
      if (monitor.isSmall) allowance -= monitor.size;
    }
  }
}

function* compareAll(monitors: readonly LayerMonitor[]): Generator<void> {
  for (const monitor of monitors) yield* monitor.compare();
}

/** Runs steps for about this long, and returns them unless they have ended. */
function advance(steps: Generator<void>, milliseconds: number): Generator<void> | undefined {
  const deadline = performance.now() + milliseconds;
  while (!steps.next().done) if (performance.now() >= deadline) return steps;
  return undefined;
}
