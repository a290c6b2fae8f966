import type { Folder } from './folder';
import { LayerMonitor } from './layer-monitor';
import { ALWAYS_COMPARED } from './lower-layers';
import { reportsChangesAtOnce } from './reports-changes';

/** Past this many, events may have been dropped, and one look at everything costs no more. */
const MOST_NEWS = 200;

export interface Comparer {
  /** Compares the whole layer with the disk, and yields after each file and folder. */
  layer(): Iterable<void>;
  /** Compares one file, if there is one at this absolute path. */
  file(path: string): void;
}

/**
 * Keeps a mod in step with the disk. A large one has thousands of files, and on Windows a look at them all takes over
 * 100 ms. So while its watchers can be trusted, only its folders and the files that they name are looked at.
 */
export class EditedLayer {
  readonly monitor: LayerMonitor;
  private readonly news = new Set<string>();
  private mayWatch = false;
  private isWatchable?: boolean;

  constructor(
    private readonly root: Folder,
    private readonly comparer: Comparer,
  ) {
    const takeNews = (path: string, isRename: boolean): boolean =>
      // A folder that takes another's place brings other files, with no news of each.
      this.news.add(path).size <= MOST_NEWS && !(isRename && root.nearest(path).absolute === path);
    this.monitor = new LayerMonitor(root, () => comparer.layer(), takeNews);
  }

  allowWatching(mayWatch: boolean): void {
    this.mayWatch = mayWatch;
    if (!mayWatch) this.monitor.allowWatching(false);
  }

  /** Finds the files that came or went. Their folders are few, so that needs no watcher. */
  rescan(): void {
    const paths = [...this.news];
    this.news.clear();
    // A folder with other entries may also be another folder, with other files under the same names.
    Array.from(this.root.update(this.monitor.isCurrent ? (path) => paths.push(path) : undefined));
    for (const path of paths) this.comparer.file(path);
    this.monitor.checkCoverage();
  }

  /** After a {@link rescan}, finds every other change. */
  refresh(compareFiles: () => number): void {
    if (this.monitor.isCurrent) return;
    if (this.monitor.isDue) return void Array.from(this.monitor.compare());
    const isLarge = compareFiles() > ALWAYS_COMPARED;
    if (!this.mayWatch || !isLarge || this.isWatchable !== undefined) return;
    this.isWatchable = reportsChangesAtOnce(this.root.absolute);
    this.monitor.allowWatching(this.isWatchable);
  }
}
