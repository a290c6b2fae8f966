import type { Name } from '../base/names';
import { Flag, Kind, type Node, type Span, type Tree } from '../syntax/tree';

/** A statement's key or value, without quotes. The node is one of `project.tree(file)`. */
export interface Word extends Span {
  node: Node;
  inValue: boolean;
  spelling: Name;
}

export const hasWordForValue = (tree: Tree, node: Node): boolean =>
  (tree.kind(node) === Kind.Leaf || tree.kind(node) === Kind.BareValue) && !tree.has(node, Flag.ValueMissing);

export function wordsOfStatement(tree: Tree, node: Node): Word[] {
  const kind = tree.kind(node);
  const word = (inValue: boolean, from: number, spelling: Name): Word => {
    const start = from + Number(tree.has(node, inValue ? Flag.ValueQuoted : Flag.KeyQuoted));
    return { node, inValue, spelling, start, end: start + tree.names.length(spelling) };
  };
  const words: Word[] = [];
  if (kind <= Kind.Block) words.push(word(false, tree.start(node), tree.keySpelling(node)));
  if (kind === Kind.SectionStart) {
    words.push(word(true, tree.end(node) - 1 - tree.names.length(tree.value(node)), tree.valueSpelling(node)));
  } else if (hasWordForValue(tree, node)) {
    words.push(word(true, tree.valueStart(node), tree.valueSpelling(node)));
  }
  return words;
}
