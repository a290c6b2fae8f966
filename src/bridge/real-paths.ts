import { readlinkSync, realpathSync } from 'node:fs';
import nativePath, { basename, dirname, join, type PlatformPath, resolve } from 'node:path';
import { isMissing } from './file-errors';

/** Where a path really leads, whether or not its last parts exist. A link to nothing counts as its target. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  if (dirname(path) === path) return path;
  const parent = realPath(dirname(path));
  const here = join(parent, basename(path));
  const target = linkTarget(here);
  return target === undefined ? here : realPath(resolve(parent, target));
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** The path from `root` to `file`, or undefined when it lies outside. Links are not resolved. */
export function within(root: string, file: string, paths: PlatformPath = nativePath): string | undefined {
  const relative = paths.relative(root, file);
  return relative.split(paths.sep)[0] === '..' || paths.isAbsolute(relative) ? undefined : relative;
}

/** On Windows, a mere look at `\\host\share` logs in to that host as the user, and blocks until it answers. */
export function isOnOtherShare(path: string, roots: string[], paths: PlatformPath = nativePath): boolean {
  const shareOf = (file: string): string =>
    paths
      .parse(file)
      .root.toLowerCase()
      .replace(/[\\/]$/, '');
  const isShare = /^\\\\(?![?.]\\[a-z]:)/.test(shareOf(path));
  return isShare && !roots.some((root) => shareOf(root) === shareOf(path));
}
