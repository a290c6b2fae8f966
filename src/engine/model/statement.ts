import type { Script } from '../expand/script';
import { Kind, type Node, type Operator } from '../syntax/tree';

/** A statement as the game sees it, with inline scripts expanded. Keys are matched in any letter case. */
export class Statement {
  constructor(
    readonly script: Script,
    readonly node: Node,
  ) {}

  /** As spelt. Empty for an item of a list. */
  get key(): string {
    return this.script.tree.keyText(this.node);
  }

  get operator(): Operator {
    return this.script.tree.operator(this.node);
  }

  /** Without quotes. For a block, its tag, such as `rgb`. */
  get value(): string {
    return this.script.tree.valueText(this.node);
  }

  get isBlock(): boolean {
    return this.script.tree.hasBody(this.node);
  }

  /** Whether it is `key = value`. */
  get isLeaf(): boolean {
    return this.script.tree.kind(this.node) === Kind.Leaf;
  }

  get file(): Script['file'] {
    return this.script.file;
  }

  /** Its offset in `file`. For what an inline script produces, that of the call. */
  get start(): number {
    return this.script.offsetOf(this.node);
  }

  get children(): Statement[] {
    const { script } = this;
    const nodes = script.tree.children(this.node).filter((node) => script.tree.kind(node) <= Kind.BareBlock);
    return nodes.map((node) => new Statement(script, node));
  }

  /** Every statement at a path of keys, such as `completion_reward.add_stability`. */
  all(path: string): Statement[] {
    const { tree } = this.script;
    let found: Statement[] = [this];
    for (const key of path.split('.').map((step) => tree.names.id(step)))
      found = found.flatMap(({ children }) => children.filter(({ node }) => tree.key(node) === key));
    return found;
  }

  /** The value of the first leaf at a path. */
  valueAt(path: string): string | undefined {
    return this.all(path).find(({ isLeaf }) => isLeaf)?.value;
  }

  /** Every value at any depth, with its path. The items of a list have the list's path. */
  *fields(parentPath: string = ''): Generator<{ path: string; statement: Statement }> {
    for (const statement of this.children) {
      const path = [parentPath, statement.key].filter(Boolean).join('.');
      if (statement.isBlock) yield* statement.fields(path);
      else yield { path, statement };
    }
  }

  /** The statements from one of its children down to a statement inside it. */
  pathTo({ node }: Statement): Statement[] {
    const { tree } = this.script;
    const path: Statement[] = [];
    for (let child = tree.first(this.node); child <= node;) {
      if (tree.after(child) <= node) child = tree.after(child);
      else {
        path.push(new Statement(this.script, child));
        child = tree.first(child);
      }
    }
    return path;
  }
}
