import { NO_NAME, type Name, type Names } from '../base/names';

/** A statement of a {@link Tree}. Parents come before their children. */
export type Node = number;
/** The file itself, as a block. */
export const ROOT: Node = 0;
export const NO_NODE: Node = -1;

export const MAX_DEPTH = 256;
export const MAX_STATEMENTS = 1_000_000;

export const enum Kind {
  /** `key = value` */
  Leaf,
  /** `key = { }` */
  Block,
  /** `value` */
  BareValue,
  /** `{ }` */
  BareBlock,
  /** `[[NAME]`. Real files open and close braces inside these, so a section is two markers and not a container. */
  SectionStart,
  /** The `]` that ends a section. */
  SectionEnd,
}

export const enum Flag {
  KeyQuoted = 1 << 6,
  ValueQuoted = 1 << 7,
  /** `key =` with nothing after it. */
  ValueMissing = 1 << 8,
  /** Written inside a `[[NAME] ]` section. On the root: the file has such a section. */
  Conditional = 1 << 9,
  /** A bare word that qualifies the block after it, as in `scripted_trigger can_raid = { }`. */
  Prefix = 1 << 10,
  /** The block after such a word. */
  Prefixed = 1 << 11,
  /** `[[!NAME]` */
  Negated = 1 << 12,
  /** A block with no `}` of its own. */
  Unclosed = 1 << 13,
  /** Its key or value came, in part, from an argument of a call. */
  Substituted = 1 << 14,
}

export const OPERATORS = ['', '=', '==', '!=', '<', '<=', '>', '>=', '?='] as const;
export const ASSIGN = OPERATORS.indexOf('=');
const LESS = OPERATORS.indexOf('<');
const AT_LEAST = OPERATORS.indexOf('>=');
export type Operator = (typeof OPERATORS)[number];

/** The layout of a node in the array. Only the code that builds trees needs it. */
export const enum Slot {
  Flags,
  Key,
  Value,
  Start,
  ValueStart,
  End,
  After,
  Width,
}
export const KIND_MASK = 7;
export const OPERATOR_SHIFT = 16;

/** For {@link Tree.nodesKeyedIn}. */
export function keyTable(keys: Iterable<Name>): Uint8Array {
  const table = new Uint8Array(Math.max(0, ...keys) + 1);
  for (const key of keys) table[key] = 1;
  return table;
}

/** Byte offsets into a file. */
export interface Span {
  start: number;
  end: number;
}

export interface SyntaxProblem extends Span {
  message: string;
}

/**
 * A parsed file: every statement is a few numbers in one typed array. Hot loops go
 * `for (let child = tree.first(block), end = tree.after(block); child < end; child = tree.after(child))`.
 */
export class Tree {
  constructor(
    readonly nodes: Int32Array,
    readonly names: Names,
    readonly problems: readonly SyntaxProblem[],
  ) {}

  get isEmpty(): boolean {
    return this.nodes.length === Slot.Width;
  }

  /** Whether it has a `[[NAME] ]` anywhere. Those that inline scripts bring into it do not count. */
  get hasSections(): boolean {
    return this.has(ROOT, Flag.Conditional);
  }

  kind(node: Node): Kind {
    return this.nodes[node] & KIND_MASK;
  }

  has(node: Node, flag: Flag): boolean {
    return (this.nodes[node] & flag) !== 0;
  }

  operator(node: Node): Operator {
    return OPERATORS[this.nodes[node] >> OPERATOR_SHIFT];
  }

  /** Whether its operator is `==`, `!=`, `<` or the like. */
  compares(node: Node): boolean {
    const operator = this.nodes[node] >> OPERATOR_SHIFT;
    return operator > ASSIGN && operator <= AT_LEAST;
  }

  /** Whether its operator has a `<` or a `>`. */
  comparesSizes(node: Node): boolean {
    const operator = this.nodes[node] >> OPERATOR_SHIFT;
    return operator >= LESS && operator <= AT_LEAST;
  }

  /** Case-folded, without quotes. */
  key(node: Node): Name {
    return this.names.fold(this.nodes[node + Slot.Key]);
  }

  /** Case-folded, without quotes. For a block, its tag, such as `rgb`. */
  value(node: Node): Name {
    return this.names.fold(this.nodes[node + Slot.Value]);
  }

  keySpelling(node: Node): Name {
    return this.nodes[node + Slot.Key];
  }

  valueSpelling(node: Node): Name {
    return this.nodes[node + Slot.Value];
  }

  keyText(node: Node): string {
    return this.names.text(this.keySpelling(node));
  }

  valueText(node: Node): string {
    return this.names.text(this.valueSpelling(node));
  }

  /** The word before a block, as in `scripted_trigger can_raid = { }`. */
  prefix(node: Node): Name {
    return this.has(node, Flag.Prefixed) ? this.value(node - Slot.Width) : NO_NAME;
  }

  start(node: Node): number {
    return this.nodes[node + Slot.Start];
  }

  keyEnd(node: Node): number {
    return this.start(node) + this.names.length(this.keySpelling(node)) + (this.has(node, Flag.KeyQuoted) ? 2 : 0);
  }

  /** The value's first byte, its quote included; for a block, its `{`. */
  valueStart(node: Node): number {
    return this.nodes[node + Slot.ValueStart];
  }

  end(node: Node): number {
    return this.nodes[node + Slot.End];
  }

  /** Where the first child would be. It is a child only if it comes before `after(node)`. */
  first(node: Node): Node {
    return node + Slot.Width;
  }

  /** The node that follows this one and all it contains. */
  after(node: Node): Node {
    return this.nodes[node + Slot.After];
  }

  hasBody(node: Node): boolean {
    const kind = this.kind(node);
    return kind === Kind.Block || kind === Kind.BareBlock;
  }

  children(node: Node): Node[] {
    const children: Node[] = [];
    for (let child = this.first(node), end = this.after(node); child < end; child = this.after(child)) {
      children.push(child);
    }
    return children;
  }

  /** The nodes at any depth of a block, in the order written. */
  descendants(parent: Node): Node[] {
    const found: Node[] = [];
    for (let node = this.first(parent), end = this.after(parent); node < end; node += Slot.Width) found.push(node);
    return found;
  }

  /** The first child of this kind with this folded key. */
  find(node: Node, key: Name, kind: Kind): Node {
    for (let child = this.first(node), end = this.after(node); child < end; child = this.after(child)) {
      if (this.key(child) === key && this.kind(child) === kind) return child;
    }
    return NO_NODE;
  }

  /** The nodes at any depth of a block whose folded key has a mark in a table. */
  nodesKeyedIn(table: Uint8Array, parent: Node): Node[] {
    const found: Node[] = [];
    for (let node = this.first(parent), end = this.after(parent); node < end; node += Slot.Width) {
      const key = this.key(node);
      if (key < table.length && table[key] !== 0) found.push(node);
    }
    return found;
  }

  /** The statements that contain an offset, outermost first. An offset at a statement's end counts as inside it. */
  pathAt(offset: number): Node[] {
    const path: Node[] = [];
    let child = this.first(ROOT);
    for (let end = this.after(ROOT); child < end && this.start(child) <= offset;) {
      const next = this.after(child);
      const touchesNext = next < end && this.start(next) === offset;
      if (offset <= this.end(child) && !touchesNext) {
        path.push(child);
        end = next;
        child = this.first(child);
      } else child = next;
    }
    return path;
  }
}
