import { sep } from 'node:path';
import picomatch from 'picomatch';

const IN_ANY_FOLDER = /^\*\*\/([\w*?. -]+)$/;
/** Paths are given with forward slashes on every system. */
const OPTIONS = { dot: true, nocase: true, windows: false };

/** A test of absolute paths against globs. */
export function matchesAny(globs: readonly string[]): (absolute: string) => boolean {
  const patterns = globs.map((glob) => glob.replaceAll('\\', '/'));
  // The usual kind needs only a file's name, which is many times quicker to match.
  const forNames = patterns.flatMap((pattern) => IN_ANY_FOLDER.exec(pattern)?.[1] ?? []);
  if (forNames.length < patterns.length) {
    const matches = picomatch(patterns, OPTIONS);
    return (absolute) => matches(absolute.replaceAll(sep, '/'));
  }
  const anyName = new RegExp(forNames.map((name) => picomatch.makeRe(name, OPTIONS).source).join('|') || '^$', 'i');
  return (absolute) => anyName.test(absolute.slice(absolute.lastIndexOf(sep) + 1));
}
