import type { Name } from '../base/names';
import type { Script } from '../expand/script';
import type { Project } from '../resolve/project';
import { type Node, Kind, Flag } from '../syntax/tree';
import { Trait } from '../syntax/words';

/** One statement of the game's script. */
export interface Sample {
  script: Script;
  node: Node;
}

/** Of the blocks in one list. The next round meets whatever only the later ones have. */
const ENOUGH_ITEMS = 100;

export const kindOfSample = ({ script, node }: Sample): Kind => script.tree.kind(node);
export const keyOfSample = ({ script, node }: Sample): Name => script.tree.key(node);
export const valueOfSample = ({ script, node }: Sample): Name => script.tree.valueSpelling(node);
export const isKeyed = (sample: Sample): boolean => kindOfSample(sample) <= Kind.Block;
export const hasBody = ({ script, node }: Sample): boolean => script.tree.hasBody(node);
export const fileCount = (samples: readonly Sample[]): number => new Set(samples.map(({ script }) => script)).size;

/** Whether a statement says anything before its parameters and constants are filled in. */
export function isLiteral({ words }: Project, { script: { tree }, node }: Sample): boolean {
  if (tree.kind(node) > Kind.BareBlock || tree.has(node, Flag.Prefix | Flag.ValueMissing)) return false;
  return !words.is(tree.key(node), Trait.Dynamic | Trait.Constant);
}

export function childrenOf(project: Project, blocks: readonly Sample[]): Sample[] {
  const children: Sample[] = [];
  for (const { script, node: block } of blocks) {
    const { tree } = script;
    for (let node = tree.first(block), end = tree.after(block), i = 0; node < end; node = tree.after(node), i++) {
      const child = { script, node };
      if ((i < ENOUGH_ITEMS || tree.kind(node) !== Kind.BareBlock) && isLiteral(project, child)) children.push(child);
    }
  }
  return children;
}
