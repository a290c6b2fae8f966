import type { Script } from '../expand/script';
import type { Project } from '../resolve/project';
import { NO_NAME, type Name } from '../base/names';
import { Kind, NO_NODE, ROOT, Slot, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';

/** One script, read by the names of its keys. These checks go by folder, so they need no rules. */
export class GameScript {
  readonly tree: Tree;
  readonly folder: string;

  constructor(
    readonly project: Project,
    readonly script: Script,
  ) {
    this.tree = script.tree;
    const path = project.workspace.contentKey(script.file);
    this.folder = path.slice(0, path.lastIndexOf('/') + 1);
  }

  isIn(folder: string): boolean {
    return this.folder[folder.length] === '/' && this.folder.startsWith(folder);
  }

  /** The top-level blocks. */
  get definitions(): Node[] {
    return this.tree.children(ROOT).filter((node) => this.tree.kind(node) === Kind.Block);
  }

  leaf(parent: Node, key: string): Node {
    return parent === NO_NODE ? NO_NODE : this.tree.find(parent, this.project.names.id(key), Kind.Leaf);
  }

  block(parent: Node, key: string): Node {
    return parent === NO_NODE ? NO_NODE : this.tree.find(parent, this.project.names.id(key), Kind.Block);
  }

  /** The children with this key, of either shape. */
  all(parent: Node, key: string): Node[] {
    const name = this.project.names.id(key);
    return this.tree.children(parent).filter((child) => this.tree.key(child) === name);
  }

  /** The blocks with this key at any depth. */
  blocksWithin(parent: Node, key: string): Node[] {
    const { tree } = this;
    const name = this.project.names.id(key);
    const found: Node[] = [];
    for (let node = tree.first(parent), end = tree.after(parent); node < end; node += Slot.Width) {
      if (tree.key(node) === name && tree.kind(node) === Kind.Block) found.push(node);
    }
    return found;
  }

  /** The bare values of a block. */
  items(block: Node): Node[] {
    return block === NO_NODE ? [] : this.tree.children(block).filter((node) => this.word(node) !== NO_NAME);
  }

  /** A folded value, or none when it is absent or known only at run time. */
  word(node: Node): Name {
    if (node === NO_NODE || this.tree.hasBody(node)) return NO_NAME;
    const word = this.tree.value(node);
    return this.project.words.is(word, Trait.Dynamic | Trait.Constant) ? NO_NAME : word;
  }

  /** The folded value of a child leaf, as text. */
  text(parent: Node, key: string): string {
    return this.project.names.text(this.word(this.leaf(parent, key)));
  }

  /** Whether the block may hold statements that its tree lacks, so that the lack of one proves nothing. */
  mayHoldMore(block: Node): boolean {
    const { project, script, tree } = this;
    if (project.dialect.inlineScriptsFolder === undefined) return false;
    if (script.expansionOf(block)) return true;
    const { bytes } = project.workspace.content(script.file);
    return /inline_script/i.test(bytes.toString('latin1', tree.start(block), tree.end(block)));
  }
}
