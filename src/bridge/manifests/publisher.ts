import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Host } from '../host';
import { within } from '../real-paths';
import { type Machine, publicManifestPaths } from './locations';
import {
  isAlive,
  type Manifest,
  manifestFolder,
  manifestsIn,
  PRODUCER,
  readJsonObject,
  SHARED_NAME,
  workspaceManifestPath,
  writePrivateJson,
} from './manifest';

/** Keeps one bridge's manifests right: its workspace's own, the shared one, and the one for the public proxy. */
export class Publisher {
  readonly path: string;
  private readonly shared: string;
  private readonly publicPaths: string[];
  private readonly failed = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly port: number,
    machine: Machine,
  ) {
    this.path = workspaceManifestPath(host.storage, host.folder);
    this.shared = join(manifestFolder(host.storage), SHARED_NAME);
    this.publicPaths = publicManifestPaths(machine);
  }

  /** Removes what crashed windows left behind, and what claims our port and so cannot be alive whatever its pid. */
  sweep(): void {
    const publicPaths = this.host.settings().publishForPublicProxy ? this.publicPaths : [];
    for (const file of [...manifestsIn(manifestFolder(this.host.storage)), ...publicPaths]) {
      const found = readJsonObject<Manifest>(file);
      const ours = found?.producer === PRODUCER || !publicPaths.includes(file);
      if (ours && (!isAlive(found) || found?.port === this.port)) this.remove(file);
    }
  }

  /** Writes wherever the place is ours or vacant. With `focused`, it also takes over from our other windows. */
  publish(manifest: Manifest, focused: boolean): void {
    const wanted = [this.path, this.shared];
    if (this.host.settings().publishForPublicProxy) wanted.push(this.publicPath());
    else this.withdraw(this.publicPaths);

    for (const file of wanted) {
      const found = readJsonObject<Manifest>(file);
      if (this.isMine(found) && !focused && JSON.stringify(found) === JSON.stringify(manifest)) continue;
      if (this.isMine(found) || !isAlive(found) || (focused && found?.producer === PRODUCER)) {
        this.attempt(file, () => writePrivateJson(file, manifest));
      }
    }
  }

  withdraw(files: string[] = [this.path, this.shared, ...this.publicPaths]): void {
    for (const file of files) if (this.isMine(readJsonObject<Manifest>(file))) this.remove(file);
  }

  /** The file that the public proxy reads now. With none yet, it is under this editor, or else the first that it tries. */
  private publicPath(): string {
    const globalStorage = dirname(this.host.storage);
    const beside = (file: string): boolean => within(globalStorage, file)?.split(/[\\/]/).length === 3;
    return this.publicPaths.find((file) => existsSync(file)) ?? this.publicPaths.find(beside) ?? this.publicPaths[0];
  }

  private isMine(found: Partial<Manifest> | undefined): boolean {
    return found?.pid === process.pid && found.port === this.port;
  }

  private remove(file: string): void {
    this.attempt(file, () => rmSync(file, { force: true }));
  }

  /** The bridge goes on without a manifest, and says so once. */
  private attempt(file: string, change: () => void): void {
    try {
      change();
      this.failed.delete(file);
    } catch (error) {
      if (!this.failed.has(file)) this.host.log(`The manifest ${file} cannot be changed: ${(error as Error).message}`);
      this.failed.add(file);
    }
  }
}
