import { DidChangeWatchedFilesNotification, type Connection } from 'vscode-languageserver';
import { toPath, under } from './paths';
import type { Project } from './project';
import type { Workspace } from './workspace';

const BEAT_MS = 1000;
/** Looking at the disk may take this share of the time. */
const POLLING_SHARE = 0.02;
/** Saving the cache takes a moment, so after the first time it waits for a real pause. */
const QUIET_BEATS_BEFORE_SAVE = 30;

/** Asks the editor to report changes on disk. Resolves to whether it will. */
export async function watchThroughEditor(connection: Connection): Promise<boolean> {
  try {
    await connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] });
    return true;
  } catch {
    return false;
  }
}

/** What the server does in quiet moments: look for changes on disk, refresh the rules and save the cache. */
export class Upkeep {
  editorWatches = false;
  private readonly savedAt = new WeakMap<Project, number>();
  private epoch = 0;
  private quietBeats = 0;
  private nextPoll = 0;

  constructor(
    connection: Connection,
    private readonly workspace: Workspace,
    private readonly followDisk: boolean,
  ) {
    connection.onDidChangeWatchedFiles(({ changes }) => {
      const files = changes.filter(({ uri }) => !/\/\.git(\/|$)/.test(uri)).flatMap(({ uri }) => toPath(uri) ?? []);
      if (files.length > 0) workspace.filesChanged(files);
    });
    setInterval(() => this.beat(), BEAT_MS).unref();
    process.on('exit', () => this.saveCaches());
  }

  saveCaches(projects = this.workspace.projects): void {
    for (const project of projects.filter(({ phase, busy }) => phase === 'ready' && !busy)) {
      if (this.savedAt.get(project) !== this.workspace.epoch) project.engine?.saveCache();
      this.savedAt.set(project, this.workspace.epoch);
    }
  }

  private beat(): void {
    const { workspace } = this;
    if (workspace.folders.length === 0) return;
    this.quietBeats = workspace.epoch === this.epoch ? this.quietBeats + 1 : 0;
    this.epoch = workspace.epoch;
    workspace.replanIfStale();
    workspace.startDueDownloads();
    if (this.quietBeats === 0 || workspace.projects.some(({ busy }) => busy)) return;
    const paused = this.quietBeats >= QUIET_BEATS_BEFORE_SAVE;
    this.saveCaches(workspace.projects.filter((project) => paused || !this.savedAt.has(project)));
    for (const project of workspace.projects) project.sweep();
    if (workspace.projects.some(({ busy }) => busy)) workspace.scheduler.wake();
    if (this.needsPolling && performance.now() >= this.nextPoll) {
      const start = performance.now();
      workspace.filesChanged();
      this.nextPoll = start + (performance.now() - start) / POLLING_SHARE;
    }
  }

  /** An editor watches only what it has opened. Polling holds no handles, and works on any file system. */
  private get needsPolling(): boolean {
    const { projects, folders } = this.workspace;
    const mods = projects.flatMap(({ setup }) => setup.plan.layers).filter(({ origin }) => origin === 'workspace');
    const watched = this.editorWatches && mods.every(({ root }) => folders.some((folder) => under(folder, root)));
    return this.followDisk && !watched;
  }
}
