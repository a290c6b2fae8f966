import { resolve } from 'node:path';
import { EditedLayer } from './edited-layer';
import { LayerMonitor } from './layer-monitor';
import { LowerLayers } from './lower-layers';
import { liesIn } from './path-keys';
import type { SourceFile } from './source-file';
import type { LayerFiles, Workspace } from './workspace';

/** Nothing depends on the content of a file that has not been read. */
const isInUse = (file: SourceFile): boolean => file.stamp !== undefined || file.buffer !== undefined;

/** Keeps a workspace in step with the disk, once it has been scanned. */
export class DiskFollower {
  private readonly edited = new Map<LayerFiles, EditedLayer>();
  private readonly lowerLayers: LowerLayers;

  constructor(private readonly workspace: Workspace) {
    const file = (path: string): void => {
      const known = workspace.known(path);
      if (known && isInUse(known)) workspace.refresh(known);
    };
    const lower: LayerMonitor[] = [];
    for (const each of workspace.layers) {
      const layer = (): Generator<void> => this.compare(each);
      if (each.layer.origin === 'workspace') this.edited.set(each, new EditedLayer(each.folder, { layer, file }));
      else {
        lower.unshift(new LayerMonitor(each.folder, layer));
        lower[0].size = each.readable.length + each.folder.withSubfolders().length;
      }
    }
    this.lowerLayers = new LowerLayers(
      lower,
      Array.from(this.edited.values(), ({ monitor }) => monitor),
    );
  }

  allowWatching(mayWatch: boolean): void {
    for (const each of [this.lowerLayers, ...this.edited.values()]) each.allowWatching(mayWatch);
  }

  /** Finds files that came or went in the layers that users edit, and in any that holds one of `paths`. */
  rescan(paths: readonly string[] = []): void {
    for (const each of this.workspace.layers) {
      const edited = this.edited.get(each);
      if (edited) edited.rescan();
      else if (paths.some((path) => liesIn(resolve(path), each.root))) Array.from(each.folder.update());
    }
  }

  /** After a {@link rescan}, finds every other change on disk. */
  refreshAll(): void {
    for (const [{ readable }, edited] of this.edited) edited.refresh(() => this.refreshInUse(readable));
    this.refreshLowerLayers();
  }

  refreshLowerLayers(): void {
    this.lowerLayers.refresh();
  }

  /** Does a slice of comparing, for quiet moments. */
  sweep(): void {
    this.lowerLayers.sweep();
  }

  /** Returns how many there were. */
  private refreshInUse(files: readonly SourceFile[]): number {
    const inUse = files.filter(isInUse);
    for (const file of inUse) this.workspace.refresh(file);
    return inUse.length;
  }

  private *compare({ folder, readable }: LayerFiles): Generator<void> {
    yield* folder.update();
    for (const file of readable) if (isInUse(file)) yield this.workspace.refresh(file);
  }
}
