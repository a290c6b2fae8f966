/** The pieces that the answers about shaders share. Paths are absolute, with forward slashes; positions are 0-based. */
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compare } from '../../base/compare';
import type { Range } from '../../base/types';
import type { Project } from '../../resolve/project';
import { shaderOf } from '../../shaders/library';
import { describeCondition } from '../../shaders/syntax/conditions';
import type { Declaration } from '../../shaders/syntax/shader';
import type { Span } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';

/** An answer that says why there is none. */
export interface Refusal {
  refusal: string;
}

export interface Paging {
  limit: number;
  cursor: number;
}

export interface PageCounts {
  totalCount: number;
  returnedCount: number;
  nextCursor: number | null;
}

export interface UriRange {
  uri: string;
  range: Range;
}

export interface ShownFile {
  file: string;
  logicalPath: string;
  origin: string;
}

export interface Declared {
  file: SourceFile;
  declaration: Declaration;
}

export const pathOf = (file: SourceFile): string => file.absolute.replaceAll(sep, '/');

export function showFile({ plan }: Project, file: SourceFile): ShownFile {
  const { layer } = file;
  let origin: string = file.buffer?.dirty ? 'current_document' : layer.origin;
  if (origin === 'dependency') origin += `:${plan.layers.filter((each) => each.origin === origin).indexOf(layer)}`;
  return { file: pathOf(file), logicalPath: file.path, origin };
}

export function locate(project: Project, file: SourceFile, { start, end }: Span): UriRange {
  return { uri: pathToFileURL(file.absolute).href, range: project.lines(file).range(start, end) };
}

export function showDeclaration(project: Project, { file, declaration }: Declared): object {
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

export function paged<T>(all: readonly T[], { limit, cursor }: Paging): [T[], PageCounts] {
  const items = all.slice(cursor, cursor + limit);
  const end = cursor + items.length;
  return [items, { totalCount: all.length, returnedCount: items.length, nextCursor: end < all.length ? end : null }];
}

/** Answers about the shader file at a path, or says why that is none. */
export function aboutFile<T>(project: Project, path: string, answer: (file: SourceFile) => T): T | Refusal {
  const file = project.workspace.find(path);
  if (file?.kind === 'shader' && file.exists) return answer(file);
  return { refusal: 'That is not a .shader or .fxh file of the project. query_shader_symbol shows where they are.' };
}
