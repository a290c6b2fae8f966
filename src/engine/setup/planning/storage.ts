import { join } from 'node:path';
import envPaths from 'env-paths';

/** Where rules and caches are kept when no editor offers a place: the user's cache folder. */
export const defaultStorage = (): string => envPaths('cwtools-bridge', { suffix: '' }).cache;

/** Where Node keeps our compiled code, from version 22 on. That saves a tenth of a start from the cache. */
export const codeCacheFolder = (storage: string = defaultStorage()): string => join(storage, 'code-cache');
