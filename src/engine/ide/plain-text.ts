import type { Project } from '../resolve/project';
import { contentStart } from '../base/encoding';
import { Lines } from '../base/lines';
import { parseCsv, parseYml, type LocalisationTable } from '../syntax/localisation';
import { Names } from '../base/names';
import { parseScript } from '../syntax/parser';
import type { Tree } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';

/** A text as an editor has it. What needs no model works on this, in any folder and while the project loads. */
export interface PlainText {
  /** Only its extension counts. */
  file: string;
  text: string;
}

export type Syntax = { lines: Lines } & (
  { kind: 'script' | 'rules'; tree: Tree } | { kind: 'localisation'; table: LocalisationTable; names: Names }
);

export const isLocalisation = ({ file }: PlainText): boolean => /\.(yml|csv)$/i.test(file);

/** After each edit an editor asks several things about one text. */
let last: WeakRef<PlainText & { syntax: Syntax }> | undefined;

export function syntaxOfText({ file, text }: PlainText): Syntax {
  const known = last?.deref();
  if (known?.file === file && known.text === text) return known.syntax;
  const syntax = parse(file, text);
  last = new WeakRef({ file, text, syntax });
  return syntax;
}

function parse(file: string, text: string): Syntax {
  const bytes = Buffer.from(text);
  const names = new Names('utf8');
  const lines = new Lines(bytes, 'utf8');
  const extension = file.slice(-4).toLowerCase();
  if (extension === '.yml' || extension === '.csv') {
    return { kind: 'localisation', lines, names, table: (extension === '.yml' ? parseYml : parseCsv)(bytes, names) };
  }
  const kind = extension === '.cwt' ? 'rules' : 'script';
  let tree: Tree | undefined;
  return {
    kind,
    lines,
    get tree(): Tree {
      if (tree) return tree;
      names.reserveForText(bytes.length);
      return (tree = parseScript(bytes, names, kind));
    },
  };
}

export function syntaxOfFile(project: Project, file: SourceFile): Syntax {
  const lines = project.lines(file);
  if (file.kind === 'localisation') return { kind: file.kind, lines, names: project.names, table: project.table(file) };
  return { kind: file.kind === 'rules' ? 'rules' : 'script', lines, tree: project.tree(file) };
}

/** A file's text, for one that no editor has open. */
export function textOf(project: Project, { file: path }: { file: string }): string | null {
  const file = project.workspace.place(path);
  if (!file || file.kind === 'asset' || project.workspace.content(file).problem) return null;
  const lines = project.lines(file);
  return lines.text(contentStart(lines.bytes), lines.bytes.length);
}
