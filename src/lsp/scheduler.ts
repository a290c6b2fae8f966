import type { Project } from './project';

const SLICE_MS = 4;
/** A message crosses the event loop several times on its way in and out. It should not meet a slice each time. */
const FREE_TURNS_BETWEEN_SLICES = 8;
/** Longer than it takes to write a file that has been judged. */
const REST_MS = 200;

/** Drives every engine in short slices, so that messages are handled in between. */
export class Scheduler {
  private tick?: NodeJS.Immediate;
  private turn = 0;
  private freeTurns = 0;
  private waiting: (() => void)[] = [];

  constructor(
    private readonly projects: () => Project[],
    private readonly afterSlice: (project: Project, changedFiles: string[]) => void,
  ) {}

  wake(): void {
    this.tick ??= setImmediate(() => {
      this.tick = undefined;
      if (this.freeTurns-- > 0) return this.wake();
      const busy = this.projects().filter((project) => project.busy);
      // Also before the first slice: a keystroke comes with requests, which need less than the whole check.
      this.freeTurns = FREE_TURNS_BETWEEN_SLICES;
      if (busy.length > 0) {
        this.wake();
        this.slice(busy[this.turn++ % busy.length]);
      }
      for (const resume of this.waiting.splice(0)) resume();
    });
  }

  /** Puts work off for a moment, or until anything wakes it. */
  rest(): void {
    if (this.waiting.length > 0) return;
    clearImmediate(this.tick);
    this.tick = undefined;
    setTimeout(() => this.wake(), REST_MS).unref();
  }

  /** Gives a project a slice now, ahead of its turn. */
  slice(project: Project): void {
    if (project.busy) this.afterSlice(project, project.work(SLICE_MS));
  }

  nextSlice(): Promise<void> {
    this.wake();
    return new Promise((resolve) => this.waiting.push(resolve));
  }
}
