import { distance } from 'fastest-levenshtein';
import { Kind, NO_NODE, ROOT, type Node, type Tree } from '../../syntax/tree';
import { EditRefused, type PathStep } from './request';
import type { Source } from './source';

const ownId = (tree: Tree, block: Node): Node => tree.find(block, tree.names.id('id'), Kind.Leaf);

const topBlocks = (tree: Tree): Node[] => tree.children(ROOT).filter((node) => tree.kind(node) === Kind.Block);

/** The top-level blocks that have this key or this `id`. Failing those, nested definitions, such as a focus. */
export function definitionsNamed(source: Source, name: string): Node[] {
  const { tree } = source;
  const wanted = tree.names.id(name);
  const top = topBlocks(tree).filter((block) => {
    const id = ownId(tree, block);
    return tree.key(block) === wanted || (id !== NO_NODE && tree.value(id) === wanted);
  });
  if (top.length > 0) return top;
  const nested = source.findDefinitions().filter((each) => tree.names.id(each.name) === wanted);
  return [...new Set(nested.map(({ node }) => node))].filter((node) => node !== ROOT && tree.hasBody(node));
}

export function findDefinition(source: Source, name: string): Node {
  const { tree } = source;
  const [block, ...others] = definitionsNamed(source, name);
  if (block === undefined) {
    const top = topBlocks(tree).map((node) => {
      const id = ownId(tree, node);
      return id === NO_NODE ? tree.keyText(node) : tree.valueText(id);
    });
    const present = [...top, ...source.findDefinitions().map((each) => each.name)];
    throw new EditRefused(`No definition or top-level block has the key or id "${name}".${suggest(name, present)}`);
  }
  if (others.length > 0) {
    throw new EditRefused(`${others.length + 1} blocks are named "${name}". Use an id, or edit_script.`);
  }
  // Where a broken block ends is a guess, and an edit must not rest on one.
  const problem = tree.problems.find(({ start }) => start >= tree.start(block) && start < tree.end(block));
  if (problem) {
    throw new EditRefused(
      `"${name}" has a syntax error: ${problem.message}. Mend it with edit_script.`,
      'syntax_error',
    );
  }
  return block;
}

export function fieldsNamed(tree: Tree, block: Node, key: string): Node[] {
  const wanted = tree.names.id(key);
  return tree.children(block).filter((child) => tree.key(child) === wanted);
}

export function findField(tree: Tree, definition: Node, path: readonly PathStep[]): Node {
  return path.reduce((block, { key, occurrence }) => {
    const matches = fieldsNamed(tree, requireBlock(tree, block), key);
    const place = `"${tree.keyText(block)}"`;
    if (matches.length === 0) {
      const present = tree.children(block).map((child) => tree.keyText(child));
      throw new EditRefused(`${place} has no field "${key}".${suggest(key, present)}`);
    }
    if (occurrence === undefined ? matches.length > 1 : occurrence > matches.length) {
      const remedy = `Pick one by a path with an occurrence from 1 to ${matches.length}.`;
      throw new EditRefused(`${place} has ${matches.length} of "${key}". ${remedy}`);
    }
    return matches[(occurrence ?? 1) - 1];
  }, definition);
}

export function requireBlock(tree: Tree, node: Node): Node {
  if (!tree.hasBody(node)) throw new EditRefused(`"${tree.keyText(node)}" holds a plain value, not a block.`);
  return node;
}

function suggest(wanted: string, present: string[]): string {
  const nearest = [...new Set(present)]
    .filter(Boolean)
    .map((name) => ({ name, cost: distance(wanted, name) }))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 5);
  return nearest.length > 0 ? ` Nearest: ${nearest.map(({ name }) => name).join(', ')}.` : '';
}
