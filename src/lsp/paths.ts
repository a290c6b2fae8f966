/** The one place where URIs and paths meet. */
import path from 'node:path';
import { URI } from 'vscode-uri';
import { isWithin } from '../engine/setup-api';

/** The native path of a `file:` URI. */
export function toPath(uri: string): string | undefined {
  const parsed = /^file:/i.test(uri) ? URI.parse(uri) : undefined;
  return parsed && path.resolve(parsed.fsPath);
}

export const toUri = (file: string): string => URI.file(file).toString();

/** Equal for all spellings of one file, such as `d:/Mod/a.txt` and `D:\mod\a.txt`. */
export function fileKey(file: string, platform = process.platform): string {
  return platform === 'win32' ? path.win32.resolve(file).toLowerCase() : path.posix.resolve(file);
}

/** The file as a path that starts with `root`, spelt as `root` is; undefined when it lies elsewhere. */
export function under(root: string, file: string): string | undefined {
  return isWithin(root, file) ? path.join(root, path.relative(root, file)) : undefined;
}
