import { rmSync } from 'node:fs';
import type { Connection } from 'vscode-languageserver';
import { boundGarbage, type Diagnostic } from '../engine/api';
import {
  type LauncherDatabaseReader,
  loadLauncherDatabaseReader,
  planWorkspace,
  type ProjectSetup,
  type SetupInput,
  type WorkspaceSetup,
} from '../engine/setup-api';
import type { ProjectStatus } from './contract';
import { Documents, type DocumentEvents, type OpenFile } from './documents';
import { fileKey } from './paths';
import { Project } from './project';
import { Publisher } from './publisher';
import { RuleDownloads } from './rule-downloads';
import { Scheduler } from './scheduler';
import { StatusReporter } from './status-reporter';

/** Beyond this many files, one look at everything is quicker. */
const MAX_SINGLE_REFRESHES = 200;

/** What is hidden is no part of it, since an engine can change that. */
const identity = ({ plan, rulesStamp }: ProjectSetup): string =>
  JSON.stringify([{ ...plan, settings: { ...plan.settings, ignoredCodes: [], ignoredFiles: [] } }, rulesStamp]);

/** The projects of the opened folders, kept in step with the settings, the editor and the disk. */
export class Workspace implements DocumentEvents {
  readonly documents = new Documents();
  readonly scheduler = new Scheduler(
    () => this.projects,
    (project, changed) => this.afterSlice(project, changed),
  );
  projects: Project[] = [];
  epoch = 0;
  private setup?: WorkspaceSetup;
  private readLauncherDatabase?: LauncherDatabaseReader;
  private loadingDatabaseReader?: Promise<void>;
  /** A field, because a closure made in {@link replan} would keep the replaced projects alive. */
  private readonly logError = (message: string): void => this.connection.console.error(message);
  readonly downloads: RuleDownloads;
  private readonly publisher?: Publisher;
  private readonly reporter: StatusReporter;

  constructor(
    private readonly connection: Connection,
    readonly input: SetupInput,
    pushDiagnostics: boolean,
  ) {
    this.downloads = new RuleDownloads(connection, input, () => this.replan());
    this.reporter = new StatusReporter(connection, () => this.folders.map((folder) => this.status(folder)));
    if (!pushDiagnostics) return;
    this.publisher = new Publisher(connection, this.documents, (file, isOpen) => this.diagnosticsOf(file, isOpen));
  }

  get folders(): string[] {
    return [...(this.setup?.detections.keys() ?? [])];
  }

  /** Plans again after a change of {@link input} or on disk. An engine whose plan still holds is kept. */
  replan(keep: (project: Project) => boolean = () => true): void {
    this.setup = planWorkspace(this.input, {
      failedDownloads: this.downloads.failures,
      readLauncherDatabase: this.readLauncherDatabase,
    });
    const before = this.projects;
    this.projects = this.setup.projects.map((setup) => {
      const kept = before.find((project) => keep(project) && identity(project.setup) === identity(setup));
      kept?.hide(setup.plan.settings);
      return Object.assign(kept ?? new Project(setup, this.logError), { setup });
    });
    const dropped = before.filter((project) => !this.projects.includes(project));
    for (const project of dropped) project.close();
    this.startDueDownloads();
    for (const project of this.projects.filter(({ phase }) => phase === 'rules')) {
      const { rules, remote, needsDatabaseReader } = project.setup;
      if (!needsDatabaseReader && (rules || !remote || !this.downloads.isRunning(remote)))
        project.open(this.documents.all);
    }
    if (this.projects.some(({ setup }) => setup.needsDatabaseReader))
      this.loadingDatabaseReader ??= this.loadDatabaseReader().catch((error: Error) => this.logError(error.message));
    if (dropped.length > 0) this.publisher?.markAllShown();
    void this.publisher?.publishAll();
    if (this.projects.some((project) => !before.includes(project))) this.epoch++;
    this.scheduler.wake();
    this.reporter.changed();
  }

  replanIfStale(): void {
    const outdated = this.projects.filter(({ engine }) => engine?.isOutdated);
    if (outdated.length > 0 || (this.setup?.isStale() ?? true)) this.replan((project) => !outdated.includes(project));
  }

  startDueDownloads(): void {
    for (const { setup } of this.projects) if (setup.remote) this.downloads.startIfDue(setup.remote);
  }

  reload(what: 'rules' | 'cache'): void {
    for (const { remote, plan } of this.projects.map(({ setup }) => setup)) {
      if (what === 'rules' && remote) this.downloads.start(remote);
      if (what === 'cache' && plan.cacheFolder) rmSync(plan.cacheFolder, { recursive: true, force: true });
    }
    this.replan(() => false);
  }

  /** The project that holds a file or, failing that, the one that serves an opened folder. */
  projectFor({ folder, file }: { folder?: string; file?: string }): Project | undefined {
    const holders = file === undefined ? [] : this.projects.filter((project) => project.locate(file));
    const serves = ({ setup }: Project): boolean =>
      folder !== undefined && setup.folders.some((own) => fileKey(own) === fileKey(folder));
    return holders.find(serves) ?? this.projects.find(serves) ?? (folder === undefined ? holders[0] : undefined);
  }

  status(folder: string, project = this.projectFor({ folder })): ProjectStatus {
    const opened = this.folders.find((own) => fileKey(own) === fileKey(folder));
    if (!opened) throw new Error(`${folder} is not an opened folder.`);
    const state = project?.describe() ?? { phase: 'idle', busy: false, layers: [], notices: [] };
    const download = this.downloads.describe(project?.setup.remote);
    return { folder: opened, detection: this.setup!.detections.get(opened)!, epoch: this.epoch, download, ...state };
  }

  bufferChanged(open: OpenFile): void {
    for (const project of this.projects) project.setBuffer(open);
    if (this.projectFor(open) || !this.setup) this.publisher?.markEdited(open.file);
    this.changed();
  }

  bufferClosed(file: string): void {
    for (const project of this.projects) project.closeBuffer(file);
    this.publisher?.mark([file]);
    this.changed();
  }

  /** With no files, anything may have changed. `alone` says that no others need a look. */
  filesChanged(files?: string[], alone = false): void {
    // New content may be what makes a folder a mod, or tells its game.
    const undecided = this.projects.length === 0 || this.projects.some(({ setup }) => !setup.isGameDecided);
    if (undecided && this.setup) this.replan();
    else if (this.setup) this.replanIfStale();
    const few = files && files.length <= MAX_SINGLE_REFRESHES ? files : undefined;
    for (const project of this.projects) project.refresh(few, alone && few !== undefined);
    this.scheduler.wake();
  }

  /** Marks a new state of the model, and has it checked. */
  changed(): void {
    this.epoch++;
    this.scheduler.wake();
    this.reporter.changed();
  }

  private async loadDatabaseReader(): Promise<void> {
    this.readLauncherDatabase = await loadLauncherDatabaseReader();
    this.replan();
  }

  private afterSlice(project: Project, changedFiles: string[]): void {
    if (changedFiles.length > 0) this.epoch++;
    this.publisher?.mark(changedFiles);
    if (project.isSettled) void this.publisher?.publishAll();
    else this.publisher?.publishOpenFiles();
    if (!project.takeEndOfLoad()) return this.reporter.changed();
    this.reporter.loaded();
    boundGarbage();
  }

  private diagnosticsOf(file: string, isOpen: boolean): Diagnostic[] | undefined {
    const project = this.projectFor({ file });
    if (!project || project.phase === 'failed') return [];
    return project.isSettled || isOpen ? project.engine?.diagnosticsSoFar(project.locate(file)!) : undefined;
  }
}
