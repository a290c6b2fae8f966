import { type Pipeline, pipelineOf } from './analysis';
import { NO_INTS } from './base/int-list';
import { Names } from './base/names';
import type { FileDiagnostics, Progress, ProjectPlan, Summary } from './base/types';
import { ProjectCache, gamePlanOf } from './db/cache/project-cache';
import { changedFiles } from './db/cache/snapshot';
import { Fact } from './db/name-index';
import type { Scheduler } from './db/scheduler';
import { CacheLevel, Phase } from './db/summary';
import type { Checker } from './engine';
import { PROFILES } from './games/profiles';
import type { Results } from './lints/results';
import { withUnmentioned } from './lints/unmentioned';
import { keepHiddenNames } from './model/dropped';
import { Project } from './resolve/project';
import { boundGarbage } from './runtime';
import { learnFromGame, loadSchema } from './schema-sources';
import { restoreRules } from './schema/load';
import { RuleSet } from './schema/rule-set';
import type { SourceFile } from './vfs/source-file';
import { stampOf } from './vfs/stamp';

/** Rough counts, for sizing the table of names. */
const NAMES_PER_FILE = 60;
const NAMES_IN_RULES = 60_000;
const MOST_EXPECTED_NAMES = 2_000_000;

/**
 * For a single report. It leaves out the queries and edits, which are a third of the engine's code. Only a search for
 * unused names needs the game's references loaded.
 */
export function openChecker(plan: ProjectPlan, searchesUnused: boolean = false): Checker {
  return new ProjectChecker(plan, searchesUnused);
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
  private total = 0;
  private hasUnsavedResults = false;
  /** Of the work on the game alone, which comes first. */
  private gameWork?: Pick<Checker, 'loading'>;
  /**
   * Serves the open files during a game's first load, from the end of learning until this project is indexed. It indexes
   * all layers for itself, and checks no other file, so it need not wait until the game has been checked for its cache.
   */
  protected early?: Pipeline;
  /** What the game teaches, as CWT, unless the rules come from the cache. */
  private learned = '';
  protected isScanned = false;
  /** The game's script has changed since its rules were learned. */
  protected isGamePatched = false;

  /** `owner` is the project whose game this one analyses. It loads the rules, and lends its index meanwhile. */
  constructor(
    readonly plan: ProjectPlan,
    private readonly answersQueries: boolean = true,
    private readonly owner?: Project,
  ) {
    const { game, dialect } = PROFILES[plan.game];
    const startedAt = Date.now();
    this.cache = ProjectCache.open(plan);
    const rules = owner?.rules ?? new RuleSet(new Names(game.scriptEncoding), dialect);
    const onChange = (file: SourceFile): void => {
      this.hasUnsavedResults = true;
      this.early?.scheduler.touch(file);
      if (this.opening) return;
      this.scheduler.touch(file);
      // A file of the game also comes and goes when the mod overrides it.
      if (file.layer.origin === 'vanilla' && file.kind === 'script' && plan.rulesFolder !== undefined)
        this.isGamePatched ||= (stampOf(file.absolute)?.changed ?? (file.buffer ? 0 : Infinity)) > startedAt;
    };
    this.project = new Project(plan, game, rules, onChange, owner?.index);
    ({ scheduler: this.scheduler, results: this.results } = pipelineOf(this.project));
    // The cached names cannot be restored once a question about an open file has added others, so they come first.
    if (answersQueries) this.cache?.load(rules.names, true);
    if (!owner) this.loadingRules = this.loadRules();
    this.opening = this.open();
    this.preparation = this.prepare();
  }

  get loading(): Progress | undefined {
    if (this.project.isLoaded) return undefined;
    if (this.opening) return this.gameWork?.loading ?? { step: 'scanning', done: 0, total: 0 };
    const [defining, collecting, checking] = [Phase.Define, Phase.Collect, Phase.Check].map((phase) =>
      this.scheduler.remaining(phase),
    );
    const total = Math.max(this.total, defining + collecting + checking);
    if (defining + collecting === 0) return { step: 'checking', done: total - checking, total };
    return { step: 'indexing', done: Math.floor(total - defining - collecting / 2), total };
  }

  get isCurrent(): boolean {
    return this.project.isLoaded && this.scheduler.isIdle;
  }

  /** It is working on the game alone, which the mod waits for. */
  protected get isLoadingGameAlone(): boolean {
    return this.gameWork !== undefined;
  }

  work(milliseconds: number): boolean {
    const deadline = performance.now() + milliseconds;
    const wasLoaded = this.project.isLoaded;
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

  withEveryUnusedName(): FileDiagnostics[] {
    while (this.step() || this.prepareStep());
    return withUnmentioned(this.project, this.results.all('every'));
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
    Array.from(this.cache.writeMod(this.project));
  }

  private *open(): Generator<void> {
    const { project, scheduler, cache } = this;
    yield* project.workspace.scan();
    this.isScanned = true;
    let changed = yield* this.changedFiles();
    if (cache && (changed.size > 0 || cache.isEmpty) && !this.answersQueries) {
      // A reported file of the game may be linked again and saved in the mod's cache, which must keep its references.
      const isWhole = cache.load(project.names, this.plan.settings.reportVanilla);
      if (!isWhole) changed = yield* this.changedFiles();
    }
    if (!cache || cache.isEmpty) {
      this.reserveNames();
      if (yield* this.analyseGame()) changed = yield* this.changedFiles();
    }
    cache?.restore();
    for (const file of project.workspace.files) this.results.update(file, true);
    if (cache && !cache.isEmpty) scheduler.adopt();
    // A definition that moves from a hidden file to the one that hides it then never leaves the index.
    const hiddenLast = [...changed].sort((a, b) => Number(b.visible) - Number(a.visible));
    for (const file of [...hiddenLast, ...this.openFiles]) {
      const isAsInGame = project.summary(file).cachedIn === CacheLevel.Game && !file.buffer;
      scheduler.touch(file);
      if (isAsInGame && !file.visible) keepHiddenNames(project, file);
    }
    this.hasUnsavedResults = changed.size > 0;
    this.total = scheduler.remaining(Phase.Define);
  }

  private *changedFiles(): Generator<void, Set<SourceFile>> {
    return yield* this.cache?.changedFiles(this.project) ?? changedFiles(this.project, []);
  }

  private reserveNames(): void {
    const { names, workspace } = this.project;
    const files = workspace.files.filter(({ visible, kind }) => visible && kind !== 'asset').length;
    names.reserve(Math.min(MOST_EXPECTED_NAMES, files * NAMES_PER_FILE + (this.plan.rulesFolder ? NAMES_IN_RULES : 1)));
  }

  /** Learns the game's rules and writes its cache. False when the project has no game of its own. */
  private *analyseGame(): Generator<void, boolean> {
    const { project, cache } = this;
    const plan = gamePlanOf(this.plan);
    if (!plan || this.owner) return false;
    boundGarbage();
    const loading: Progress = { step: 'indexing', done: 0, total: 0 };
    this.gameWork = { loading };
    const checker = new ProjectChecker(plan, false, project);
    while (checker.opening) yield void checker.step();
    try {
      this.learned = yield* learnFromGame(checker.project, loading);
    } catch (error) {
      // The mod can still be checked by the other rules. This shows as an error, and keeps the results out of the cache.
      const reason = `learning from the game failed, by a fault in CWTools Bridge (${String(error)})`;
      project.rules.unreadable.push({ path: plan.layers[0].root, reason });
    }
    project.index.clear();
    if (cache) {
      yield* this.loadingRules;
      if (this.openFiles.size > 0) yield* this.checkOpenFilesEarly(checker.project);
      this.gameWork = checker;
      while (checker.step()) yield;
      yield* cache.writeGame(checker.project, project);
      project.index.clear();
    } else project.workspace.adoptContents(checker.project.workspace);
    this.gameWork = undefined;
    return true;
  }

  private *checkOpenFilesEarly(game: Project): Generator<void> {
    const { project } = this;
    const { workspace } = project;
    workspace.adoptContents(game.workspace);
    this.early = pipelineOf(new Project(this.plan, project.game, project.rules, project));
    for (const file of workspace.files) this.early.scheduler.touch(file);
    // `step` serves the early pipeline first, so the load resumes here once the open files are checked.
    yield;
    // The borrowed texts and stamps go, so that the game's cache is later compared with the disk itself.
    for (const file of workspace.files)
      if (file.layer.origin === 'vanilla' && !file.buffer) file.content = file.stamp = undefined;
  }

  private *loadRules(): Generator<void> {
    const { rules } = this.project;
    const digest = this.cache?.rules;
    yield* digest ? restoreRules(rules, digest) : loadSchema(rules, this.plan, this.learned);
  }

  protected *prepare(): Generator<void> {
    const { project } = this;
    const { index } = project;
    yield* this.loadingRules;
    const loaded = project.loadedFiles();
    const lists = loaded.flatMap((file) => project.summary(file).facts);
    index.reserve(lists.reduce((sum, { length }) => sum + length, 0) / Fact.Width);
    for (const file of loaded) {
      for (const facts of project.summary(file).facts) index.update(file.id, NO_INTS, facts);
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
    if (this.scheduler.hasIndexed || this.project.isLoaded) this.early = undefined;
    if (this.early?.scheduler.step(this.openFiles, true)) return true;
    if (this.opening) {
      if (this.opening.next().done) this.opening = undefined;
      return true;
    }
    const urgent = only ? [only] : this.openFiles;
    if (!this.scheduler.isIdle && (this.prepareStep() || this.scheduler.step(urgent, only !== undefined))) return true;
    this.project.isLoaded ||= this.scheduler.isIdle;
    return false;
  }
}
