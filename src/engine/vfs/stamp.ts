import { statSync } from 'node:fs';

/** What the file system says about a file or folder, enough to tell that it has not changed. */
export interface Stamp {
  size: number;
  modified: number;
  changed: number;
  /** It changed so recently that another write could land within the same clock tick and leave the stamp as it is. */
  recent: boolean;
}

/** FAT and some network shares count in whole seconds, or pairs of them. */
const COARSE_TICK_MS = 2100;
const FINE_TICK_MS = 50;
const MISSING_IS_NO_ERROR = { throwIfNoEntry: false };

/** Undefined when there is nothing there, or it cannot be examined. */
export function stampOf(path: string): Stamp | undefined {
  try {
    const stats = statSync(path, MISSING_IS_NO_ERROR);
    if (!stats) return undefined;
    const { size, mtimeMs: modified, ctimeMs: changed } = stats;
    const tick = modified % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
    const now = Date.now();
    return { size, modified, changed, recent: Math.abs(now - changed) < tick || Math.abs(now - modified) < tick };
  } catch {
    return undefined;
  }
}

/** True only when nothing can have changed since `known` was taken. */
export function isUnchanged(known: Stamp | undefined, now: Stamp | undefined): boolean {
  if (!known || !now) return known === now;
  return !known.recent && known.size === now.size && known.modified === now.modified && known.changed === now.changed;
}
