import { objectList } from '../syntax/object-list';
import { Slot, type Node, type Span, type Tree } from '../syntax/tree';
import type { SourceFile } from '../workspace/source-file';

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
    for (let low = 0, high = pastes.length - 1; low <= high;) {
      const middle = (low + high) >> 1;
      if (node < pastes[middle].first) high = middle - 1;
      else if (node >= pastes[middle].after) low = middle + 1;
      else return pastes[middle];
    }
    return undefined;
  }

  sourceOf(node: Node): number {
    return this.sources ? this.sources[node / Slot.Width] : this.file.id;
  }

  /** Where a node's key, or its value, is in this file. For a pasted node, that is the call. */
  offsetOf(node: Node, ofValue: boolean = false): number {
    const paste = this.sources && this.pasteOf(node);
    return paste ? paste.start : ofValue ? this.tree.valueStart(node) : this.tree.start(node);
  }
}
