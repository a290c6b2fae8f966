/** The pieces that the answers about shaders share. Paths are absolute and positions 0-based. */
import { compare } from '../../base/compare';
import type { Range } from '../../base/types';
import type { Project } from '../../resolve/project';
import { shaderOf } from '../../shaders/library';
import { describeCondition } from '../../shaders/syntax/conditions';
import type { Declaration } from '../../shaders/syntax/shader';
import type { Span } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { miss, type Miss } from '../answer';

export interface ShownFile {
  file: string;
  logicalPath: string;
  origin: string;
}

export interface Declared {
  file: SourceFile;
  declaration: Declaration;
}

export interface ShownDeclaration extends ShownFile, Pick<Declaration, 'name' | 'kind' | 'stage' | 'detail'> {
  stableId: string;
  presenceCondition: string;
  range: Range;
  nameRange: Range;
}

export function showFile({ plan }: Project, file: SourceFile): ShownFile {
  const { layer } = file;
  let origin: string = file.buffer?.dirty ? 'current_document' : layer.origin;
  if (origin === 'dependency') origin += `:${plan.layers.filter((each) => each.origin === origin).indexOf(layer)}`;
  return { file: file.absolute, logicalPath: file.path, origin };
}

export function locate(project: Project, file: SourceFile, { start, end }: Span): Range {
  return project.lines(file).range(start, end);
}

export function showDeclaration(project: Project, { file, declaration }: Declared): ShownDeclaration {
  const { name, kind, stage, detail, condition, whole } = declaration;
  const shown = showFile(project, file);
  const twins = shaderOf(project, file).declarations.filter((each) => each.name === name && each.kind === kind);
  return {
    stableId: `${file.layer.name}:${file.key}:${kind}:${name}:${twins.indexOf(declaration)}`,
    name,
    kind,
    stage,
    ...shown,
    presenceCondition: describeCondition(condition),
    detail,
    range: locate(project, file, whole),
    nameRange: locate(project, file, declaration),
  };
}

/** Of every shader file, overridden ones too: by name, then the highest layer first. */
export function findDeclarations(project: Project, wants: (declaration: Declaration) => boolean): Declared[] {
  return project.workspace.files
    .filter((file) => file.kind === 'shader' && file.exists)
    .flatMap((file) =>
      shaderOf(project, file)
        .declarations.filter(wants)
        .map((declaration) => ({ file, declaration, name: declaration.name.toLowerCase() })),
    )
    .sort((a, b) => compare(a.name, b.name) || b.file.rank - a.file.rank || compare(a.file.key, b.file.key));
}

export const noShader = (message: string): Miss => miss('shader_not_found', message);

/** Answers about the shader file at a path, or says why that is none. */
export function aboutFile<T>(project: Project, path: string, answer: (file: SourceFile) => T): T | Miss {
  const file = project.workspace.find(path);
  if (file?.kind === 'shader' && file.exists) return answer(file);
  return noShader('That is not a .shader or .fxh file of the project. query_shader_symbol shows where they are.');
}
