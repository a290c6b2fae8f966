import { Byte } from '../../base/byte';
import type { Lines } from '../../base/lines';
import { NO_NAME, type Name } from '../../base/names';
import type { Range } from '../../base/types';
import { isProse } from '../../model/definitions';
import { readableFile } from '../../model/position';
import type { Instance } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import { Kind, NO_NODE, ROOT, type Node, type Tree } from '../../syntax/tree';
import { shaderOutline } from './shader-outline';
import { syntaxOfFile, syntaxOfText, type PlainText, type Syntax } from '../plain-text';

export interface OutlineEntry {
  name: string;
  detail: string;
  /** A definition's type, or else `block`, `constant` or `localisation`. */
  kind: string;
  range: Range;
  nameRange: Range;
  children: OutlineEntry[];
}

const MOST_OUTLINE_ENTRIES = 5000;
const LEVELS = 3;
const DETAIL_BYTES = 60;

/** With definitions named and typed as the rules say. Null for a file that is not the project's. */
export function outline(project: Project, { file: path }: { file: string }): OutlineEntry[] | null {
  const file = readableFile(project, path);
  if (!file) return null;
  if (isProse(project, file)) return [];
  const defined = new Map<number, Instance>();
  for (const instance of file.kind === 'script' ? project.instances(file) : []) {
    const script = project.script(file);
    const isWritten = instance.node !== ROOT && instance.name !== NO_NAME && !script.expansionOf(instance.node);
    const start = script.tree.start(instance.node);
    if (isWritten && !defined.get(start)?.validated) defined.set(start, instance);
  }
  return outlineOf(syntaxOfFile(project, file), defined);
}

export function outlineOfText(plain: PlainText): OutlineEntry[] {
  if (/\.(shader|fxh)$/i.test(plain.file)) return shaderOutline(plain.text, MOST_OUTLINE_ENTRIES);
  return outlineOf(syntaxOfText(plain), new Map());
}

function outlineOf(syntax: Syntax, defined: Map<number, Instance>): OutlineEntry[] {
  if (syntax.kind !== 'localisation') return blocksOf(syntax.tree, syntax.lines, defined, syntax.kind === 'rules');
  const { table, lines, names } = syntax;
  return Array.from({ length: Math.min(table.count, MOST_OUTLINE_ENTRIES) }, (_, entry) => {
    const [start, textStart, end] = [table.keyStart(entry), table.textStart(entry), table.textEnd(entry)];
    const nameRange = lines.range(start, start + names.length(table.key(entry)));
    const detail = lines.text(textStart, Math.min(end, textStart + DETAIL_BYTES)).replace(/\uFFFD$/, '');
    const name = names.text(table.key(entry));
    return { name, detail, kind: 'localisation', range: lines.range(start, end), nameRange, children: [] };
  });
}

/** Level by level, so that the limit costs the deepest entries first. */
function blocksOf(tree: Tree, lines: Lines, defined: Map<number, Instance>, isRules: boolean): OutlineEntry[] {
  const top: OutlineEntry[] = [];
  const queue = [{ parent: ROOT, into: top, level: 1 }];
  const nameFields = ['id', 'name', 'key'].map((key) => tree.names.id(key));
  let room = MOST_OUTLINE_ENTRIES;
  for (const { parent, into, level } of queue) {
    const children = tree
      .children(parent)
      .filter((node) => tree.kind(node) !== Kind.BareValue || defined.has(tree.start(node)));
    const counts = new Map<Name, number>();
    for (const node of children) counts.set(tree.key(node), (counts.get(tree.key(node)) ?? 0) + 1);
    for (const node of children) {
      const instance = defined.get(tree.start(node));
      const isRule = isRules && parent === ROOT && tree.kind(node) === Kind.Leaf;
      const isListed = instance || tree.kind(node) === Kind.Block || isRule || isConstant(tree, node);
      if (!isListed) continue;
      if (room-- === 0) return top;
      // A key that repeats is a kind of thing, such as `option`; the name is then inside.
      const guessed = isRules ? [] : nameFields.slice(0, counts.get(tree.key(node)) === 1 ? 1 : undefined);
      const entry = entryFor(tree, lines, node, instance, instance ? [instance.type.nameField] : guessed);
      into.push(entry);
      if (level < LEVELS) queue.push({ parent: node, into: entry.children, level: level + 1 });
    }
  }
  return top;
}

const isConstant = (tree: Tree, node: Node): boolean =>
  tree.kind(node) === Kind.Leaf && tree.names.byteAt(tree.key(node), 0) === Byte.At;

function entryFor(tree: Tree, lines: Lines, node: Node, instance: Instance | undefined, fields: Name[]): OutlineEntry {
  const leaves = fields.map((field) => (field === NO_NAME ? NO_NODE : tree.find(node, field, Kind.Leaf)));
  const leaf = leaves.find((each) => each !== NO_NODE && tree.valueText(each).trim() !== '');
  const [start, end] = [tree.start(node), tree.end(node)];
  const key = tree.kind(node) > Kind.Block ? tree.valueText(node) : tree.keyText(node);
  return {
    name: (leaf === undefined ? key.trim() : tree.valueText(leaf)) || '""',
    detail:
      leaf !== undefined ? key : (instance?.type.name ?? (tree.kind(node) === Kind.Leaf ? tree.valueText(node) : '')),
    kind: instance?.type.name ?? (isConstant(tree, node) ? 'constant' : 'block'),
    range: lines.range(start, end),
    nameRange:
      leaf === undefined
        ? lines.range(start, Math.min(end, tree.keyEnd(node)))
        : lines.range(tree.valueStart(leaf), Math.min(end, tree.end(leaf))),
    children: [],
  };
}
