/** Reading a tree as text, for code that is not in a hot loop. */
import { Kind, NO_NODE, type Node, type Tree } from './tree';

/** The words of a leaf's value, or of a block's bare values. */
export function wordsOf(tree: Tree, node: Node): string[] {
  if (node === NO_NODE) return [];
  if (!tree.hasBody(node)) return [tree.valueText(node)];
  const values = tree.children(node).filter((child) => tree.kind(child) === Kind.BareValue);
  return values.map((child) => tree.valueText(child));
}

/** The words given for a key in a block, however often and in whichever form it is written. */
export function wordsAt(tree: Tree, block: Node, key: string): string[] {
  const name = tree.names.id(key);
  return tree.children(block).flatMap((child) => (tree.key(child) === name ? wordsOf(tree, child) : []));
}

/** In lower case. */
export function keyOf(tree: Tree, node: Node): string {
  return tree.names.text(tree.key(node));
}
