import type { Lint } from '../lint';
import { builtInNames } from './built-in-names';
import { comparedEffects } from './compared-effects';
import { definedTwice, NAMED_TYPES } from './defined-twice';
import { duplicateNames } from './duplicate-names';
import { emptyBranches } from './empty-branches';
import { encodings } from './encodings';
import { textsOfDefinitions, textsOfUses } from './implied-texts';
import { namespaces } from './namespaces';
import { negativeWeights } from './negative-weights';
import { skippedFolders } from './skipped-folders';
import { strayBranches } from './stray-branches';
import { strayWords } from './stray-words';
import { unusedDefinitions } from './unused-definitions';

/** The lints that run for every game. */
export const COMMON_LINTS: readonly Lint[] = [
  builtInNames,
  comparedEffects,
  definedTwice(NAMED_TYPES),
  duplicateNames,
  emptyBranches,
  encodings,
  namespaces,
  negativeWeights,
  skippedFolders,
  strayBranches,
  strayWords,
  textsOfDefinitions,
  textsOfUses,
  unusedDefinitions,
];
