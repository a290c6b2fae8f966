import type { Project } from '../project';
import type { Field } from '../rules/field';
import type { SourceFile } from '../workspace/source-file';

/** The games load the second when the first is absent. */
const STAND_INS: Record<string, string | undefined> = { '.tga': '.dds', '.dds': '.tga', '.lua': '.shader' };

/** The logical path that a value of a file field names. */
export function referencedPath(field: Field, value: string): string {
  const extension = value.toLowerCase().endsWith(field.extension) ? '' : field.extension;
  return `${field.argument}${value}${extension}`.replace(/[\\/]+/g, '/').replace(/^\.?\//, '');
}

export function findReferencedFile(
  project: Project,
  field: Field,
  value: string,
  from: SourceFile | undefined,
): { file: SourceFile; exactCase: boolean } | undefined {
  const path = referencedPath(field, value);
  const standIn = STAND_INS[path.slice(-4).toLowerCase()];
  const folders = ['', ...project.game.contentRoots.map((root) => `${root}/`)];
  if (from && !from.key.endsWith('.txt')) folders.push(from.path.slice(0, from.path.lastIndexOf('/') + 1));
  for (const folder of folders) {
    for (const candidate of standIn ? [path, path.slice(0, -4) + standIn] : [path]) {
      const file = project.fileAt((folder + candidate).toLowerCase());
      if (file) return { file, exactCase: file.path === folder + candidate };
    }
  }
  return undefined;
}
