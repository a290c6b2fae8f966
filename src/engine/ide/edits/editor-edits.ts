import type { FileEdit } from '../../base/types';
import type { Project } from '../../resolve/project';
import { decode } from '../../base/encoding';
import type { SourceFile } from '../../vfs/source-file';
import type { Splice } from './request';
import { Source } from './source';

export function sourceOf(project: Project, file: SourceFile): Source {
  const { bytes, encoding } = project.lines(file);
  return new Source(bytes, { encoding, savedAs: encoding });
}

/** Splices of a file's bytes, as an editor applies them to its text. */
export function toFileEdit(project: Project, file: SourceFile, splices: readonly Splice[]): FileEdit {
  const lines = project.lines(file);
  const textOf = (bytes: string): string =>
    /[\x80-\xff]/.test(bytes) ? decode(Buffer.from(bytes, 'latin1'), lines.encoding) : bytes;
  return {
    file: file.absolute,
    edits: splices.map(({ start, end, bytes }) => ({ range: lines.range(start, end), text: textOf(bytes) })),
  };
}
