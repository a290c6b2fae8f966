import { isInFolders } from './base/paths';
import type {
  Diagnostic,
  EditVerdict,
  FileChange,
  FileDiagnostics,
  FileState,
  Hidden,
  ProjectPlan,
} from './base/types';
import { syntaxErrorsIn } from './check';
import type { Engine } from './engine';
import { planEdit } from './ide/edits/plan-edit';
import type { EditOutcome, EditRequest } from './ide/edits/request';
import { TableSource } from './ide/sql/table-source';
import { needOf, QUERIES, type QueryName, type QueryParams, type QueryResult } from './ide/table';
import { difference } from './lints/lists';
import { ProjectChecker } from './project-checker';
import type { Project } from './resolve/project';
import { DiskFollower } from './vfs/disk-follower';
import { EditorBuffer } from './vfs/editor-buffer';
import type { SourceFile } from './vfs/source-file';

export function openEngine(plan: ProjectPlan): Engine {
  return new LiveEngine(plan);
}

/** A name is often defined by one edit and used by the next, so a verdict leaves out the hints that fade one. */
const withoutUnused = (files: FileDiagnostics[]): FileDiagnostics[] =>
  files.map(({ file, diagnostics }) => ({
    file,
    diagnostics: diagnostics.filter(({ fades, severity }) => !fades || severity !== 'hint'),
  }));

/** A checker that follows an editor and the disk, and answers questions. */
export class LiveEngine extends ProjectChecker implements Engine {
  /** The files that were given some of their diagnostics during the load. */
  private readonly toldEarly = new Set<SourceFile>();
  private follower?: DiskFollower;
  private mayWatch = false;

  followBuffer(path: string, buffer: EditorBuffer): void {
    const file = this.project.workspace.place(path);
    if (!file) return;
    this.openFiles.add(file);
    this.project.workspace.setBuffer(file, buffer);
  }

  setBuffer(path: string, text: string, dirty: boolean): void {
    const known = this.project.workspace.find(path)?.buffer;
    known?.update(text, dirty);
    this.followBuffer(path, known ?? new EditorBuffer(path, text, dirty));
  }

  closeBuffer(path: string): void {
    const file = this.project.workspace.find(path);
    if (file && this.openFiles.delete(file)) this.project.workspace.setBuffer(file, undefined);
  }

  refresh(paths?: readonly string[], alone = false): void {
    const { workspace } = this.project;
    while (!this.isScanned) this.step();
    this.disk.rescan(paths);
    workspace.retryFailedReads();
    const asked = (paths ?? []).flatMap((path) => workspace.find(path) ?? workspace.within(path));
    for (const file of asked) workspace.refresh(file);
    this.scheduler.keepJudged();
    if (!alone) this.disk.refreshAll();
  }

  refreshLowerLayers(): boolean {
    if (this.opening) return false;
    this.disk.refreshLowerLayers();
    return !this.scheduler.isIdle;
  }

  watch(isOn: boolean): void {
    this.mayWatch = isOn;
    this.follower?.allowWatching(isOn);
  }

  sweep(): boolean {
    if (this.opening) return false;
    this.project.workspace.retryFailedReads();
    this.disk.sweep();
    return !this.scheduler.isIdle;
  }

  get isOutdated(): boolean {
    return this.isGamePatched || this.project.rules.failedReads.anySucceeds();
  }

  diagnostics(path: string): Diagnostic[] {
    const file = this.settleFor(path);
    return file ? this.results.of(file) : this.results.ofOutside(path);
  }

  diagnosticsSoFar(path: string): Diagnostic[] | undefined {
    const file = this.project.workspace.find(path);
    if (!file) return this.opening ? undefined : this.results.ofOutside(path);
    if (!this.loading) return this.scheduler.isDue(file) ? undefined : this.results.of(file);
    const found = this.diagnosticsDuringLoad(file);
    if (found) this.toldEarly.add(file);
    return found;
  }

  get isIndexed(): boolean {
    return !this.loading || (this.early?.scheduler ?? this.scheduler).hasIndexed;
  }

  hide({ ignoredCodes, ignoredFiles }: Hidden): void {
    this.plan.settings = { ...this.plan.settings, ignoredCodes, ignoredFiles };
    this.results.showAgain();
    this.early?.results.showAgain();
  }

  fileState(path: string): FileState {
    const file = this.settleFor(path);
    if (!file?.exists) return { status: 'unknown', source: 'disk', unchecked: 0 };
    const source = file.state === 'failedRead' ? 'disk' : file.state;
    const reason = this.whySkipped(file);
    return reason
      ? { status: 'skipped', reason, source, unchecked: 0 }
      : { status: 'checked', source, unchecked: this.project.summary(file).unchecked };
  }

  takeChangedFiles(): string[] {
    const changed = [...this.results.takeChanged(), ...(this.early?.results.takeChanged() ?? [])];
    if (this.loading) return changed;
    const told = Array.from(this.toldEarly, ({ absolute }) => absolute);
    this.toldEarly.clear();
    return [...told, ...changed];
  }

  planEdit(request: EditRequest): EditOutcome {
    return planEdit(request, this.project);
  }

  judge(changes: readonly FileChange[]): EditVerdict {
    const { workspace } = this.project;
    const before = withoutUnused(this.everyDiagnostic());
    const files = changes.map(({ file }) => workspace.place(file));
    try {
      files.forEach((file, i) => file && workspace.propose(file, changes[i].content));
      const after = withoutUnused(this.everyDiagnostic());
      for (const file of files)
        if (file && this.project.summary(file).loaded && file.content) this.scheduler.judged.set(file, file.content);
      return {
        added: difference(after, before),
        removed: difference(before, after),
        files: files.map((file, i) => ({ file: changes[i].file, diagnostics: file ? this.results.of(file) : [] })),
      };
    } finally {
      for (const file of files) if (file) workspace.propose(file, undefined);
    }
  }

  openTables(): TableSource {
    return new TableSource(this.project, () => this.everyDiagnostic());
  }

  query<Q extends QueryName>(name: Q, params: QueryParams<Q>): QueryResult<Q> {
    const need = needOf(name, params);
    const query = QUERIES[name] as (project: Project, params: QueryParams<Q>) => QueryResult<Q>;
    if (need === 'index' && this.early) {
      while (this.early.scheduler.step([], true));
      return query(this.early.project, params);
    }
    if (need !== 'nothing') while (this.opening ? this.step() : this.prepareStep());
    if (need === 'all') while (this.step());
    else if (need === 'index' || need === 'file') this.settleFor((params as { file: string }).file, need === 'index');
    return query(this.project, params);
  }

  protected override *prepare(): Generator<void> {
    yield* super.prepare();
    yield* this.scheduler.gatherLowerLayerLookups();
  }

  /** Ask for it only after the scan. */
  private get disk(): DiskFollower {
    if (!this.follower) (this.follower = new DiskFollower(this.project.workspace)).allowWatching(this.mayWatch);
    return this.follower;
  }

  private diagnosticsDuringLoad(file: SourceFile): Diagnostic[] | undefined {
    if (this.opening && !this.early) return this.isLoadingGameAlone ? this.syntaxErrorsOf(file) : undefined;
    const { scheduler, results } = this.early ?? { scheduler: this.scheduler, results: this.results };
    // Whether a name is unused is known only once every file has been checked.
    return scheduler.isDue(file) ? undefined : results.of(file).filter(({ fades }) => !fades);
  }

  /** Learning from the game takes seconds, and a syntax error need not wait for it. An empty list would look final. */
  private syntaxErrorsOf(file: SourceFile): Diagnostic[] | undefined {
    const { project } = this;
    const isScript =
      file.kind === 'script' && isInFolders(project.workspace.contentKey(file), project.game.layout.script);
    if (!isScript || !file.buffer || !project.isReported(file) || project.isInlineScript(file)) return undefined;
    const errors = syntaxErrorsIn(project, file);
    return errors.length > 0 || this.toldEarly.has(file) ? errors : undefined;
  }

  /** Does the work that one file's diagnostics need. Those of a script depend on the checks of what it calls. */
  private settleFor(path: string, indexOnly: boolean = false): SourceFile | undefined {
    while (this.opening) this.step();
    const file = this.project.workspace.find(path);
    if (!file) return undefined;
    if (indexOnly) {
      while (this.scheduler.step([], true));
      return file;
    }
    while (this.step(file.kind === 'script' || this.plan.closedWorld ? undefined : file));
    return file;
  }

  private whySkipped(file: SourceFile): string | undefined {
    const { project } = this;
    if (!file.visible) return 'a higher layer overrides or replaces it';
    if (!this.project.summary(file).loaded) return 'the game does not read it as script or localisation';
    if (!project.isReported(file)) return `it belongs to ${file.layer.name}, which is indexed but not checked`;
    return file.content?.problem;
  }
}
