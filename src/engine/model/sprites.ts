import { findAt } from '../resolve/file-references';
import type { Project } from '../resolve/project';
import type { TypeDefinition } from '../schema/types';
import type { SourceFile } from '../vfs/source-file';
import { definitionOf } from './definitions';
import { numberOf, pointOf, type Point } from './numbers';

export interface Sprite {
  /** Undefined when no layer has it. */
  texture?: SourceFile;
  /** The texture is cut into this many columns. */
  frames: number;
  /** Of a cornered tile: how much of each edge keeps its size when the rest stretches. */
  border?: Point;
  /** Where the definition sets one. */
  size?: Point;
}

export const isSpriteType = (type: TypeDefinition | undefined): boolean => /^sprite(type)?$/i.test(type?.name ?? '');

/** By its path as script writes it. */
export const textureAt = (project: Project, path: string): SourceFile | undefined =>
  findAt(project, path.replace(/[\\/]+/g, '/').replace(/^\.?\//, ''))?.file;

export function spriteNamed(project: Project, name: string): Sprite | undefined {
  const type = project.rules.types.find(isSpriteType);
  const statement = type && definitionOf(project, { set: type.set.id, name: project.names.spelling(name) })?.statement;
  if (!statement) return undefined;
  const point = (key: string): Point | undefined => statement.all(key).map((block) => pointOf(project, block))[0];
  return {
    texture: textureAt(project, statement.valueAt('textureFile') ?? statement.valueAt('textureFile1') ?? ''),
    frames: Math.floor(numberOf(project, statement.all('noOfFrames')[0]) ?? 1),
    border: point('borderSize'),
    size: point('size'),
  };
}
