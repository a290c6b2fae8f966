import { grown } from '../base/names';
import type { Visit, Visits } from '../resolve/visits';
import { type Node, Slot } from '../syntax/tree';

/** Finds a statement's visit and those around it, in the walk of one definition. Its tables serve for every walk. */
export class Nesting {
  /** By statement: the index of its visit. One left from an earlier walk points past the end, or at another node. */
  private indexes: Int32Array = new Int32Array(1 << 10);
  /** By the index of a visit: that of the block around it. */
  private outers: Int32Array = new Int32Array(1 << 10);

  constructor(private readonly visits: Visits) {}

  /** Call it after each walk that is asked about. `end` is the node after the definition. */
  update(end: Node): void {
    const { items, length } = this.visits;
    if (end / Slot.Width >= this.indexes.length) this.indexes = grown(this.indexes, end / Slot.Width);
    if (length > this.outers.length) this.outers = grown(this.outers, length);
    const { indexes, outers } = this;
    // The definition's visit is the first. Any other block's follows those of its statements.
    for (let i = length - 1, outer = 0; i >= 0; outer = i--) {
      const { node } = items[i];
      while (outer > 0 && items[outer].node >= node) outer = outers[outer];
      outers[i] = outer;
      indexes[node / Slot.Width] = i;
    }
  }

  visitOf(node: Node): Visit | undefined {
    const { items, length } = this.visits;
    const index = this.indexes[node / Slot.Width];
    return index < length && items[index].node === node ? items[index] : undefined;
  }

  /** Undefined for the definition itself. */
  around({ node }: Visit): Visit | undefined {
    const index = this.indexes[node / Slot.Width];
    return index === 0 ? undefined : this.visits.items[this.outers[index]];
  }
}
