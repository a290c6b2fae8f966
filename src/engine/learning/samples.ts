import type { Name } from '../base/names';
import type { Script } from '../expand/script';
import type { Project } from '../resolve/project';
import { type Node, type Tree, Kind, Flag } from '../syntax/tree';
import { Trait } from '../syntax/words';

/** One statement of the game's script. */
export interface Example {
  script: Script;
  node: Node;
}

/** With what is read of it again and again. The samples of a key lie in many trees, which are far apart in memory. */
export interface Sample extends Example {
  /** The block that it stands in. For a definition, the root. */
  parent: Node;
  kind: Kind;
  /** Case-folded. */
  key: Name;
  /** As spelt. */
  value: Name;
}

/** Of the blocks in one list. The next round meets whatever only the later ones have. */
const ENOUGH_ITEMS = 100;

export function sampleAt(script: Script, node: Node, parent: Node): Sample {
  const { tree } = script;
  return { script, node, parent, kind: tree.kind(node), key: tree.key(node), value: tree.valueSpelling(node) };
}

export const keyOfSample = ({ key }: Sample): Name => key;
export const valueOfSample = ({ value }: Sample): Name => value;
export const isKeyed = ({ kind }: Sample): boolean => kind <= Kind.Block;
export const hasBody = ({ kind }: Sample): boolean => kind === Kind.Block || kind === Kind.BareBlock;
export const fileCount = (samples: readonly Sample[]): number => new Set(samples.map(({ script }) => script)).size;

/** Whether a statement says anything before its parameters and constants are filled in. */
export function isLiteral({ words }: Project, tree: Tree, node: Node): boolean {
  if (tree.kind(node) > Kind.BareBlock || tree.has(node, Flag.Prefix | Flag.ValueMissing)) return false;
  return !words.is(tree.key(node), Trait.Dynamic | Trait.Constant);
}

export function childrenOf(project: Project, blocks: readonly Sample[]): Sample[] {
  const children: Sample[] = [];
  for (const { script, node: block } of blocks) {
    const { tree } = script;
    for (let node = tree.first(block), end = tree.after(block), i = 0; node < end; node = tree.after(node), i++) {
      if ((i < ENOUGH_ITEMS || tree.kind(node) !== Kind.BareBlock) && isLiteral(project, tree, node))
        children.push(sampleAt(script, node, block));
    }
  }
  return children;
}
