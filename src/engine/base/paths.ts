import { isAbsolute, relative, sep } from 'node:path';

/** Whether `path` is `folder` or lies below it. Links are not resolved. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Whether a logical path lies beneath one of these folders. All are in lower case, with forward slashes. */
export function isInFolders(path: string, folders: readonly string[] = []): boolean {
  return folders.some((folder) => path[folder.length] === '/' && path.startsWith(folder));
}
