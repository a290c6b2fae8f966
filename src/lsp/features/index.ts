import { annotations } from './annotations';
import { callHierarchy } from './call-hierarchy';
import { completion } from './completion';
import type { Feature } from './feature';
import { hover } from './hover';
import { navigation } from './navigation';
import { outline } from './outline';
import { quickFixes } from './quick-fixes';
import { rename } from './rename';
import { textOnly } from './text-only';

/** Every language feature. The server advertises and registers what is listed here. */
export const FEATURES: Feature[] = [
  annotations,
  callHierarchy,
  completion,
  hover,
  navigation,
  outline,
  quickFixes,
  rename,
  textOnly,
];
