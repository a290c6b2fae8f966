import type { Script } from '../expand/script';
import { Flag, Kind, NO_NODE, type Node, type Operator, Slot, type Span } from '../syntax/tree';

/** A statement as the game sees it, with inline scripts expanded. Keys are matched in any letter case. */
export class Statement {
  constructor(
    readonly script: Script,
    readonly node: Node,
  ) {}

  /** Whether it has one of these keys. That is quicker than comparing text. */
  is(...keys: string[]): boolean {
    const { tree } = this.script;
    const own = tree.key(this.node);
    for (let i = 0; i < keys.length; i++) if (tree.names.id(keys[i]) === own) return true;
    return false;
  }

  /** As spelt. Empty for an item of a list. */
  get keyText(): string {
    return this.script.tree.keyText(this.node);
  }

  get operator(): Operator {
    return this.script.tree.operator(this.node);
  }

  /** Without quotes. For a block, its tag, such as `rgb`. */
  get valueText(): string {
    return this.script.tree.valueText(this.node);
  }

  get isBlock(): boolean {
    return this.script.tree.hasBody(this.node);
  }

  /** Whether it is `key = value`. */
  get isLeaf(): boolean {
    return this.script.tree.kind(this.node) === Kind.Leaf;
  }

  get isQuoted(): boolean {
    return this.script.tree.has(this.node, Flag.ValueQuoted);
  }

  /** It is written inside `[[NAME] ]`, so some calls leave it out. */
  get isConditional(): boolean {
    return this.script.tree.has(this.node, Flag.Conditional);
  }

  /** A bare word qualifies it, as in `scripted_trigger can_raid = { }`. */
  get hasPrefix(): boolean {
    return this.script.tree.has(this.node, Flag.Prefixed);
  }

  /** All of its text, for an edit. */
  get span(): Span {
    return { start: this.script.tree.start(this.node), end: this.script.tree.end(this.node) };
  }

  get file(): Script['file'] {
    return this.script.file;
  }

  /** Its offset in `file`. For what an inline script produces, that of the call. */
  get start(): number {
    return this.script.offsetOf(this.node);
  }

  get children(): this[] {
    const { tree } = this.script;
    const found: this[] = [];
    for (let node = tree.first(this.node), end = tree.after(this.node); node < end; node = tree.after(node))
      if (tree.kind(node) <= Kind.BareBlock) found.push(this.moveTo(node));
    return found;
  }

  /** The children with a key or, if it has dots and none has it, those at that path: `completion_reward.add_stability`. */
  all(path: string): this[] {
    const { tree } = this.script;
    const key = tree.names.id(path);
    const found: this[] = [];
    for (let node = tree.first(this.node), end = tree.after(this.node); node < end; node = tree.after(node))
      if (tree.key(node) === key) found.push(this.moveTo(node));
    const dot = found.length > 0 ? -1 : path.indexOf('.');
    if (dot < 0) return found;
    return this.all(path.slice(0, dot)).flatMap((child) => child.all(path.slice(dot + 1)));
  }

  /** The first child that is `key = value`. */
  leaf(key: string): this | undefined {
    return this.at(this.script.tree.find(this.node, this.script.tree.names.id(key), Kind.Leaf));
  }

  /** The first child that is `key = { }`. */
  block(key: string): this | undefined {
    return this.at(this.script.tree.find(this.node, this.script.tree.names.id(key), Kind.Block));
  }

  /** The value of the first leaf at a path. */
  valueAt(path: string): string | undefined {
    return this.all(path).find(({ isLeaf }) => isLeaf)?.valueText;
  }

  /** Every value at any depth, with its path. The items of a list have the list's path. */
  fields(): { path: string; statement: Statement }[] {
    const found: { path: string; statement: Statement }[] = [];
    const collect = (block: Statement, parentPath: string): void => {
      for (const statement of block.children) {
        const key = statement.keyText;
        const path = parentPath && key ? `${parentPath}.${key}` : parentPath || key;
        if (statement.isBlock) collect(statement, path);
        else found.push({ path, statement });
      }
    };
    collect(this, '');
    return found;
  }

  /** The statements from one of its children down to a statement inside it. */
  pathTo({ node }: Statement): this[] {
    const { tree } = this.script;
    const path: this[] = [];
    for (let child = tree.first(this.node); child <= node;) {
      if (tree.after(child) <= node) child = tree.after(child);
      else {
        path.push(this.moveTo(child));
        child = tree.first(child);
      }
    }
    return path;
  }

  /** The statements at any depth whose key, or value, starts with this. */
  startingWith(prefix: string, at: 'key' | 'value'): this[] {
    const { tree } = this.script;
    const { names } = tree;
    const start = names.id(prefix);
    return this.within((node) => names.startsWith(at === 'key' ? tree.key(node) : tree.value(node), start));
  }

  /** The blocks with this key at any depth. */
  blocksWithin(key: string): this[] {
    const { tree } = this.script;
    const name = tree.names.id(key);
    return this.within((node) => tree.key(node) === name && tree.kind(node) === Kind.Block);
  }

  /** The statements at any depth that compare, with `==`, `<` and the like. */
  comparisonsWithin(): this[] {
    const { tree } = this.script;
    return this.within((node) => tree.compares(node));
  }

  /** The statements at any depth whose nodes pass a test. */
  within(test: (node: Node) => boolean): this[] {
    const { tree } = this.script;
    const found: this[] = [];
    for (let node = tree.first(this.node), end = tree.after(this.node); node < end; node += Slot.Width) {
      if (test(node)) found.push(this.moveTo(node));
    }
    return found;
  }

  protected at(node: Node): this | undefined {
    return node === NO_NODE ? undefined : this.moveTo(node);
  }

  /** Every step to another statement goes through here, so that a lint's statement leads only to its like. */
  protected moveTo(node: Node): this {
    return new Statement(this.script, node) as this;
  }
}
