import type { Feature } from './feature';

/** Every language feature. The server advertises and registers what is listed here. */
export const FEATURES: Feature[] = [];
