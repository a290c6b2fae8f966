import { isSpriteType, type Sprite, spriteNamed } from '../../model/sprites';
import type { SymbolId } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';
import { pictureOf } from '../drawings/pictures';
import { prose } from './markdown';

/** Editors cut Markdown at 100,000 characters, and noise of this size stays below that. */
const HOVER_PIXELS = 128 * 128;

function asMarkdown(project: Project, sprite: Sprite | undefined): string {
  if (!sprite?.texture) return '';
  const picture = pictureOf(project, sprite, 1, HOVER_PIXELS);
  if (typeof picture === 'string') return `The picture cannot be shown: ${prose(picture)}`;
  const frames = sprite.frames > 1 ? `, the first of ${sprite.frames} frames` : '';
  return `![](${picture.dataUri})  \n${picture.width} × ${picture.height}${frames}`;
}

/** Markdown. Empty for a name that is no sprite's. */
export const spritePicture = (project: Project, { name }: { name: string; file?: string }): string =>
  asMarkdown(project, spriteNamed(project, name));

/** Markdown for a sprite or an image file, and nothing for other symbols. `file` is where the symbol is defined. */
export function symbolPicture(project: Project, { set, name }: SymbolId, file: SourceFile | undefined): string {
  if (isSpriteType(project.rules.typeOfSet.get(set))) return spritePicture(project, { name: project.names.text(name) });
  const isImage = set === project.sets.file && /\.(dds|tga|png)$/.test(file?.key ?? '');
  return isImage ? asMarkdown(project, { texture: file, frames: 1 }) : '';
}
