import { openEngine, type Engine, type Hidden, type Summary } from '../engine/api';
import type { ProjectSetup } from '../engine/setup-api';
import type { ProjectStatus } from './contract';
import type { OpenFile } from './documents';
import { under } from './paths';
import type { SqlDatabase } from './sql/database';

/** One plan's engine, and how far it has got. A failure of the engine ends this project and no other. */
export class Project {
  /** Absent while the rules download, and after a failure. */
  engine?: Engine;
  /** The engine may have work to do. */
  busy = false;
  /** Made at the first SQL query, and closed with the engine. */
  sql?: SqlDatabase;
  private error?: string;
  private summary?: Summary;
  private summaryIsOld = true;
  private wasReady = false;

  constructor(
    public setup: ProjectSetup,
    private readonly log: (message: string) => void,
  ) {}

  get phase(): ProjectStatus['phase'] {
    if (this.error !== undefined) return 'failed';
    if (!this.engine) return 'rules';
    return this.engine.loading ? 'loading' : 'ready';
  }

  /** Its results are final. After a start from the cache it is still busy then, with what later work will need. */
  get isSettled(): boolean {
    return !this.busy || this.engine?.isCurrent === true;
  }

  /** True once, when its load has ended. */
  takeEndOfLoad(): boolean {
    const { wasReady } = this;
    this.wasReady = this.phase === 'ready';
    return this.wasReady && !wasReady;
  }

  open(buffers: OpenFile[]): void {
    this.attempt(() => (this.engine = openEngine(this.setup.plan)));
    this.change((engine) => engine.watch(true));
    for (const open of buffers) this.setBuffer(open);
  }

  /** Lets go of the engine, which nothing may use afterwards. */
  close(): void {
    this.engine?.watch(false);
    this.sql?.close();
    this.engine = this.summary = this.sql = undefined;
    this.busy = false;
  }

  /** Has the scheduler ask the engine for work again. */
  resume(): void {
    this.change(() => {});
  }

  hide(hidden: Hidden): void {
    const listed = ({ ignoredCodes, ignoredFiles }: Hidden): string => JSON.stringify([ignoredCodes, ignoredFiles]);
    if (listed(hidden) !== listed(this.setup.plan.settings)) this.change((engine) => engine.hide(hidden));
  }

  /** The engine's spelling of a file in one of its layers. */
  locate(file: string): string | undefined {
    for (const { root } of this.setup.plan.layers) {
      const located = under(root, file);
      if (located) return located;
    }
    return undefined;
  }

  setBuffer({ file, buffer }: OpenFile): void {
    const located = this.locate(file);
    if (located) this.change((engine) => engine.followBuffer(located, buffer));
  }

  closeBuffer(file: string): void {
    const located = this.locate(file);
    if (located) this.change((engine) => engine.closeBuffer(located));
  }

  /** Compares these files, or everything, with the disk. */
  refresh(files?: readonly string[], alone = false): void {
    const located = files?.flatMap((file) => this.locate(file) ?? []);
    if (located?.length !== 0) this.change((engine) => engine.refresh(located, alone));
  }

  refreshLowerLayers(): void {
    this.attempt(() => this.engine?.refreshLowerLayers() && this.resume());
  }

  /** Looks for changes that the editor does not report. */
  sweep(): void {
    this.attempt(() => this.engine?.sweep() && this.resume());
  }

  /** Works for about this long, and returns the files whose diagnostics may have changed. */
  work(milliseconds: number): string[] {
    let changed: string[] = [];
    this.attempt(() => {
      this.busy = !this.engine!.work(milliseconds);
      changed = this.engine!.takeChangedFiles();
    });
    return changed;
  }

  describe(): Omit<ProjectStatus, 'folder' | 'detection' | 'epoch'> {
    if (this.phase === 'ready' && this.isSettled && this.summaryIsOld) {
      this.attempt(() => (this.summary = this.engine!.summary()));
      this.summaryIsOld = false;
    }
    const { plan, rules, supportedVersion, notices } = this.setup;
    return {
      phase: this.phase,
      progress: this.engine?.loading,
      error: this.error,
      busy: this.busy,
      layers: [...plan.layers],
      rules,
      supportedVersion,
      ignoredCodes: plan.settings.ignoredCodes,
      notices: this.phase === 'rules' ? notices.filter(({ id }) => id !== 'noRules') : notices,
      summary: this.summary,
    };
  }

  private change(apply: (engine: Engine) => void): void {
    if (!this.engine) return;
    this.busy = this.summaryIsOld = true;
    this.attempt(() => apply(this.engine!));
  }

  private attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.log(`The engine failed: ${error instanceof Error ? error.stack : String(error)}`);
      this.error = error instanceof Error ? error.message : String(error);
      this.close();
    }
  }
}
