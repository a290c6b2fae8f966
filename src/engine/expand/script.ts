import { objectList } from '../base/object-list';
import { Slot, type Node, type Span, type Tree } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';

/** The nodes from `first` up to `after` stand for the `inline_script` call at this span of the file. */
export interface Expansion extends Span {
  first: Node;
  after: Node;
  /** Why it, or a call inside it, could not be expanded. */
  problem?: string;
}

const NO_EXPANSIONS = objectList<Expansion>();

/** A file's statements as the game sees them: with every inline script expanded. */
export class Script {
  /** What {@link expansionOf} gives for the nodes from `from` up to `to`. */
  private last?: Expansion = undefined;
  private from = 0;
  private to = 0;

  constructor(
    readonly file: SourceFile,
    readonly tree: Tree,
    readonly expansions: readonly Expansion[] = NO_EXPANSIONS,
    /** For each node, the id of the file that its offsets refer to. */
    private readonly sources?: Int32Array,
    /** Calls of scripts that only the missing game could have. */
    readonly uncheckedCalls: number = 0,
  ) {}

  expansionOf(node: Node): Expansion | undefined {
    const { expansions } = this;
    // Nodes are mostly asked about in order.
    if (node >= this.from && node < this.to) return this.last;
    let low = 0;
    for (let high = expansions.length - 1; low <= high;) {
      const middle = (low + high) >> 1;
      if (node < expansions[middle].first) high = middle - 1;
      else if (node >= expansions[middle].after) low = middle + 1;
      else return this.found(expansions[middle].first, expansions[middle].after, expansions[middle]);
    }
    return this.found(
      low > 0 ? expansions[low - 1].after : 0,
      low < expansions.length ? expansions[low].first : this.tree.nodes.length,
    );
  }

  sourceOf(node: Node): number {
    return this.sources ? this.sources[node / Slot.Width] : this.file.id;
  }

  /** Where a node's key, or its value, is in this file. For an expanded node, that is the call. */
  offsetOf(node: Node, ofValue: boolean = false): number {
    const expansion = this.sources && this.expansionOf(node);
    return expansion ? expansion.start : ofValue ? this.tree.valueStart(node) : this.tree.start(node);
  }

  private found(from: Node, to: Node, expansion?: Expansion): Expansion | undefined {
    this.from = from;
    this.to = to;
    return (this.last = expansion);
  }
}
