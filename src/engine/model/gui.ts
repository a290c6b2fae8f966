/** The words of a `.gui` file of the games since Imperator. */
import { namesInCommand } from '../resolve/localisation/command-names';
import type { Project } from '../resolve/project';
import { Flag, Kind, ROOT, type Span } from '../syntax/tree';
import type { Place, SourceFile } from '../vfs/source-file';
import type { Mention } from './position';
import type { SymbolId } from './symbol';

/** A `widget` is the key of any block, or the base of a type. An `expression` is a string with a `[` in it. */
export type GuiRole =
  'typeDefinition' | 'templateDefinition' | 'widget' | 'property' | 'template' | 'texture' | 'expression';

type Visitor = (role: GuiRole, word: string, start: number, end: number) => void;

export const isDataGui = ({ dialect }: Project, { key }: SourceFile): boolean => dialect.jomini && key.endsWith('.gui');

export function eachGuiWord(project: Project, file: SourceFile, visit: Visitor): void {
  const { names } = project;
  const tree = project.tree(file);
  const { bytes } = project.workspace.content(file);
  for (const node of tree.descendants(ROOT)) {
    const kind = tree.kind(node);
    if (kind !== Kind.Leaf && kind !== Kind.Block) continue;
    const key = tree.keyText(node);
    const keyStart = tree.start(node) + Number(tree.has(node, Flag.KeyQuoted));
    const visitKey = (role: GuiRole): void => visit(role, key, keyStart, keyStart + names.length(tree.key(node)));
    const value = tree.valueText(node);
    const length = names.length(tree.value(node));
    const prefix = names.text(tree.prefix(node));
    if (prefix === 'template' || prefix === 'local_template') visitKey('templateDefinition');
    else if (prefix === 'type' || prefix === 'local_type') {
      visitKey('typeDefinition');
      const start = bytes.lastIndexOf(value, tree.valueStart(node));
      if (value !== '') visit('widget', value, start, start + length);
    } else if (prefix === '' && /^[a-z]/i.test(key)) visitKey(kind === Kind.Block ? 'widget' : 'property');
    if (kind === Kind.Block || value.startsWith('@')) continue;
    const start = tree.valueStart(node) + Number(tree.has(node, Flag.ValueQuoted));
    if (value.includes('[')) visit('expression', value, start, start + length);
    else if (key === 'using') visit('template', value, start, start + length);
    else if (key === 'texture' && /\.\w+$/.test(value)) visit('texture', value, start, start + length);
  }
}

/** The type, template, or name from script inside a data function, that is at an offset. */
export function guiMentions(project: Project, file: SourceFile, offset: number): Mention[] {
  const { names, sets } = project;
  const found: Mention[] = [];
  const isHere = ({ start, end }: Span): boolean => start <= offset && offset <= end;
  eachGuiWord(project, file, (role, word, start, end) => {
    if (!isHere({ start, end })) return;
    if (role === 'expression') {
      for (const { set, name, ...span } of namesInCommand(project, project.workspace.content(file).bytes, start, end))
        found.push({ symbol: { set, name }, role: 'reference', start: start + span.start, end: start + span.end });
    } else if (role === 'texture') {
      const key = word.toLowerCase();
      if (project.fileAt(key))
        found.push({ symbol: { set: sets.file, name: names.id(key) }, role: 'reference', start, end });
    } else {
      const set = role.startsWith('template') ? sets.guiTemplate : sets.guiType;
      const symbol = { set, name: names.spelling(word) };
      if (project.has(set, names.id(word)))
        found.push({ symbol, role: role.endsWith('Definition') ? 'definition' : 'reference', start, end });
    }
  });
  return found.filter(isHere);
}

/** Where some files use a type or template. */
export function guiUses(project: Project, { set, name }: SymbolId, files: readonly SourceFile[]): Place[] {
  const wanted = set === project.sets.guiType ? 'widget' : 'template';
  const text = project.names.text(name);
  const found: Place[] = [];
  for (const file of files) {
    if (!isDataGui(project, file) || !project.workspace.content(file).bytes.includes(text)) continue;
    eachGuiWord(project, file, (role, word, start, end) => {
      if (role === wanted && word === text) found.push({ file, start, end });
    });
  }
  return found;
}
