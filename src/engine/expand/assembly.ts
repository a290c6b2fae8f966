import { IntList } from '../base/int-list';
import type { Name } from '../base/names';
import { Slot, type Node, type Tree } from '../syntax/tree';

export interface Statements {
  nodes: Int32Array;
  /** For each node, the id of the file that its offsets refer to. */
  sources: Int32Array;
}

/** A tree that is being put together from the statements of several files. */
export class Assembly {
  private readonly nodes = new IntList();
  private readonly sources = new IntList();

  /** Where the next node goes. */
  get end(): Node {
    return this.nodes.length;
  }

  /** A statement at the place of `node` in `positions`. It holds nothing until {@link close}. */
  add(flags: number, key: Name, value: Name, positions: Tree, node: Node, source: number): Node {
    const at = this.nodes.extend(Slot.Width);
    const { items } = this.nodes;
    const { nodes } = positions;
    items[at + Slot.Flags] = flags;
    items[at + Slot.Key] = key;
    items[at + Slot.Value] = value;
    items[at + Slot.Start] = nodes[node + Slot.Start];
    items[at + Slot.ValueStart] = nodes[node + Slot.ValueStart];
    items[at + Slot.End] = nodes[node + Slot.End];
    items[at + Slot.After] = at + Slot.Width;
    this.sources.push(source);
    return at;
  }

  close(node: Node): void {
    this.nodes.items[node + Slot.After] = this.end;
  }

  /** Whole statements of one file, as they are. */
  addFrom(tree: Tree, first: Node, after: Node, source: number): void {
    const at = this.copy(tree.nodes, first, after);
    const { items, length } = this.sources;
    for (let i = at; i < length; i++) items[i] = source;
  }

  /** Whole statements of an earlier tree, or else of this one. */
  addAgain(earlier: Statements | undefined, first: Node, after: Node): void {
    const sources = earlier ? earlier.sources : this.sources.items;
    const at = this.copy(earlier ? earlier.nodes : this.nodes.items, first, after);
    const { items, length } = this.sources;
    for (let i = at, from = (first / Slot.Width) | 0; i < length; i++) items[i] = sources[from++];
  }

  takeBack(from: Node): void {
    this.nodes.length = from;
    this.sources.length = (from / Slot.Width) | 0;
  }

  finish(): Statements {
    return { nodes: this.nodes.cut(), sources: this.sources.cut() };
  }

  /** Returns where their sources go. */
  private copy(nodes: Int32Array, first: Node, after: Node): number {
    const at = this.nodes.length;
    this.nodes.pushPart(nodes, first, after);
    const { items, length } = this.nodes;
    for (let node = at; node < length; node += Slot.Width) items[node + Slot.After] += at - first;
    return this.sources.extend(((after - first) / Slot.Width) | 0);
  }
}
