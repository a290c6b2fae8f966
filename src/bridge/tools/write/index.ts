import type { Tool } from '../../calls/tool';
import { convertAudio, convertImageToDds, deployModAsset } from './assets';
import { deleteFile, moveFile } from './files';
import { removeIgnoredDiagnostic } from './ignore-list';
import { guiDraft } from './gui-draft';
import { writeLocalisation } from './localisation';
import { applyQuickFix, deleteDefinition, moveDefinition, renameSymbol } from './restructure';
import { editScript, typedPdxWrite } from './script';
import { candidateTransaction } from './transaction';
import { undoLastWrite } from './undo';

export const WRITE_TOOLS: readonly Tool[] = [
  editScript,
  guiDraft,
  typedPdxWrite,
  writeLocalisation,
  renameSymbol,
  deleteDefinition,
  moveDefinition,
  deleteFile,
  moveFile,
  applyQuickFix,
  candidateTransaction,
  undoLastWrite,
  deployModAsset,
  convertImageToDds,
  convertAudio,
  removeIgnoredDiagnostic,
];
