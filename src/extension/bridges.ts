import { Disposable, env, l10n, window } from 'vscode';
import type { Bridge, ExternalTool, Host } from '../bridge/host';
import { installLauncher } from './agents/launcher';
import { editorAccess } from './editor-access';
import type { Project } from './projects';
import type { Session } from './session';
import { bridgeSettings } from './settings';

/** One bridge for each opened folder that holds a project. */
export class Bridges {
  /** Why a folder's bridge could not start. */
  readonly failures = new Map<string, string>();
  private readonly running = new Map<string, Bridge>();
  /** Other extensions' tools, each with its registrations. */
  private readonly tools = new Map<ExternalTool, Disposable[]>();
  private published = '';
  private launcher?: Promise<void>;
  private stopped = false;

  constructor(
    private readonly session: Session,
    private readonly changed: () => void,
  ) {}

  get(folder: string): Bridge | undefined {
    return this.running.get(folder);
  }

  get all(): ReadonlyMap<string, Bridge> {
    return this.running;
  }

  /** Runs bridges for exactly these. */
  async keep(projects: Project[]): Promise<void> {
    this.failures.clear();
    const gone = [...this.running].filter(([folder]) => !projects.some((project) => project.folder === folder));
    gone.forEach(([folder]) => this.running.delete(folder));
    await Promise.all(gone.map(([, bridge]) => bridge.stop()));
    for (const project of projects.filter(({ folder }) => !this.running.has(folder))) {
      await this.start(project).catch((error: Error) => {
        this.session.log.error(error);
        this.failures.set(project.folder, error.message);
      });
    }
    this.changed();
  }

  stop(): Promise<void> {
    this.stopped = true;
    return this.keep([]);
  }

  /** Status changes arrive many times a second while loading; few of them concern a manifest. */
  publishChanges(): void {
    if (this.running.size === 0) return;
    const { projects, current } = this.session;
    const state = JSON.stringify([
      [...this.running.keys()],
      bridgeSettings(),
      current?.folder,
      projects.map(({ detection }) => detection),
    ]);
    if (state !== this.published) this.publish();
    this.published = state;
  }

  /** The shared manifest goes to the current project of the focused window. */
  publish(): void {
    for (const [folder, bridge] of this.running) {
      try {
        bridge.publish({ focused: window.state.focused && folder === this.session.current?.folder });
      } catch (error) {
        this.session.log.error(error as Error);
      }
    }
  }

  /** Offers the tool on every bridge, now and later. */
  registerTool(tool: ExternalTool): Disposable {
    this.tools.set(
      tool,
      [...this.running.values()].map((bridge) => bridge.registerTool(tool)),
    );
    return new Disposable(() => {
      this.tools.get(tool)?.forEach((registration) => registration.dispose());
      this.tools.delete(tool);
    });
  }

  private async start(project: Project): Promise<void> {
    const { startBridge } = await import('../bridge/start');
    const host = this.hostFor(project);
    const { context, log } = this.session;
    // Without the launcher, HTTP still works.
    await (this.launcher ??= installLauncher(host.storage, context.asAbsolutePath('dist')).catch((error: Error) =>
      log.error(error),
    ));
    const bridge = await startBridge(host, this.session.server);
    if (this.stopped) return bridge.stop();
    this.running.set(project.folder, bridge);
    if (bridge.lostPort && bridge.mcpUrl) void this.offerToReconnect(bridge, host);
    for (const [tool, registrations] of this.tools) {
      try {
        registrations.push(bridge.registerTool(tool));
      } catch (error) {
        log.error(`The tool ${tool.name} was refused: ${(error as Error).message}`);
      }
    }
  }

  private async offerToReconnect(bridge: Bridge, { folder, storage }: Host): Promise<void> {
    const message = l10n.t(
      'Another program has taken port {0}, so the MCP endpoint has moved to {1}. Agents that use HTTP must be connected again.',
      bridge.lostPort!,
      bridge.endpointUrl,
    );
    if (!(await window.showWarningMessage(message, l10n.t('Connect an agent')))) return;
    const { connectAgent } = await import('./agents/connect');
    await connectAgent(bridge, folder, storage);
  }

  private hostFor({ folder, detection }: Project): Host {
    const { context, log } = this.session;
    return {
      folder,
      storage: context.globalStorageUri.fsPath,
      app: {
        name: env.appName,
        uriScheme: env.uriScheme,
        extensionId: context.extension.id,
        extensionPath: context.extensionPath,
      },
      editor: editorAccess(this.session.graphs, folder),
      settings: bridgeSettings,
      detect: () => this.session.projects.find((project) => project.folder === folder)?.detection ?? detection,
      log: (message) => log.info(message),
    };
  }
}
