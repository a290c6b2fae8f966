import type { PlainText } from '../../engine/api';
import { toPath } from '../paths';
import type { Workspace } from '../workspace';

const HAS_SYNTAX = /\.(txt|gui|gfx|sfx|asset|map|mod|cwt|yml|csv)$/i;
/** Shaders have an outline, and none of the other features. */
export const HAS_OUTLINE = new RegExp(`${HAS_SYNTAX.source}|\\.(shader|fxh)$`, 'i');

/** A document's text, for features that need no model: they answer in any folder, and while the project loads. */
export function plainText(workspace: Workspace, uri: string, fits: RegExp = HAS_SYNTAX): PlainText | undefined {
  const file = toPath(uri);
  if (!file) return undefined;
  const open = workspace.documents.get(file)?.document;
  if (!fits.test(file) && open?.languageId !== 'paradox') return undefined;
  const project = workspace.projectFor({ file });
  const text = open?.getText() ?? project?.engine?.query('textOf', { file: project.locate(file)! });
  return typeof text === 'string' ? { file, text } : undefined;
}
