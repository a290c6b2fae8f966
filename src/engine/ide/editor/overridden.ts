import { declarationsOf } from '../../model/declarations';
import { enclosingDefinition, type Definition } from '../../model/definitions';
import { type FilePosition, readableFile } from '../../model/position';
import type { Project } from '../../resolve/project';
import type { SourceFile } from '../../vfs/source-file';

/** What a place in a mod takes the place of, in the game or else in the nearest dependency. */
export type Overridden = { layer: string } & (
  { kind: 'file'; file: string } | { kind: 'definition'; name: string; theirs: string; ours: string }
);

export function overridden(project: Project, { file: path, position }: FilePosition): Overridden | null {
  const own = project.workspace.find(path);
  if (!own) return null;
  const choose = <T>(all: T[], fileOf: (each: T) => SourceFile): T | undefined => {
    const lower = all.filter((each) => fileOf(each).rank < own.rank).sort((a, b) => fileOf(b).rank - fileOf(a).rank);
    return lower.find((each) => fileOf(each).layer.origin === 'vanilla') ?? lower[0];
  };
  const base = choose(project.workspace.stack(own.key), (file) => file);
  if (base) return { kind: 'file', file: base.absolute, layer: base.layer.name };

  const ours = readableFile(project, path) && enclosingDefinition(project, own, project.lines(own).offset(position));
  const lower = ours && choose(declarationsOf(project, ours), ({ file }) => file);
  const theirs = lower && enclosingDefinition(project, lower.file, lower.start);
  if (!ours || !theirs) return null;
  const textOf = ({ file, start, end }: Definition): string => {
    const lines = project.lines(file);
    return /^\s*/.exec(lines.lineText(lines.lineAt(start)))?.[0] + lines.text(start, end);
  };
  const name = project.names.text(ours.name);
  return { kind: 'definition', name, layer: theirs.file.layer.name, theirs: textOf(theirs), ours: textOf(ours) };
}
