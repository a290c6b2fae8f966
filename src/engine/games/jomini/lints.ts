import type { Lint } from '../../lints/lint';
import { constants } from '../../lints/script/constants';
import { defines } from '../../lints/script/defines';
import { dataFunctions } from './lints/data-functions';
import { firstPrev } from './lints/first-prev';
import { gui } from './lints/gui';
import { onActionBlocks } from './lints/on-action-blocks';
import { overwrittenValues } from './lints/overwritten-values';
import { textFormats } from './lints/text-formats';

/** The lints of Imperator and the games after it. */
export const JOMINI_LINTS: readonly Lint[] = [
  constants,
  dataFunctions,
  defines,
  firstPrev,
  gui,
  onActionBlocks,
  overwrittenValues,
  textFormats,
];
