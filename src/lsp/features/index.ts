import { completion } from './completion';
import type { Feature } from './feature';
import { navigation } from './navigation';
import { outline } from './outline';

/** Every language feature. The server advertises and registers what is listed here. */
export const FEATURES: Feature[] = [completion, navigation, outline];
