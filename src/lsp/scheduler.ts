import type { Project } from './project';

/** A message crosses the event loop a few times on its way in and out, and waits for one slice each time. */
const SLICE_MS = 4;

/** Drives every engine in short slices, so that messages are handled in between. */
export class Scheduler {
  private tick?: NodeJS.Immediate;
  private turn = 0;
  private waiting: (() => void)[] = [];

  constructor(
    private readonly projects: () => Project[],
    private readonly afterSlice: (project: Project, changedFiles: string[]) => void,
  ) {}

  wake(): void {
    this.tick ??= setImmediate(() => {
      this.tick = undefined;
      const busy = this.projects().filter((project) => project.busy);
      if (busy.length > 0) {
        this.wake();
        this.slice(busy[this.turn++ % busy.length]);
      }
      for (const resume of this.waiting.splice(0)) resume();
    });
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
