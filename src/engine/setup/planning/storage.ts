import envPaths from 'env-paths';

/** Where rules and caches are kept when no editor offers a place: the user's cache folder. */
export const defaultStorage = (): string => envPaths('cwtools-bridge', { suffix: '' }).cache;
