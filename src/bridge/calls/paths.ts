/** Callers' paths in, confined after resolving links; short paths out. */
import { statSync } from 'node:fs';
import nativePath, { isAbsolute, join, type PlatformPath, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Host } from '../host';
import { projectStatus, StillLoading } from './project';
import { isOnOtherShare, realPath, within } from '../real-paths';
import { type ToolContext, ToolError } from './tool';
import { errorCode, isMissing } from '../file-errors';

const rootOfCall = new WeakMap<object, string>();

/** The mod's folder, which may lie above or below the opened one. */
export function modRoot(context: { host: Host }): string {
  let root = rootOfCall.get(context);
  if (root === undefined) rootOfCall.set(context, (root = context.host.detect().matchedAt ?? context.host.folder));
  return root;
}

export function forwardSlashes(path: string): string {
  return path.replaceAll(sep, '/');
}

/** Relative to the mod where the file is in it, else absolute; with forward slashes. */
export function displayPath(context: { host: Host }, file: string): string {
  return forwardSlashes(within(modRoot(context), file) ?? file) || '.';
}

/** The fields of an answer that may hold a path, or a list of paths. */
const PATH_KEY = /^(file|path|root|rulesRoots|includedBy|candidates)$|File$|Path$/;

/** A copy in which every absolute path has gone through `show`. */
export function withPaths<T>(value: T, show: (file: string) => string): T {
  const known = new Map<string, string>();
  const copy = (part: unknown, key: string): unknown => {
    if (Array.isArray(part)) return part.map((item) => copy(item, key));
    if (typeof part === 'object' && part !== null) {
      return Object.fromEntries(Object.entries(part).map(([name, item]) => [name, copy(item, name)]));
    }
    if (typeof part !== 'string' || !PATH_KEY.test(key) || !isAbsolute(part)) return part;
    if (!known.has(part)) known.set(part, show(part));
    return known.get(part);
  };
  return copy(value, '') as T;
}

/** A copy of an answer with each path as {@link displayPath} gives it. */
export const shown = <T>(context: { host: Host }, value: T): T =>
  withPaths(value, (file) => displayPath(context, file));

/** A file of the mod, which need not exist. `given` is relative to the mod, absolute, or a `file:` URI. */
export function pathInMod(context: { host: Host }, given: string): string {
  const root = modRoot(context);
  const file = under([root], locate(root, given));
  if (file) return file;
  throw new ToolError('outside_workspace', `${given} leads outside the mod. Give a path inside ${root}.`, 'denied');
}

/** A file of the mod, a dependency, the game or the rules, which need not exist. */
export async function readablePath(context: ToolContext, given: string): Promise<string> {
  const root = modRoot(context);
  const path = locate(root, given);
  const inMod = under([root], path);
  if (inMod) return inMod;

  const status = await projectStatus(context);
  const file = under(
    [...status.layers.map((layer) => layer.root), ...(status.rules ? [status.rules.folder] : [])],
    path,
  );
  if (file) return file;
  if (status.phase === 'rules') throw new StillLoading(status);
  const message = `${given} leads outside the mod, its dependencies, the game and the rules. Give a path inside ${root}.`;
  throw new ToolError('outside_workspace', message, 'denied');
}

/** As {@link readablePath}, for a file that must exist on disk or in the editor. */
export async function existingFile(context: ToolContext, given: string): Promise<string> {
  const file = await readablePath(context, given);
  if (context.host.editor?.buffer(file) || kindOf(file) === 'file') return file;
  throw fileNotFound(context, file);
}

export function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw readFailure(path, error);
  }
}

export function readFailure(path: string, error: unknown): ToolError {
  if (errorCode(error) === 'EBUSY') return fileLocked(path);
  return new ToolError('read_failed', `${path} cannot be read: ${(error as Error).message}`);
}

export function fileLocked(path: string): ToolError {
  const message = `${path} is held open or locked by another program. Close it there and try again.`;
  return new ToolError('file_locked', message, 'unavailable');
}

export function fileNotFound(context: { host: Host }, file: string): ToolError {
  const message = `There is no file ${displayPath(context, file)}. Paths are relative to ${modRoot(context)}.`;
  return new ToolError('file_not_found', message, 'unavailable');
}

/** A drive as URIs, Git Bash, WSL and Cygwin spell it: `/c:/`, `/c%3A/`, `/c/`, `/mnt/c/`, `/cygdrive/c/`. */
const POSIX_DRIVE = /^\/(?:mnt\/|cygdrive\/)?([a-z])(?::|%3A)?(?:\/|$)/i;

/** The absolute path that a caller means. It does not touch the disk. */
export function locate(root: string, given: string, paths: PlatformPath = nativePath): string {
  const windows = paths.sep === '\\';
  // Agents use either slash on any system.
  const text = given.trim().replaceAll('\\', '/');
  const withDrive = (path: string, opening: string): string =>
    windows ? path.replace(POSIX_DRIVE, `${opening}$1:/`) : path;
  try {
    if (/^file:/i.test(text)) {
      // The native client leaves `?` unescaped in its URIs.
      const url = new URL(text.replaceAll('?', '%3F'));
      if (!url.host) url.pathname = withDrive(url.pathname, '/');
      return paths.resolve(root, fileURLToPath(url, { windows }));
    }
    // The mod itself may lie in a folder with a name of one letter, as in `D:\m\harbour`.
    const asWritten = paths.resolve(root, text);
    return within(root, asWritten, paths) === undefined ? paths.resolve(root, withDrive(text, '')) : asWritten;
  } catch (error) {
    throw unusable(given, error);
  }
}

function unusable(path: string, error: unknown): ToolError {
  return new ToolError('invalid_arguments', `${path} is not a usable path: ${(error as Error).message}`);
}

/** Spelt from the root as the language server knows it, which may itself be a link. */
function under(roots: string[], path: string): string | undefined {
  const realRoots = roots.map(realPath);
  if (isOnOtherShare(path, [...roots, ...realRoots])) return undefined;
  let real: string;
  try {
    real = realPath(path);
  } catch (error) {
    throw unusable(path, error);
  }
  for (const [index, root] of roots.entries()) {
    const relative = within(realRoots[index], real);
    if (relative !== undefined) return join(root, relative);
  }
  return undefined;
}
