/** Reading a tree as text, for code that is not in a hot loop. */
import { Kind, NO_NODE, type Node, type Tree } from './tree';

/** The words of a leaf's value, or of a block's bare values. */
export function wordsOf(tree: Tree, node: Node): string[] {
  if (node === NO_NODE) return [];
  if (!tree.hasBody(node)) return [tree.valueText(node)];
  const words: string[] = [];
  for (let child = tree.first(node), end = tree.after(node); child < end; child = tree.after(child)) {
    if (tree.kind(child) === Kind.BareValue) words.push(tree.valueText(child));
  }
  return words;
}

/** The words given for a key in a block, however often and in whichever form it is written. */
export function wordsAt(tree: Tree, block: Node, key: string): string[] {
  const name = tree.names.id(key);
  const words: string[] = [];
  for (let child = tree.first(block), end = tree.after(block); child < end; child = tree.after(child)) {
    if (tree.key(child) === name) for (const word of wordsOf(tree, child)) words.push(word);
  }
  return words;
}

/** In lower case. */
export function keyOf(tree: Tree, node: Node): string {
  return tree.names.text(tree.key(node));
}
