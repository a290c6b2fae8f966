/** Deleting a definition, or moving it to another file with what it needs there. */
import type { FileEdit } from '../../base/types';
import type { Definition } from '../../model/definitions';
import type { Project } from '../../resolve/project';
import { Flag, Kind, NO_NODE, ROOT, type Node, type Span, type Tree } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { sourceOf, toFileEdit } from './editor-edits';
import { EditRefused } from './request';
import type { Source } from './source';

export function moveOrDelete(project: Project, definition: Definition, destination?: string): FileEdit[] {
  const { file, id, instance, statement } = definition;
  if (instance.node === ROOT) throw new EditRefused(`"${id}" is a whole file. Use move_file or delete_file.`);
  if (statement.script.expansionOf(instance.node))
    throw new EditRefused(`"${id}" comes from an inline script. Edit its call with edit_script.`);
  const tree = project.tree(file);
  // Where a block ends in a broken file is a guess.
  if (tree.problems.length > 0)
    throw new EditRefused(`${file.path} has a syntax error. Mend it first.`, 'syntax_error');
  const path = tree.pathAt(definition.start + 1).filter((node) => tree.start(node) <= definition.start);
  const source = sourceOf(project, file);
  const span = withItsLines(source, spanWithPrefix(tree, path));
  const removal = toFileEdit(project, file, [{ ...span, bytes: '' }]);
  return destination === undefined ? [removal] : [removal, arrival(project, definition, path, span, destination)];
}

/** A word such as `scripted_effect` before the key is a statement of its own in the tree. */
function spanWithPrefix(tree: Tree, path: Node[]): Span {
  const node = path[path.length - 1];
  const siblings = tree.children(path.at(-2) ?? ROOT);
  const first = tree.has(node, Flag.Prefixed) ? siblings[siblings.indexOf(node) - 1] : node;
  return { start: tree.start(first), end: tree.end(node) };
}

/** Where it has its lines to itself: those, with the comment at its end. Comments above it may head a section, and stay. */
function withItsLines(source: Source, { start, end }: Span): Span {
  const rest = /^[ \t]*(#[^\r\n]*)?(\r\n?|\n|$)/.exec(source.slice(end, source.lineEnd(end) + 2));
  return rest && source.beginsLine(start)
    ? { start: source.lineStart(start), end: end + rest[0].length }
    : { start, end };
}

function arrival(project: Project, definition: Definition, path: Node[], span: Span, destination: string): FileEdit {
  const { file, id, instance } = definition;
  const target = project.workspace.place(destination);
  if (target === file) throw new EditRefused(`"${id}" is in that file already.`);
  if (!target || !project.claims(project.rules.typeClaims, target).some(({ owner }) => owner === instance.type))
    throw new EditRefused(`The game reads a ${definition.type} only in ${instance.type.paths.folders.join(' or ')}.`);
  const hidden = target.exists ? undefined : project.workspace.at(target.key);
  if (hidden) throw new EditRefused(`A new file there would hide that of ${hidden.layer.name}.`, 'target_exists');
  if (target.exists && project.tree(target).problems.length > 0)
    throw new EditRefused(`${target.path} has a syntax error. Mend it first.`, 'syntax_error');

  const tree = project.tree(file);
  const parents = path.slice(0, -1);
  if (parents.some((parent) => tree.find(parent, project.names.id('id'), Kind.Leaf) !== NO_NODE))
    throw new EditRefused(`"${id}" is part of a ${tree.keyText(parents[0])}. Move it with edit_script.`);
  const text = project.lines(file).text(span.start, span.end).trimEnd();
  if (text.includes('\uFFFD'))
    throw new EditRefused(`"${id}" holds bytes that are not valid UTF-8, which would be lost.`);
  const wrapped = parents.reduceRight((inner, parent, depth) => {
    const indent = '\t'.repeat(depth);
    return `${indent}${tree.keyText(parent)} = {\n${inner}\n${indent}}`;
  }, text);
  const added = [...missingHeaders(project, definition, text, target), wrapped];
  if (target.exists) return toFileEdit(project, target, [sourceOf(project, target).appendLines(['', ...added])]);
  const start = { line: 0, character: 0 };
  const content = `${project.game.scriptBom ? '\uFEFF' : ''}${added.join('\n')}\n`;
  return { file: destination, isNew: true, edits: [{ range: { start, end: start }, text: content }] };
}

/** The event's namespace and the file's own constants that it uses, unless the destination has them. */
function missingHeaders(project: Project, { file, id }: Definition, text: string, target: SourceFile): string[] {
  const leavesOf = (each: SourceFile): [key: string, value: string, text: string][] => {
    const tree = project.tree(each);
    return tree
      .descendants(ROOT)
      .filter((node) => tree.kind(node) === Kind.Leaf && /^@|namespace$/i.test(tree.keyText(node)))
      .map((node) => [
        tree.keyText(node),
        tree.valueText(node),
        project.lines(each).text(tree.start(node), tree.end(node)),
      ]);
  };
  const present = target.exists ? leavesOf(target) : [];
  const wordsOf = (script: string): string[] => script.toLowerCase().match(/\w+/g) ?? [];
  const used = new Set(wordsOf(text));
  // Backwards, since a constant may be worked out from earlier ones.
  return leavesOf(file).reduceRight<string[]>((headers, [key, value, written]) => {
    if (!key.startsWith('@')) {
      const isNeeded = id.startsWith(`${value}.`) && !present.some(([k, v]) => k === key && v === value);
      return isNeeded ? [written, ...headers] : headers;
    }
    if (!used.has(key.slice(1).toLowerCase())) return headers;
    for (const word of wordsOf(value)) used.add(word);
    const other = present.find(([k]) => k.toLowerCase() === key.toLowerCase());
    if (other && other[1] !== value) throw new EditRefused(`${key} has another value in ${target.path}.`);
    return other ? headers : [written, ...headers];
  }, []);
}
