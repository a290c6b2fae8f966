import { analysisOf } from './analysis';
import { NO_INTS } from './base/int-list';
import { Names } from './base/names';
import type { FileDiagnostics, Progress, ProjectPlan, Summary } from './base/types';
import { ProjectCache, gamePlanOf } from './db/cache/project-cache';
import { restore, isGameUnchanged } from './db/cache/snapshot';
import { Scheduler } from './db/scheduler';
import { Phase } from './db/summary';
import type { Checker } from './engine';
import { PROFILES } from './games/profiles';
import { Results } from './lints/results';
import { faultsOfUnloaded } from './lints/unloaded';
import { Project } from './resolve/project';
import { loadRules } from './schema/load';
import { RuleSet } from './schema/rule-set';
import type { SourceFile } from './vfs/source-file';

/** Rough counts, for sizing the table of names. */
const NAMES_PER_FILE = 60;
const NAMES_IN_RULES = 60_000;
const MOST_EXPECTED_NAMES = 2_000_000;

/** For a single report. It leaves out the queries and edits, which are a third of the engine's code. */
export function openChecker(plan: ProjectPlan): Checker {
  return new ProjectChecker(plan);
}

/** Loads a project, from the cache where it can, and does the work that changes call for. */
export class ProjectChecker implements Checker {
  readonly project: Project;
  protected readonly scheduler: Scheduler;
  protected readonly results: Results;
  protected readonly openFiles = new Set<SourceFile>();
  private readonly cache?: ProjectCache;
  /** Finding the files and what the cache knows of them. Enough to report on a project that has not changed. */
  protected opening?: Generator<void>;
  /** Reading the rules and indexing the cached facts, which any new work needs. */
  private preparation?: Generator<void>;
  private readonly loadingRules: Iterable<void> = [];
  private isLoaded = false;
  private total = 0;
  private hasUnsavedResults = false;
  /** While the game is analysed alone, for its cache. */
  private gameChecker?: ProjectChecker;
  protected isScanned = false;

  /** `loadedRules` are given where another checker has read them already. */
  constructor(
    readonly plan: ProjectPlan,
    loadedRules?: RuleSet,
  ) {
    const { game, dialect, lints, corrections = '' } = PROFILES[plan.game];
    this.cache = ProjectCache.open(plan);
    const rules =
      loadedRules ?? new RuleSet(this.cache?.names(game.scriptEncoding) ?? new Names(game.scriptEncoding), dialect);
    const project = (this.project = new Project(plan, game, rules, (file) => {
      this.hasUnsavedResults = true;
      if (!this.opening) this.scheduler.touch(file);
    }));
    this.results = new Results(project, () => faultsOfUnloaded(project));
    this.scheduler = new Scheduler(project, analysisOf(project, lints), (file, isAfter) =>
      this.results.update(file, isAfter),
    );
    if (!loadedRules && plan.rulesFolder !== undefined)
      this.loadingRules = loadRules(rules, plan.rulesFolder, [
        { origin: 'correction', path: 'corrections', bytes: Buffer.from(corrections) },
      ]);
    this.opening = this.open();
    this.preparation = this.prepare();
  }

  get loading(): Progress | undefined {
    if (this.isLoaded) return undefined;
    if (this.opening) return this.gameChecker?.loading ?? { step: 'scanning', done: 0, total: 0 };
    const [defining, collecting, checking] = [Phase.Define, Phase.Collect, Phase.Check].map((phase) =>
      this.scheduler.remaining(phase),
    );
    const total = Math.max(this.total, defining + collecting + checking);
    if (defining + collecting === 0) return { step: 'checking', done: total - checking, total };
    return { step: 'indexing', done: Math.floor(total - defining - collecting / 2), total };
  }

  work(milliseconds: number): boolean {
    const deadline = performance.now() + milliseconds;
    const wasLoaded = this.isLoaded;
    // After a load from the cache, the caller hears of that first. Only one who goes on pays for the rules.
    while (this.step() || (wasLoaded && this.prepareStep())) {
      if (performance.now() >= deadline && (this.opening || this.preparation || !this.scheduler.isIdle)) return false;
    }
    return !this.preparation;
  }

  allDiagnostics(): FileDiagnostics[] {
    while (this.step());
    return this.results.all('shown');
  }

  everyDiagnostic(): FileDiagnostics[] {
    while (this.step());
    return this.results.all('every');
  }

  summary(): Summary {
    const { project } = this;
    while (this.step());
    return this.results.summary(
      project.workspace.files.filter((file) => this.project.summary(file).loaded && project.isReported(file)),
    );
  }

  saveCache(): void {
    if (!this.cache || !this.hasUnsavedResults || this.opening || !this.scheduler.isIdle) return;
    this.hasUnsavedResults = false;
    this.cache.writeMod(this.project);
  }

  private *open(): Generator<void> {
    const { project, scheduler, cache } = this;
    yield* project.workspace.scan();
    this.isScanned = true;
    if (!cache?.gameFiles && !cache?.modFiles) this.reserveNames();
    if (cache) yield* this.analyseGame(cache);
    const changed = yield* restore(project, cache?.modFiles, cache?.gameFiles);
    for (const file of project.workspace.files) this.results.update(file, true);
    if (cache?.modFiles ?? cache?.gameFiles) scheduler.adopt();
    for (const file of [...changed, ...this.openFiles]) scheduler.touch(file);
    this.hasUnsavedResults = changed.size > 0;
    this.total = scheduler.remaining(Phase.Define);
  }

  private reserveNames(): void {
    const { names, workspace } = this.project;
    const files = workspace.files.filter(({ visible, kind }) => visible && kind !== 'asset').length;
    names.reserve(Math.min(MOST_EXPECTED_NAMES, files * NAMES_PER_FILE + (this.plan.rulesFolder ? NAMES_IN_RULES : 1)));
  }

  /** Brings the game's cache up to date. */
  private *analyseGame(cache: ProjectCache): Generator<void> {
    const plan = gamePlanOf(this.plan);
    if (!plan || (cache.gameFiles && (yield* isGameUnchanged(this.project, cache.gameFiles)))) return;
    yield* this.loadingRules;
    const checker = (this.gameChecker = new ProjectChecker(plan, this.project.rules));
    while (checker.step()) yield;
    cache.writeGame(checker.project);
    this.gameChecker = undefined;
  }

  private *prepare(): Generator<void> {
    const { workspace, index } = this.project;
    yield* this.loadingRules;
    for (const file of workspace.files) {
      if (!this.project.summary(file).loaded) continue;
      for (const facts of this.project.summary(file).facts) index.update(file.id, NO_INTS, facts);
      if (file.id % 512 === 0) yield;
    }
  }

  protected prepareStep(): boolean {
    if (!this.preparation) return false;
    if (this.preparation.next().done) this.preparation = undefined;
    return true;
  }

  /** False when there was nothing to do. */
  protected step(only?: SourceFile): boolean {
    if (this.opening) {
      if (this.opening.next().done) this.opening = undefined;
      return true;
    }
    if (!this.scheduler.isIdle && (this.prepareStep() || this.scheduler.step(only ? [only] : this.openFiles, only)))
      return true;
    this.isLoaded ||= this.scheduler.isIdle;
    return false;
  }
}
