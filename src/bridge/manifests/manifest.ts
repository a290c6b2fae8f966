import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Detection } from '../../lsp/contract';

export const MANIFEST_KIND = 'cwtools-mcp-extension-bridge';
export const PROTOCOL_VERSION = 1;
/** Tells our manifests from those of the extension whose format this is. */
export const PRODUCER = 'cwtools-bridge';
export const SHARED_NAME = 'bridge-manifest.json';

export interface Manifest {
  schemaVersion: 1;
  protocolVersion: number;
  kind: string;
  producer?: string;
  host: string;
  port: number;
  rpcUrl: string;
  healthUrl: string;
  cwtoolsNativeRpcUrl: string;
  cwtoolsNativeHealthUrl: string;
  mcpUrl?: string;
  token: string;
  pid: number;
  workspaceRoot: string;
  project: Detection;
  globalStoragePath: string;
  extensionPath: string;
  extensionId: string;
  hostAppName: string;
  hostUriScheme: string;
  createdAt: string;
  updatedAt: string;
}

/** The same for every spelling of a folder that Windows takes as one. */
export function workspaceKey(folder: string): string {
  const path = resolve(folder);
  return createHash('sha256')
    .update(process.platform === 'win32' ? path.toLowerCase() : path)
    .digest('hex')
    .slice(0, 16);
}

export function manifestFolder(storage: string): string {
  return join(storage, 'mcp');
}

export function workspaceManifestPath(storage: string, folder: string): string {
  return join(manifestFolder(storage), `bridge-manifest-${workspaceKey(folder)}.json`);
}

export function manifestsIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => /^bridge-manifest(-\w+)?\.json$/.test(name))
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Undefined when the file is missing, cut or garbled. Its fields are unchecked. */
export function readJsonObject<T>(file: string): Partial<T> | undefined {
  try {
    const value: unknown = JSON.parse(readFileSync(file, 'utf8'));
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

export function writePrivateJson(file: string, value: object): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, fsync: false });
}

export function isAlive(manifest: Partial<Manifest> | undefined): boolean {
  const pid = manifest?.pid;
  if (!Number.isInteger(pid) || pid! <= 0) return false;
  try {
    return process.kill(pid!, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
