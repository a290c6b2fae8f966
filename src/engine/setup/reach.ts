/**
 * What a mod can make us read or download. A mod may come from anywhere, and what we read reaches agents and CI logs.
 * So its settings, descriptor and links lead only to real mods, games and rule sets, unless the user allows more.
 */
import { lstatSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, extname, join, parse, relative, resolve, sep } from 'node:path';
import { isWithin } from '../base/paths';
import type { Layer, ProjectPlan } from '../base/types';

/** Where rules come from when a repository is given as `owner/name`. */
const USUAL_HOST = 'github.com';

export const howToAllow = ({ inEditor }: { inEditor?: boolean }): string =>
  `To allow it, name it in the user setting cwtools.allow${inEditor ? '' : ' or with --allow'}.`;

export const leadsOutside = (plan: ProjectPlan): string =>
  `it is a link that leads out of the project, or into a hidden folder. ${howToAllow(plan)}`;

/** Among the places that the user allows, these are hosts and the rest are folders. */
export const isHostAddress = (place: string): boolean => /^https?:\/\//i.test(place) && URL.canParse(place);

/** Only mods and rule sets have such files, so a link may lead to one under any name. */
const OWN_EXTENSIONS = ['.mod', '.cwt'];

/** Where a path leads through all links, also when its last parts do not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const absolute = resolve(path);
    return dirname(absolute) === absolute ? absolute : join(realPath(dirname(absolute)), basename(absolute));
  }
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** For the path of an archive's entry. */
export const leavesItsFolder = (path: string): boolean => /^[\\/]|^[a-z]:|(^|[\\/])\.\.([\\/]|$)/i.test(path);

export const isSameFolder = (a: string, b: string): boolean => relative(realPath(a), realPath(b)) === '';

const rootOf = (path: string): string => parse(path).root.toLowerCase();

/** Decides about the folders and hosts that a mod names. */
export class Reach {
  readonly allowedFolders: string[];
  private readonly allowedHosts: string[];

  /** `allowed` is what the user has allowed: absolute folders, and addresses of hosts. */
  constructor(
    private readonly opened: readonly string[],
    allowed: readonly string[],
    readonly inEditor?: boolean,
  ) {
    this.allowedFolders = allowed.filter((place) => !isHostAddress(place));
    this.allowedHosts = [USUAL_HOST, ...allowed.filter(isHostAddress).map((address) => new URL(address).host)];
  }

  /** `isGenuine` judges the folder that `path` really leads to: whether it is the mod, game or rule set that is wanted. */
  permitsFolder(path: string, isGenuine: (real: string) => boolean): boolean {
    if (this.isOnOtherShare(path)) return false;
    const real = realPath(path);
    if (this.allowedFolders.some((folder) => isWithin(realPath(folder), real))) return true;
    if (this.opened.some((folder) => isInPlainSight(realPath(folder), real))) return true;
    // Stray files can make a home folder look like anything.
    return !isWithin(real, realPath(homedir())) && isGenuine(real);
  }

  permitsDownload(address: string): boolean {
    return this.allowedHosts.includes(new URL(address).host);
  }

  /** Whether a mod's author, and not the user, may have put this folder's links there. */
  isInOpenedFolder(path: string): boolean {
    return this.opened.some((folder) => isWithin(folder, path) || isWithin(realPath(folder), realPath(path)));
  }

  /** On Windows, a mere look at `\\host\share` logs in to that host as the user. */
  isOnOtherShare(path: string): boolean {
    const known = [...this.opened, ...this.allowedFolders];
    return /^[\\/]{2}/.test(rootOf(path)) && !known.some((folder) => rootOf(folder) === rootOf(path));
  }
}

/** Whether `path` lies in `folder`, but not in a hidden part such as `.git`, where credentials are kept. */
function isInPlainSight(folder: string, path: string): boolean {
  const names = relative(folder, path).split(sep);
  return isWithin(folder, path) && !names.some((name) => name.startsWith('.'));
}

/** Makes a test of whether a file or folder of a layer, once links are followed, still lies in the project. */
export function confinementOf({ layers, allowedFolders = [] }: ProjectPlan): (path: string, layer: Layer) => boolean {
  const roots = [...layers.map(({ root }) => root), ...allowedFolders];
  return (path, layer) => {
    if (layer.followsAllLinks) return true;
    const real = realPath(path);
    return roots.some((root) => isInPlainSight(realPath(root), real));
  };
}

/** For descriptors, settings and rules, which are read before the layers are known: a link must lead to their like. */
export function isLinkToOtherKind(file: string): boolean {
  if (!isLink(file)) return false;
  const kind = (path: string): string => {
    const name = basename(path).toLowerCase();
    return OWN_EXTENSIONS.includes(extname(name)) ? extname(name) : name;
  };
  return kind(file) !== kind(realPath(file));
}
