import { setImmediate } from 'node:timers/promises';
import { EventEmitter, type ExtensionContext, window, workspace } from 'vscode';
import type { ProjectStatus } from '../lsp/contract';
import { Bridges } from './bridges';
import type { GraphViews } from './editor-access';
import { type Project, detectFolders, isServed, rootOf } from './projects';
import { Server } from './server/server';
import { SECTION, setting } from './settings';

/** One window's state. It keeps the server and the bridges in step with the folders, settings and trust. */
export class Session {
  readonly log = window.createOutputChannel('CWTools Bridge', { log: true });
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly server: Server;
  readonly bridges: Bridges;
  readonly graphs: GraphViews;
  private detected: Project[] = [];
  /** The first look at the disk waits until activation has returned. */
  private work: Promise<void> = setImmediate();
  private stopped = false;

  constructor(
    readonly context: ExtensionContext,
    createGraphs: (session: Session) => GraphViews,
  ) {
    this.graphs = createGraphs(this);
    this.server = new Server(this.log, () => this.changed.fire());
    this.bridges = new Bridges(this, () => this.changed.fire());
    const refresh = (): void => void this.refresh();
    const descriptors = workspace.createFileSystemWatcher('**/{descriptor.mod,.metadata/metadata.json}', false, true);
    context.subscriptions.push(
      descriptors,
      descriptors.onDidCreate(refresh),
      descriptors.onDidDelete(refresh),
      workspace.onDidChangeWorkspaceFolders(refresh),
      workspace.onDidGrantWorkspaceTrust(refresh),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SECTION) && refresh()),
      window.onDidChangeWindowState(({ focused }) => focused && this.bridges.publish()),
      window.onDidChangeActiveTextEditor(() => this.changed.fire()),
      this.onDidChange(() => this.bridges.publishChanges()),
    );
  }

  /** Every opened folder. The server's view of one counts as soon as it has one. */
  get projects(): Project[] {
    return this.detected.map((project) => this.status(project) ?? project);
  }

  /** The project that commands act on: that of the active file, else the first. */
  get current(): Project | undefined {
    const file = window.activeTextEditor?.document.uri;
    const folder = file && workspace.getWorkspaceFolder(file)?.uri.fsPath;
    const served = this.projects.filter(isServed);
    return (
      served.find((project) => project.folder === folder) ??
      served[0] ??
      this.projects.find(({ detection }) => detection.kind === 'ambiguous')
    );
  }

  status(project: Project | undefined): ProjectStatus | undefined {
    return this.server.statuses.find(({ folder }) => folder === project?.folder);
  }

  /** Resolves once the folders have been looked at and the bridges are up. */
  get settled(): Promise<void> {
    return this.work;
  }

  /** Calls run one after another. Never rejects. */
  refresh(): Promise<void> {
    this.work = this.work.then(() => this.reconcile()).catch((error: Error) => this.log.error(error));
    return this.work;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all([this.bridges.stop(), this.server.stop()]);
  }

  private async reconcile(): Promise<void> {
    if (this.stopped) return;
    this.detected = detectFolders();
    const served = this.detected.filter(isServed);
    this.changed.fire();
    // The bridge does not wait for the server: until that is up, it answers that it is not.
    this.server.keep(
      served.length === 0
        ? undefined
        : {
            script: this.context.asAbsolutePath('dist/server.cjs'),
            storage: this.context.globalStorageUri.fsPath,
            roots: served.map(rootOf),
            trusted: workspace.isTrusted,
            external: {
              command: [setting<string[]>('server.command')].flat().filter(Boolean),
              initializationOptions: setting('server.initializationOptions'),
            },
          },
    );
    await this.bridges.keep(workspace.isTrusted ? served : []);
  }
}
