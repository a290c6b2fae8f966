import { quickFixes } from '../edits/quick-fixes';
import { prepareRename, rename } from '../edits/rename';
import { fileLinks, inlayHints } from './annotations';
import { callableAt, callees, callers } from './call-hierarchy';
import { completion } from './completion/complete';
import { hover } from './hover';
import { definition, highlights, references } from './navigation';
import { outline } from './outline';
import { overridden } from './overridden';
import { textOf } from '../plain-text';
import { semanticTokens } from './semantic-tokens';
import { workspaceSymbols } from './workspace-symbols';

export const EDITOR_QUERIES = {
  completion,
  hover,
  definition,
  references,
  highlights,
  outline,
  workspaceSymbols,
  callableAt,
  callers,
  callees,
  fileLinks,
  inlayHints,
  semanticTokens,
  prepareRename,
  rename,
  quickFixes,
  overridden,
  textOf,
};
