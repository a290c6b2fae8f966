import type { Tool } from '../../calls/tool';
import { convertAudio, convertImageToDds, deployModAsset } from './assets';
import { removeIgnoredDiagnostic } from './ignore-list';
import { writeLocalisation } from './localisation';
import { editScript, typedPdxWrite } from './script';
import { candidateTransaction } from './transaction';
import { undoLastWrite } from './undo';

export const WRITE_TOOLS: readonly Tool[] = [
  editScript,
  typedPdxWrite,
  writeLocalisation,
  candidateTransaction,
  undoLastWrite,
  deployModAsset,
  convertImageToDds,
  convertAudio,
  removeIgnoredDiagnostic,
];
