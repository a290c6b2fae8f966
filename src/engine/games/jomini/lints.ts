import type { Lint } from '../../lints/lint';
import { constants } from '../../lints/script/constants';
import { onActionBlocks } from './lints/on-action-blocks';
import { overwrittenValues } from './lints/overwritten-values';

/** The lints of Imperator and the games after it. */
export const JOMINI_LINTS: readonly Lint[] = [constants, onActionBlocks, overwrittenValues];
