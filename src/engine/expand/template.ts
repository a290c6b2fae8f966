import { Byte } from '../base/byte';
import { contentStart } from '../base/encoding';
import { isLineEnd } from '../syntax/lexer';
import { NO_NAME, type Name, type Names } from '../base/names';
import { parseScript } from '../syntax/parser';
import { Flag, Kind, ROOT, Slot, type Node, type Span, type Tree } from '../syntax/tree';

/** The value of each parameter as it was written, by folded name. */
export type Arguments = ReadonlyMap<Name, Name>;

interface Placeholder extends Span {
  parameter: Name;
  fallback?: Name;
}

const NAME_BYTES = new Uint8Array(256).map((_, byte) => Number(/[\w%]/.test(String.fromCharCode(byte))));

const IS_MARK = new Uint8Array(256);
for (const byte of [Byte.Dollar, Byte.Hash, Byte.Quote, Byte.Backslash]) IS_MARK[byte] = 1;

let scratch = Buffer.allocUnsafeSlow(1 << 16);

/** The placeholder that starts at a `$`, if there is one. */
export function placeholderAt(bytes: Buffer, names: Names, start: number, limit: number): Placeholder | undefined {
  let nameEnd = start + 1;
  while (nameEnd < limit && NAME_BYTES[bytes[nameEnd]]) nameEnd++;
  let close = nameEnd;
  if (bytes[nameEnd] === Byte.Bar)
    while (close < limit && bytes[close] !== Byte.Dollar && !isLineEnd(bytes[close])) close++;
  if (nameEnd === start + 1 || close === limit || bytes[close] !== Byte.Dollar) return undefined;
  const fallback = close > nameEnd ? names.intern(bytes, nameEnd + 1, close) : undefined;
  return { start, end: close + 1, parameter: names.fold(names.intern(bytes, start + 1, nameEnd)), fallback };
}

/** The `$NAME$` and `$NAME|fallback$` in a part of a file, outside comments. */
export function findPlaceholders(bytes: Buffer, names: Names, { start, end }: Span): Placeholder[] {
  const found: Placeholder[] = [];
  if (!bytes.subarray(start, end).includes(Byte.Dollar)) return found;
  let inString = false;
  for (let i = start; (i = nextMark(bytes, i, end)) < end; i++) {
    const byte = bytes[i];
    if (byte === Byte.Backslash && bytes[i + 1] === Byte.Quote) i++;
    else if (byte === Byte.Quote) inString = !inString;
    else if (byte === Byte.Hash && !inString) while (i + 1 < end && !isLineEnd(bytes[i + 1])) i++;
    else if (byte === Byte.Dollar) {
      const placeholder = placeholderAt(bytes, names, i, end);
      if (placeholder) i = found[found.push(placeholder) - 1].end - 1;
    }
  }
  return found;
}

function nextMark(bytes: Buffer, from: number, end: number): number {
  const isMark = IS_MARK;
  let i = from;
  while (i < end && isMark[bytes[i]] === 0) i++;
  return i;
}

/** Script with parameters: an inline script, or the definition of a scripted effect or trigger. */
export class Template {
  readonly placeholders: readonly Placeholder[];
  private readonly span: Span;

  constructor(
    private readonly bytes: Buffer,
    private readonly names: Names,
    span?: Span,
  ) {
    this.span = span ?? { start: contentStart(bytes), end: bytes.length };
    this.placeholders = findPlaceholders(bytes, names, this.span);
  }

  /** At least as many bytes as {@link fill} would make. */
  size(given: Arguments): number {
    let size = this.span.end - this.span.start;
    for (const { parameter } of this.placeholders) size += this.names.length(given.get(parameter) ?? NO_NAME);
    return size;
  }

  /**
   * Substitution is textual, as in the game. The tree's offsets are those of the template's file, and statements
   * that hold an argument have {@link Flag.Substituted}. A parameter with no argument stays as it is.
   */
  fill(given: Arguments): Tree {
    const { bytes, names } = this;
    /** For each argument: where it starts and ends in the filled text, and its placeholder in the file. */
    const pieces: number[] = [];
    let length = 0;
    let copied = this.span.start;
    for (const { start, end, parameter, fallback } of this.placeholders) {
      const value = given.get(parameter) ?? fallback;
      if (value === undefined) continue;
      length = append(length, bytes, copied, start);
      const from = length;
      length = append(length, names.pool, names.start(value), names.end(value));
      pieces.push(from, length, start, end);
      copied = end;
    }
    length = append(length, bytes, copied, this.span.end);
    const tree = parseScript(scratch.subarray(0, length), names);
    this.mapBack(tree.nodes, pieces);
    return tree.hasSections ? this.withoutUnmetSections(tree, given) : tree;
  }

  private mapBack(nodes: Int32Array, pieces: number[]): void {
    const shift = this.span.start;
    let next = 0;
    for (let node: Node = Slot.Width; node < nodes.length; node += Slot.Width) {
      const start = nodes[node + Slot.Start];
      const valueStart = nodes[node + Slot.ValueStart];
      const end = nodes[node + Slot.End];
      while (next < pieces.length && pieces[next + 1] < start) next += 4;
      const isBlock = nodes[node + Slot.After] > node + Slot.Width;
      if (next < pieces.length && pieces[next] <= (isBlock ? valueStart : end)) nodes[node] |= Flag.Substituted;
      nodes[node + Slot.Start] = originalOffset(pieces, next, shift, start, start);
      nodes[node + Slot.ValueStart] = originalOffset(pieces, next, shift, valueStart, valueStart);
      nodes[node + Slot.End] = originalOffset(pieces, next, shift, end, end - 1);
    }
  }

  /** Turns the statements of each `[[NAME] ]` that does not apply into section markers, which every walk skips. */
  private withoutUnmetSections(tree: Tree, given: Arguments): Tree {
    const { nodes } = tree;
    let depth = 0;
    let unmetAt = Infinity;
    for (let node = tree.first(ROOT); node < nodes.length; node += Slot.Width) {
      const kind = tree.kind(node);
      if (kind === Kind.SectionStart) {
        const isGiven = (given.get(tree.value(node)) ?? NO_NAME) !== NO_NAME;
        if (isGiven === tree.has(node, Flag.Negated)) unmetAt = Math.min(unmetAt, depth);
        depth++;
      } else if (kind === Kind.SectionEnd) {
        if (--depth <= unmetAt) unmetAt = Infinity;
      } else if (depth > unmetAt) nodes[node] = Kind.SectionEnd;
    }
    return tree;
  }
}

/** `inside` is the byte that the offset belongs to: for an end, the one before it. */
function originalOffset(pieces: number[], from: number, shift: number, offset: number, inside: number): number {
  let piece = from;
  while (piece < pieces.length && pieces[piece + 1] <= offset) piece += 4;
  if (piece < pieces.length && pieces[piece] <= inside) return pieces[piece + 2 + offset - inside];
  return piece === 0 ? offset + shift : offset - pieces[piece - 3] + pieces[piece - 1];
}

function append(length: number, source: Buffer, start: number, end: number): number {
  if (length + end - start > scratch.length) {
    const larger = Buffer.allocUnsafeSlow(2 * (length + end - start));
    scratch.copy(larger, 0, 0, length);
    scratch = larger;
  }
  const target = scratch;
  if (end - start > 64) return length + source.copy(target, length, start, end);
  for (let i = start; i < end; i++) target[length++] = source[i];
  return length;
}
