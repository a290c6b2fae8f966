import { realpathSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { meansMissing } from '../base/failed-reads';
import type { Folder } from './folder';
import { isUnchanged, stampOf, type Stamp } from './stamp';

/** Elsewhere Node imitates a recursive watch with a watcher for every file. */
const WATCHES_SUBFOLDERS = process.platform === 'win32' || process.platform === 'darwin';
const UNSCANNED = /(^|[\\/])(\.|node_modules([\\/]|$))/;

/**
 * Spares comparing a layer with the disk while the system reports no change in it.
 *
 * Unless `takeNews` deals with it, the first event ends the watch, and the next comparison covers the whole layer and
 * starts a new watch. So no handle is held while Steam goes on with an update.
 */
export class LayerMonitor {
  /** How many files and folders a comparison examines. */
  size = 0;
  /** It is compared at every request anyway. A watcher would only keep Windows from removing its folder. */
  isSmall = false;
  private mayWatch = false;
  private watchers?: FSWatcher[];
  private watched = new Set<Folder>();
  /** A whole comparison has run since the watchers started. */
  private isCompared = false;
  /** A watcher follows a folder that is moved away, and misses the one that takes its place. */
  private rootStamp?: Stamp;

  constructor(
    private readonly root: Folder,
    /** Compares the layer with the disk, and yields after each file and folder. */
    private readonly compareLayer: () => Iterable<void>,
    /** Hears of an absolute path. False when that is not news enough. */
    private readonly takeNews?: (path: string, isRename: boolean) => boolean,
  ) {}

  /** Nothing is known to have changed since the last comparison. Always false without watchers. */
  get isCurrent(): boolean {
    return this.isCompared && isUnchanged(this.rootStamp, stampOf(this.root.absolute));
  }

  /** A comparison now would find a change, or start the watch. */
  get isDue(): boolean {
    return this.mayWatch && !this.isSmall && !this.isCurrent;
  }

  /** Watching starts with the next comparison, and ends at once. */
  allowWatching(mayWatch: boolean): void {
    this.mayWatch = mayWatch;
    if (!mayWatch) this.stopWatchers();
  }

  *compare(): Generator<void> {
    const watched = this.isDue ? this.startWatchers() : undefined;
    const { watchers } = this;
    let size = 0;
    for (const step of this.compareLayer()) {
      size++;
      yield step;
    }
    this.size = size;
    if (!watched || watchers !== this.watchers) return;
    this.watched = watched;
    this.isCompared = true;
    this.checkCoverage();
  }

  /** Call it when folders have been listed again. A new one has no watcher yet. */
  checkCoverage(): void {
    this.isCompared &&= this.root.withSubfolders().every((folder) => this.watched.has(folder) && !folder.hasLinks);
  }

  /** The folders that are now watched, or undefined when that failed. */
  private startWatchers(): Set<Folder> | undefined {
    this.stopWatchers();
    const folders = this.root.withSubfolders();
    const watchers: FSWatcher[] = (this.watchers = []);
    const stop = (): void => this.stopWatchers();
    this.rootStamp = stampOf(this.root.absolute);
    try {
      // Nothing reports a change to what a link points at.
      if (folders.some(({ hasLinks }) => hasLinks)) throw new Error('The layer has links.');
      for (const { absolute } of WATCHES_SUBFOLDERS ? [this.root] : folders) {
        // Windows' short names, such as PROGRA~1, crash some versions of libuv.
        const path = WATCHES_SUBFOLDERS ? realpathSync.native(absolute) : absolute;
        const hear = (event: string, name: string | null): void => {
          if (name === null || !this.takeNews) stop();
          else if (!UNSCANNED.test(name) && !this.takeNews(join(absolute, name), event === 'rename')) stop();
        };
        watchers.push(watch(path, { persistent: false, recursive: WATCHES_SUBFOLDERS }, hear).on('error', stop));
      }
      return new Set(folders);
    } catch (error) {
      this.stopWatchers();
      // A folder that has just gone is a passing matter, but the system's limit on watchers is not.
      this.mayWatch = meansMissing((error as NodeJS.ErrnoException).code);
      return undefined;
    }
  }

  private stopWatchers(): void {
    for (const watcher of this.watchers ?? []) watcher.close();
    this.watchers = undefined;
    this.isCompared = false;
  }
}
