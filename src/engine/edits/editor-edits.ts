import type { FileEdit } from '../model';
import type { Project } from '../project';
import { decode, type Encoding } from '../syntax/encoding';
import { Lines } from '../syntax/lines';
import type { SourceFile } from '../workspace/source-file';
import { encodingOf } from './file-encoding';
import type { Splice } from './request';
import { Source } from './source';

/** Mods mix encodings, and an editor opens each file in its own. An edit's columns have to count as the editor does. */
function encodingInEditor({ workspace }: Project, file: SourceFile): Encoding {
  const ofGame = workspace.encodingOf(file);
  if (ofGame === 'utf8' || file.bufferCounts) return ofGame;
  return encodingOf(workspace.content(file).bytes, ofGame) ?? 'utf8';
}

export function sourceOf(project: Project, file: SourceFile): Source {
  const encoding = encodingInEditor(project, file);
  return new Source(project.workspace.content(file).bytes, { encoding, savedAs: encoding });
}

/** Splices of a file's bytes, as an editor applies them to its text. */
export function toFileEdit(project: Project, file: SourceFile, splices: readonly Splice[]): FileEdit {
  const encoding = encodingInEditor(project, file);
  const own = project.lines(file);
  const lines = encoding === project.workspace.encodingOf(file) ? own : new Lines(own.bytes, encoding);
  const textOf = (bytes: string): string =>
    /[\x80-\xff]/.test(bytes) ? decode(Buffer.from(bytes, 'latin1'), encoding) : bytes;
  return {
    file: file.absolute,
    edits: splices.map(({ start, end, bytes }) => ({ range: lines.range(start, end), text: textOf(bytes) })),
  };
}
