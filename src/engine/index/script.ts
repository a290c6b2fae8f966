import { objectList } from '../base/object-list';
import { Slot, type Node, type Span, type Tree } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';

/** The nodes from `first` up to `after` stand for the `inline_script` call at this span of the file. */
export interface Paste extends Span {
  first: Node;
  after: Node;
  /** Why it, or a call inside it, could not be expanded. */
  problem?: string;
}

const NO_PASTES = objectList<Paste>();

/** A file's statements as the game sees them: with every inline script pasted in. */
export class Script {
  /** What {@link pasteOf} gives for the nodes from `from` up to `to`. */
  private last?: Paste = undefined;
  private from = 0;
  private to = 0;

  constructor(
    readonly file: SourceFile,
    readonly tree: Tree,
    readonly pastes: readonly Paste[] = NO_PASTES,
    /** For each node, the id of the file that its offsets refer to. */
    private readonly sources?: Int32Array,
    /** Calls of scripts that only the missing game could have. */
    readonly uncheckedCalls: number = 0,
  ) {}

  pasteOf(node: Node): Paste | undefined {
    const { pastes } = this;
    // Nodes are mostly asked about in order.
    if (node >= this.from && node < this.to) return this.last;
    let low = 0;
    for (let high = pastes.length - 1; low <= high;) {
      const middle = (low + high) >> 1;
      if (node < pastes[middle].first) high = middle - 1;
      else if (node >= pastes[middle].after) low = middle + 1;
      else return this.found(pastes[middle].first, pastes[middle].after, pastes[middle]);
    }
    return this.found(
      low > 0 ? pastes[low - 1].after : 0,
      low < pastes.length ? pastes[low].first : this.tree.nodes.length,
    );
  }

  sourceOf(node: Node): number {
    return this.sources ? this.sources[node / Slot.Width] : this.file.id;
  }

  /** Where a node's key, or its value, is in this file. For a pasted node, that is the call. */
  offsetOf(node: Node, ofValue: boolean = false): number {
    const paste = this.sources && this.pasteOf(node);
    return paste ? paste.start : ofValue ? this.tree.valueStart(node) : this.tree.start(node);
  }

  private found(from: Node, to: Node, paste?: Paste): Paste | undefined {
    this.from = from;
    this.to = to;
    return (this.last = paste);
  }
}
