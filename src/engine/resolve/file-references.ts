import type { Project } from './project';
import type { Field } from '../schema/field';
import type { SourceFile } from '../vfs/source-file';

/** The games load the second when the first is absent. */
const STAND_INS = new Map(Object.entries({ '.tga': '.dds', '.dds': '.tga', '.lua': '.shader' }));
const UNTIDY = /\\|\/\/|^\.?\//;

interface FoundFile {
  file: SourceFile;
  exactCase: boolean;
}

/** The logical path that a value of a file field names. */
export function referencedPath(field: Field, value: string): string {
  const extension = field.extension === '' || value.toLowerCase().endsWith(field.extension) ? '' : field.extension;
  const path = field.argument + value + extension;
  return UNTIDY.test(path) ? path.replace(/[\\/]+/g, '/').replace(/^\.?\//, '') : path;
}

export function findReferencedFile(
  project: Project,
  field: Field,
  value: string,
  from: SourceFile | undefined,
): FoundFile | undefined {
  const path = referencedPath(field, value);
  const found = findFile(project, path);
  if (found || !from || from.key.endsWith('.txt')) return found;
  return findAt(project, from.path.slice(0, from.path.lastIndexOf('/') + 1) + path);
}

/** Looks under each of the game's content roots too. */
export function findFile(project: Project, path: string): FoundFile | undefined {
  const { contentRoots } = project.game;
  let found = findAt(project, path);
  for (let i = 0; !found && i < contentRoots.length; i++) found = findAt(project, `${contentRoots[i]}/${path}`);
  return found;
}

export function findAt(project: Project, path: string): FoundFile | undefined {
  const key = path.toLowerCase();
  const file = project.fileAt(key);
  if (file) return { file, exactCase: file.path === path };
  const extension = STAND_INS.get(key.slice(-4));
  const standIn = extension && project.fileAt(key.slice(0, -4) + extension);
  return standIn ? { file: standIn, exactCase: standIn.path === path.slice(0, -4) + extension } : undefined;
}
