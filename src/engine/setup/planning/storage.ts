import { join } from 'node:path';
import envPaths from 'env-paths';
import type { SetupInput } from './input';

/** Where rules and caches are kept when no editor offers a place: the user's cache folder. */
export const defaultStorage = (): string => envPaths('cwtools-bridge', { suffix: '' }).cache;

/**
 * Each cache has a folder of its own, so that it can be deleted whole. From version 22 on, Node keeps our compiled code
 * in `code-cache`. Undefined when caching is off.
 */
export function cacheFolder(
  name: 'engine-cache' | 'code-cache',
  { overrides, storage }: Pick<SetupInput, 'overrides' | 'storage'>,
): string | undefined {
  return overrides?.cache === false ? undefined : join(overrides?.cache ?? storage ?? defaultStorage(), name);
}
