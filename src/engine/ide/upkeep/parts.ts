/** A text cut into the pieces that a merge by statement moves. Joined again, they give the text. */
import type { Names } from '../../base/names';
import { parseScript } from '../../syntax/parser';
import { Kind, NO_NODE, ROOT, type Node } from '../../syntax/tree';

export interface Part {
  /** What makes it the same statement in another version: its key, and a block's `id` or `name`. */
  key: string;
  /** The white space and comments before it. */
  lead: string;
  text: string;
  /** The comment after it on the same line. */
  trail: string;
  /** Of a block: the text up to its `{`, and what lies between the braces. */
  open?(): { head: string; body: Parts };
}

export interface Parts {
  parts: Part[];
  /** The white space and comments after the last. */
  tail: string;
  /** Each part has a line to itself. */
  isByLine?: boolean;
}

const TRAILING_COMMENT = /[ \t]*#[^\n]*/y;

/** Takes one character for each byte. Undefined where the statements cannot be told apart for sure. */
export function statementsOf(text: string, names: Names): Parts | undefined {
  const tree = parseScript(Buffer.from(text, 'latin1'), names);
  if (tree.problems.length > 0 || tree.hasSections) return undefined;
  const labels = ['id', 'name'].map((word) => names.id(word));

  function keyOf(node: Node): string {
    if (tree.kind(node) === Kind.BareValue) return ` ${tree.valueText(node)}`;
    const leaves = tree.hasBody(node) ? labels.map((label) => tree.find(node, label, Kind.Leaf)) : [];
    const label = leaves.find((leaf) => leaf !== NO_NODE);
    return names.text(tree.key(node)) + (label === undefined ? '' : ` ${tree.valueText(label)}`);
  }

  function cut(block: Node, from: number, to: number): Parts {
    const parts: Part[] = [];
    const children = tree.children(block);
    let at = from;
    for (const [index, node] of children.entries()) {
      // The first word of `scripted_trigger name = { }` belongs to the block after it.
      if (children[index + 1] !== undefined && tree.prefix(children[index + 1])) continue;
      const [start, end] = [tree.start(tree.prefix(node) ? children[index - 1] : node), tree.end(node)];
      TRAILING_COMMENT.lastIndex = end;
      const trail = TRAILING_COMMENT.exec(text)?.[0] ?? '';
      const inside = tree.valueStart(node) + 1;
      // The numbers of a colour or a position mean something by their place, so such a list is merged as a whole.
      const isTuple = (): boolean => tree.children(node).some((child) => /^ -?[\d.]+$/.test(keyOf(child)));
      const open = (): { head: string; body: Parts } => ({
        head: text.slice(start, inside),
        body: cut(node, inside, end - 1),
      });
      const canOpen = tree.hasBody(node) && !(tree.children(node).length <= 4 && isTuple());
      parts.push({
        key: keyOf(node),
        lead: text.slice(at, start),
        text: text.slice(start, end),
        trail,
        open: canOpen ? open : undefined,
      });
      at = end + trail.length;
    }
    return { parts, tail: text.slice(at, to) };
  }
  return cut(ROOT, 0, text.length);
}

/** The entries of a localisation file, by key. */
export function entriesOf(text: string): Parts {
  const parts: Part[] = [];
  let at = 0;
  for (const { 0: line, 1: key, index } of text.matchAll(/^[ \t]*([^\s#:;]+)[:;][^\n]*/gm)) {
    parts.push({ key, lead: text.slice(at, index), text: line, trail: '' });
    at = index + line.length;
  }
  return { parts, tail: text.slice(at), isByLine: true };
}
