/** Finds the bridges that serve an agent's folder, among all manifests on the machine. */
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import type { Detection } from '../../lsp/contract';
import { isLoopback } from '../http/guards';
import {
  isAlive,
  type Manifest,
  MANIFEST_KIND,
  manifestsIn,
  PRODUCER,
  PROTOCOL_VERSION,
  readJsonObject,
  SHARED_NAME,
} from '../manifests/manifest';
import { realPath, within } from '../real-paths';

export interface Search {
  /** Where the agent works. */
  folder: string;
  /** The user named the folder, so no other will do. */
  folderIsExplicit: boolean;
  /** Use this manifest instead of searching. */
  manifest?: string;
  /** Only our own bridge obeys a caller that gives up writing. */
  readOnly?: boolean;
  /** Folders that may hold manifests. */
  places: string[];
  /** The project that the folder is in, or that it holds. */
  detect(): Detection;
}

export interface Found {
  /** The best first. */
  bridges: Manifest[];
  /** Why other manifests were passed over. */
  notes: string[];
  /** The agent is in no project, and these are the bridges of an open mod that stands in for one. */
  isFallback?: boolean;
}

export function isLoopbackUrl(text: unknown): boolean {
  const url = typeof text === 'string' && URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === 'http:' && isLoopback(url.host);
}

function whyUnusable(file: string, manifest: Partial<Manifest> | undefined, { readOnly }: Search): string | undefined {
  if (!manifest) return 'is missing or damaged';
  const { kind, protocolVersion, token, workspaceRoot, rpcUrl } = manifest;
  if (kind !== MANIFEST_KIND || protocolVersion !== PROTOCOL_VERSION) return 'is of another kind or version';
  if (typeof token !== 'string' || !/^[!-~]+$/.test(token) || typeof workspaceRoot !== 'string') return 'is damaged';
  if (!isLoopbackUrl(rpcUrl)) return 'names an address that is not loopback';
  if (readOnly && manifest.producer !== PRODUCER) return 'is of another extension, which would ignore --read-only';
  // A pid from inside a Flatpak means nothing out here, so there the health check alone decides.
  return isAlive(manifest) || file.includes('/.var/app/') ? undefined : 'is of an editor that has closed';
}

/** How many folders `folder` lies below the bridge's root; Infinity when it is outside. */
function distance({ workspaceRoot, project }: Manifest, folder: string): number {
  const depths = [workspaceRoot, project?.matchedAt].map((root) => {
    try {
      return within(realPath(root!), realPath(folder))?.split(/[\\/]/).filter(Boolean).length ?? Infinity;
    } catch {
      return Infinity;
    }
  });
  return Math.min(...depths);
}

function serving(bridges: Manifest[], folder: string): Manifest[] {
  return bridges
    .map((bridge) => ({ bridge, depth: distance(bridge, folder) }))
    .filter(({ depth }) => depth < Infinity)
    .sort((a, b) => a.depth - b.depth)
    .map(({ bridge }) => bridge);
}

function filesToRead({ manifest, places }: Search): string[] {
  const isShared = (file: string): boolean => basename(file) === SHARED_NAME;
  // The shared manifest follows the focus, so the wanted window may be in one beside it.
  if (manifest) return [...new Set([manifest, ...(isShared(manifest) ? manifestsIn(dirname(manifest)) : [])])];
  return places.flatMap((place) => manifestsIn(place).sort((a, b) => Number(isShared(b)) - Number(isShared(a))));
}

const isMod = (project?: Detection): boolean => project?.kind === 'mod' || project?.kind === 'vanilla';

/** Desktop apps start their servers in the root or home folder, or in one of their own. */
function isInNoProject({ folder }: Search, { kind }: Detection): boolean {
  return kind === 'unsupported' || dirname(folder) === folder || within(realPath(homedir()), realPath(folder)) === '';
}

/** The bridges of `earlierMod`, or else those of the only open mod. */
function fallback(all: Manifest[], earlierMod?: string): Manifest[] {
  const mods = all.filter(({ project, producer }) => isMod(project) && producer === PRODUCER);
  const wanted = earlierMod ?? mods[0]?.workspaceRoot;
  const bridges = mods.filter(({ workspaceRoot }) => within(wanted, workspaceRoot) === '');
  return earlierMod || bridges.length === mods.length ? bridges : [];
}

/** `earlierMod` is the folder that an agent in no project was last answered about. */
export function findBridges(search: Search, earlierMod?: string): Found {
  const notes: string[] = [];
  const live = new Map<string, Manifest>();
  for (const file of filesToRead(search)) {
    const manifest = readJsonObject<Manifest>(file);
    const problem = whyUnusable(file, manifest, search);
    if (problem) notes.push(`${file} ${problem}.`);
    else live.set(file, manifest as Manifest);
  }

  const all = [...live.values()];
  const own = serving(all, search.folder);
  if (own.length > 0 || all.length === 0) return { bridges: own, notes };

  notes.unshift(`Open now: ${[...new Set(all.map(({ workspaceRoot }) => workspaceRoot))].join(', ')}.`);
  const detection = search.detect();
  const root = isMod(detection) ? detection.matchedAt : undefined;
  const bridges = root ? serving(all, root) : [];
  // An agent that works in a mod is never answered about another.
  const inMod = root !== undefined && within(root, search.folder) !== undefined;
  if (bridges.length > 0 || inMod || search.folderIsExplicit) return { bridges, notes };

  const named = search.manifest && live.get(search.manifest);
  if (named) return { bridges: [named], notes };
  if (!isInNoProject(search, detection)) return { bridges, notes };
  return { bridges: fallback(all, earlierMod), notes, isFallback: true };
}
