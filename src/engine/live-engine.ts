import { ProjectCache, restore, type Snapshot } from './cache/snapshot';
import { unreadableRules } from './checks/rule-files/unreadable';
import { planEdit } from './edits/plan-edit';
import type { EditOutcome, EditRequest } from './edits/request';
import type { Engine } from './engine';
import { GAMES } from './games/catalogue';
import type {
  Diagnostic,
  EditVerdict,
  FileChange,
  FileDiagnostics,
  FileState,
  Progress,
  ProjectPlan,
  Summary,
} from './model';
import { Project } from './project';
import { NEEDS, QUERIES, type QueryName, type QueryParams, type QueryResult } from './queries/table';
import { difference, Results } from './results';
import { loadRules } from './rules/load';
import { Scheduler } from './scheduler';
import { NO_INTS } from './syntax/int-list';
import { Names } from './syntax/names';
import { Phase, type SourceFile } from './workspace/source-file';

/** Rough counts, for sizing the table of names. */
const NAMES_PER_FILE = 60;
const NAMES_IN_RULES = 60_000;
const MOST_EXPECTED_NAMES = 2_000_000;

export function openEngine(plan: ProjectPlan): Engine {
  return new LiveEngine(plan);
}

export class LiveEngine implements Engine {
  readonly project: Project;
  private readonly scheduler: Scheduler;
  private readonly results: Results;
  private readonly openFiles = new Set<SourceFile>();
  private readonly cache?: ProjectCache;
  /** Finding the files and what the cache knows of them. Enough to report on a project that has not changed. */
  private opening?: Generator<void>;
  /** Reading the rules and indexing the cached facts, which any new work needs. */
  private preparation?: Generator<void>;
  private isLoaded = false;
  private total = 0;
  private freshNameCount?: number;
  private hasUnsavedResults = false;

  constructor(readonly plan: ProjectPlan) {
    this.cache = plan.cacheFolder === undefined ? undefined : new ProjectCache(plan, plan.cacheFolder);
    const snapshot = this.cache?.read();
    const names = new Names(GAMES[plan.game].scriptEncoding, snapshot?.names);
    this.project = new Project(plan, names, (file) => {
      this.hasUnsavedResults = true;
      if (!snapshot || !this.opening) this.scheduler.touch(file);
    });
    this.results = new Results(this.project.workspace);
    this.scheduler = new Scheduler(this.project, (file, isAfter) => this.results.update(file, isAfter));
    this.freshNameCount = snapshot?.freshNameCount;
    this.opening = this.open(snapshot);
    this.preparation = this.prepare();
  }

  get loading(): Progress | undefined {
    if (this.isLoaded) return undefined;
    if (this.opening) return { step: 'scanning', done: 0, total: 0 };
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

  setBuffer(path: string, text: string, dirty: boolean, inConflict = false): void {
    const file = this.project.workspace.place(path);
    if (!file) return;
    this.openFiles.add(file);
    this.project.workspace.setBuffer(file, text, dirty, inConflict);
  }

  closeBuffer(path: string): void {
    const file = this.project.workspace.find(path);
    if (file && this.openFiles.delete(file)) this.project.workspace.closeBuffer(file);
  }

  isInConflict(path: string): boolean {
    const file = this.project.workspace.find(path);
    if (!file?.buffer?.dirty) return false;
    this.project.workspace.refresh(file);
    return file.buffer.diskMoved;
  }

  refresh(paths?: readonly string[], alone = false): void {
    const { workspace } = this.project;
    while (this.opening) this.step();
    workspace.rescan(paths);
    const asked = (paths ?? []).flatMap((path) => workspace.find(path) ?? workspace.within(path));
    for (const file of asked) workspace.refresh(file);
    this.scheduler.keepJudged();
    if (alone) return;
    for (const file of workspace.files) if (file.loaded && file.layer.origin === 'workspace') workspace.refresh(file);
  }

  diagnostics(path: string): Diagnostic[] {
    const file = this.settleFor(path);
    return file ? this.results.of(file) : this.results.ofOutside(path);
  }

  diagnosticsSoFar(path: string): Diagnostic[] | undefined {
    if (this.opening) return undefined;
    const file = this.project.workspace.find(path);
    if (!file) return this.results.ofOutside(path);
    return this.scheduler.isDue(file) ? undefined : this.results.of(file);
  }

  fileState(path: string): FileState {
    const file = this.settleFor(path);
    if (!file?.exists) return { status: 'unknown', source: 'disk', unchecked: 0 };
    const source = !file.bufferCounts ? 'disk' : file.buffer?.diskMoved ? 'conflict' : 'buffer';
    const reason = this.whySkipped(file);
    return reason
      ? { status: 'skipped', reason, source, unchecked: 0 }
      : { status: 'checked', source, unchecked: file.unchecked };
  }

  allDiagnostics(): FileDiagnostics[] {
    while (this.step());
    return this.results.all();
  }

  summary(): Summary {
    const { project } = this;
    while (this.step());
    return this.results.summary(project.workspace.files.filter((file) => file.loaded && project.isReported(file)));
  }

  takeChangedFiles(): string[] {
    return this.results.takeChanged();
  }

  planEdit(request: EditRequest): EditOutcome {
    return planEdit(request, this.project);
  }

  judge(changes: readonly FileChange[]): EditVerdict {
    const { workspace } = this.project;
    const before = this.allDiagnostics();
    const files = changes.map(({ file }) => workspace.place(file));
    try {
      files.forEach((file, i) => file && workspace.propose(file, changes[i].content));
      const after = this.allDiagnostics();
      for (const file of files) if (file?.loaded && file.content) this.scheduler.judged.set(file, file.content);
      return {
        added: difference(after, before),
        removed: difference(before, after),
        files: files.map((file, i) => ({ file: changes[i].file, diagnostics: file ? this.results.of(file) : [] })),
      };
    } finally {
      for (const file of files) if (file) workspace.propose(file, undefined);
    }
  }

  query<Q extends QueryName>(name: Q, params: QueryParams<Q>): QueryResult<Q> {
    if (NEEDS[name] !== 'nothing') while (this.opening ? this.step() : this.prepareStep());
    if (NEEDS[name] === undefined) while (this.step());
    else if (NEEDS[name] !== 'nothing') this.settleFor((params as { file: string }).file, NEEDS[name] === 'index');
    const query = QUERIES[name] as (project: Project, params: QueryParams<Q>) => QueryResult<Q>;
    return query(this.project, params);
  }

  saveCache(): void {
    if (!this.cache || !this.hasUnsavedResults || this.opening || !this.scheduler.isIdle) return;
    // A warm start would answer from these results without saying what they lack.
    if (this.project.rules.unreadable.length > 0) return;
    this.hasUnsavedResults = false;
    this.cache.write(this.project, (this.freshNameCount ??= this.project.names.count));
  }

  private *open(snapshot: Snapshot | undefined): Generator<void> {
    const { project, scheduler } = this;
    yield* project.workspace.scan();
    if (snapshot) {
      const changed = yield* restore(project, snapshot);
      for (const file of project.workspace.files) if (file.reported.length > 0) this.results.update(file, true);
      scheduler.adopt();
      for (const file of [...changed, ...this.openFiles]) scheduler.touch(file);
      this.hasUnsavedResults = changed.size > 0;
    }
    this.total = scheduler.remaining(Phase.Define);
    if (!snapshot && this.total > 0)
      project.names.reserve(
        Math.min(MOST_EXPECTED_NAMES, this.total * NAMES_PER_FILE + (this.plan.rulesFolder ? NAMES_IN_RULES : 0)),
      );
  }

  private *prepare(): Generator<void> {
    const { rules, workspace, index } = this.project;
    if (this.plan.rulesFolder !== undefined) yield* loadRules(rules, this.plan.rulesFolder);
    this.results.setOutside(unreadableRules(this.project));
    for (const file of workspace.files) {
      if (!file.loaded) continue;
      for (const facts of file.facts) index.update(file.id, NO_INTS, facts);
      if (file.id % 512 === 0) yield;
    }
  }

  private prepareStep(): boolean {
    if (!this.preparation) return false;
    if (this.preparation.next().done) this.preparation = undefined;
    return true;
  }

  /** False when there was nothing to do. */
  private step(only?: SourceFile): boolean {
    if (this.opening) {
      if (this.opening.next().done) this.opening = undefined;
      return true;
    }
    if (!this.scheduler.isIdle && (this.prepareStep() || this.scheduler.step(only ? [only] : this.openFiles, only)))
      return true;
    this.isLoaded ||= this.scheduler.isIdle;
    return false;
  }

  /** Does the work that one file's diagnostics need. Scripts that others call can be reported on by any check. */
  private settleFor(path: string, indexOnly: boolean = false): SourceFile | undefined {
    while (this.opening) this.step();
    const file = this.project.workspace.find(path);
    if (!file) return undefined;
    if (indexOnly) {
      while (this.scheduler.step([], file));
      return file;
    }
    const isCalled = this.project.isFragment(file) || file.key.includes('common/scripted_');
    while (this.step(isCalled || this.plan.closedWorld ? undefined : file));
    return file;
  }

  private whySkipped(file: SourceFile): string | undefined {
    const { project } = this;
    if (!file.visible) return 'a higher layer overrides or replaces it';
    if (!file.loaded) return 'the game does not read it as script or localisation';
    if (!project.isReported(file)) return `it belongs to ${file.layer.name}, which is indexed but not checked`;
    return file.content?.problem;
  }
}
