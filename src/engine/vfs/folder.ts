import { readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { sep } from 'node:path';
import { meansMissing } from '../base/failed-reads';
import { isUnchanged, stampOf, type Stamp } from './stamp';

export interface FolderListener {
  /** Whether to look inside a folder. */
  enters(absolute: string): boolean;
  /** Whether to look inside a linked folder. */
  follows(link: string): boolean;
  /** A linked folder is not followed or, with no `path`, is no longer refused. */
  refused(link: string, path?: string): void;
  appeared(folder: Folder, name: string, isLinked: boolean): void;
  vanished(absolute: string): void;
  /** The folder could not be listed. What was known of it stands, and its next update tries again. */
  failed(folder: Folder): void;
}

/** A folder as last seen on disk. It is listed again only when its stamp says that an entry came or went. */
export class Folder {
  /** Some entry is a link, and what that points at can change without a trace here. */
  hasLinks = false;
  private stamp?: Stamp = undefined;
  private isListed = false;
  private isGone = false;
  private files: readonly string[] = [];
  private refused: readonly string[] = [];
  private readonly folders = new Map<string, Folder>();

  constructor(
    readonly absolute: string,
    /** From the layer's root, with a closing slash; empty for the root. */
    readonly path: string,
    private readonly listener: FolderListener,
    /** The folders, resolved, in which a link was followed on the way here. */
    private readonly links: readonly string[] = [],
  ) {}

  /**
   * Brings this folder and all below it up to date. Yields after each one, and other updates may run meanwhile.
   * `onRelisted` hears of each file in a folder that was listed again.
   */
  *update(onRelisted?: (absolute: string) => void): Generator<void> {
    const pending: Folder[] = [this];
    for (let folder = pending.pop(); folder; folder = pending.pop()) {
      if (folder.isGone) continue;
      const stamp = stampOf(folder.absolute);
      if (!folder.isListed || !isUnchanged(folder.stamp, stamp)) {
        const entries = folder.list();
        folder.stamp = stamp;
        folder.isListed = entries !== undefined;
        if (entries) folder.take(entries);
        else this.listener.failed(folder);
        if (onRelisted) for (const name of folder.files) onRelisted(folder.absolute + sep + name);
      }
      for (const inner of folder.folders.values()) pending.push(inner);
      yield;
    }
  }

  /** As of the last update. */
  withSubfolders(): Folder[] {
    return [this, ...[...this.folders.values()].flatMap((inner) => inner.withSubfolders())];
  }

  /** The innermost folder that is known at or above an absolute path inside this one. */
  nearest(path: string): Folder {
    const [name] = path.slice(this.absolute.length + 1).split(sep, 1);
    return this.folders.get(name)?.nearest(path) ?? this;
  }

  private list(): Dirent[] | undefined {
    try {
      return readdirSync(this.absolute, { withFileTypes: true });
    } catch (error) {
      return meansMissing((error as NodeJS.ErrnoException).code) ? [] : undefined;
    }
  }

  private take(entries: Dirent[]): void {
    const { listener } = this;
    const gone = new Set(this.files);
    const goneFolders = new Map(this.folders);
    const files: string[] = [];
    const added: Dirent[] = [];
    const refused: string[] = [];
    for (const entry of entries) {
      const { name } = entry;
      if (name.startsWith('.') || name === 'node_modules') continue;
      const absolute = this.absolute + sep + name;
      const target = entry.isSymbolicLink() ? this.follow(absolute) : undefined;
      if (target === 'file' || entry.isFile()) {
        files.push(name);
        // A link may have taken the place of a file.
        if (!gone.delete(name) || target) added.push(entry);
      } else if (target && !listener.follows(absolute)) {
        refused.push(name);
      } else if ((target || entry.isDirectory()) && !goneFolders.delete(name) && listener.enters(absolute)) {
        const links = target ? [...this.links, target.from] : this.links;
        this.folders.set(name, new Folder(absolute, `${this.path}${name}/`, listener, links));
      }
    }
    this.files = files;
    this.hasLinks = entries.some((entry) => entry.isSymbolicLink());
    // In this order, since a file renamed to other letter case is one and the same on Windows and macOS.
    for (const name of gone) listener.vanished(this.absolute + sep + name);
    for (const entry of added) {
      const isLinked = entry.isSymbolicLink() || this.links.length > 0;
      listener.appeared(this, entry.name, isLinked);
    }
    for (const name of this.refused) listener.refused(this.absolute + sep + name);
    for (const name of (this.refused = refused)) listener.refused(this.absolute + sep + name, this.path + name);
    for (const [name, folder] of goneFolders) {
      folder.take([]);
      folder.isGone = true;
      this.folders.delete(name);
    }
  }

  /** Undefined for a link that is broken or leads in a circle. */
  private follow(link: string): 'file' | { from: string } | undefined {
    try {
      const stats = statSync(link);
      if (!stats.isDirectory()) return stats.isFile() ? 'file' : undefined;
      const folder = realpathSync(link);
      const from = realpathSync(this.absolute);
      const leadsBack = [from, ...this.links].some((visited) => (visited + sep).startsWith(folder + sep));
      return leadsBack ? undefined : { from };
    } catch {
      return undefined;
    }
  }
}
