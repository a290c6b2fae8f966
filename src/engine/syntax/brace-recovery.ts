import { Byte } from '../base/byte';
import { contentStart } from '../base/encoding';
import { isLineEnd } from './lexer';
import { Flag, ROOT, type Node, type Tree } from './tree';

const TAB = 0x09;
const NOT_FIRST = -1;

/**
 * Where a missing `}` most likely belongs. One missing brace makes every enclosing block end at its parent's brace,
 * so the culprit is the deepest block in a chain whose closing braces are all indented like their parents.
 * Returns nothing when the end of the file is as good a place as any.
 */
export function findMissingBrace(tree: Tree, bytes: Buffer): number | undefined {
  const indent = (offset: number): number => indentBefore(bytes, offset);
  const runsToTheEnd = (node: Node): boolean => tree.has(node, Flag.Unclosed) && tree.end(node) === bytes.length;

  let block = tree.children(ROOT).find(runsToTheEnd);
  while (block !== undefined) {
    const depth = indent(tree.start(block));
    const children = tree.children(block);
    const tookParentsBrace = (child: Node): boolean => {
      if (!tree.hasBody(child)) return false;
      if (runsToTheEnd(child)) return indent(tree.start(child)) > depth;
      const closer = indent(tree.end(child) - 1);
      return closer !== NOT_FIRST && closer <= depth && indent(tree.start(child)) > closer;
    };
    const isOutdented = (child: Node): boolean => {
      const own = indent(tree.start(child));
      return own !== NOT_FIRST && own <= depth;
    };
    const suspect = children.find(tookParentsBrace);
    // An outdented statement is evidence only in a block that indents its other statements.
    const outdented = children.length > 0 && !isOutdented(children[0]) ? children.find(isOutdented) : undefined;
    if (suspect !== undefined) block = suspect;
    else if (outdented !== undefined) return tree.start(outdented);
    else if (runsToTheEnd(block)) block = children.find(runsToTheEnd);
    else return tree.end(block) - 1;
  }
  return undefined;
}

/** The width of the white space before an offset, or {@link NOT_FIRST} when something else precedes it on its line. */
function indentBefore(bytes: Buffer, offset: number): number {
  let width = 0;
  for (let i = offset - 1, first = contentStart(bytes); i >= first && !isLineEnd(bytes[i]); i--) {
    if (bytes[i] === TAB) width += 4;
    else if (bytes[i] === Byte.Space) width++;
    else return NOT_FIRST;
  }
  return width;
}
