import type { Lint } from '../lint';
import { duplicateNames } from './duplicate-names';
import { emptyBranches } from './empty-branches';
import { textsOfDefinitions, textsOfUses } from './implied-texts';
import { unusedDefinitions } from './unused-definitions';

/** The lints that run for every game. */
export const COMMON_LINTS: readonly Lint[] = [
  duplicateNames,
  emptyBranches,
  textsOfDefinitions,
  textsOfUses,
  unusedDefinitions,
];
