/** The forms in which paths are compared: those on disk as the system does, and logical ones as the games do. */
import { sep } from 'node:path';

const IGNORES_CASE = process.platform === 'win32' || process.platform === 'darwin';
export const diskKey = (absolute: string): string => (IGNORES_CASE ? absolute.toLowerCase() : absolute);
export const liesIn = (path: string, folder: string): boolean => diskKey(path + sep).startsWith(diskKey(folder + sep));

/** `replace_path` names a folder, without its subfolders, or a single file. */
export function isAmong(key: string, replaced: Set<string>): boolean {
  return replaced.size > 0 && (replaced.has(key) || replaced.has(key.slice(0, Math.max(0, key.lastIndexOf('/')))));
}

/** A path as script writes it, in the form of a file's key. */
export function normalisePath(path: string): string {
  return path
    .toLowerCase()
    .replace(/[\\/]+/g, '/')
    .replace(/^\.?\/|\/$/g, '');
}
