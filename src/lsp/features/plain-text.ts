import type { PlainText } from '../../engine/api';
import { toPath } from '../paths';
import type { Workspace } from '../workspace';

/** Shaders have features of their own. */
const HAS_SYNTAX = /\.(txt|gui|gfx|sfx|asset|map|mod|cwt|yml|csv)$/i;

/** A document's text, for features that need no model: they answer in any folder, and while the project loads. */
export function plainText(workspace: Workspace, uri: string): PlainText | undefined {
  const file = toPath(uri);
  if (!file) return undefined;
  const open = workspace.documents.get(file)?.document;
  if (!HAS_SYNTAX.test(file) && open?.languageId !== 'paradox') return undefined;
  const project = workspace.projectFor({ file });
  const text = open?.getText() ?? project?.engine?.query('textOf', { file: project.locate(file)! });
  return typeof text === 'string' ? { file, text } : undefined;
}
