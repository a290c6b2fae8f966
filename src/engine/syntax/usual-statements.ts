import { Byte } from '../base/byte';
import { findLineEnd, firstMarked, nonSpaces } from '../base/four-bytes';
import { lastFour, Spread, stirred, hashFour } from '../base/hash';
import { NO_NAME, type Names } from '../base/names';
import { Class, CLASS_IN_STRING } from './byte-classes';
import { ASSIGN, Flag, Kind, MAX_DEPTH, MAX_STATEMENTS, NO_NODE, OPERATOR_SHIFT, Slot, type Node } from './tree';
import { MAX_WORD_BYTES } from './words';

/** A tree that is being built. */
export interface Draft {
  nodes: Int32Array;
  size: number;
  /** The blocks that have not been closed are the first `depth`. */
  open: Int32Array;
  depth: number;
  /** The statement before the next, when it is a bare word in the same block. */
  bareWord: Node;
}

/** How much of the last statement has been read. What follows may still change its meaning, unless it is `Whole`. */
const enum Seen {
  Whole,
  Word,
  Operator,
  Value,
}

/**
 * Nearly all script is `key = value`, `key = {`, `value` and `}`. This adds those to a draft, four bytes at a time
 * and with no tokens. Returns where the first statement starts that it leaves to the parser.
 */
export function readUsualStatements(
  view: DataView,
  from: number,
  end: number,
  outside: Uint8Array,
  names: Names,
  draft: Draft,
): number {
  const { nodes, open } = draft;
  let { size, depth, bareWord } = draft;
  const last = end - 4;
  const room = Math.min(nodes.length, MAX_STATEMENTS * Slot.Width) - Slot.Width;
  let seen = Seen.Whole;
  let start = from;
  let afterBareWord = NO_NODE;
  while (start <= last) {
    let four = view.getInt32(start, true);
    const marks = nonSpaces(four);
    if (marks === 0) {
      start += 4;
      continue;
    }
    const byte = (four >> firstMarked(marks)) & 255;
    start += firstMarked(marks) >> 3;
    let node = size - Slot.Width;

    if (outside[byte] === Class.Word || byte === Byte.Quote) {
      const quotes = byte === Byte.Quote ? 1 : 0;
      const classes = quotes ? CLASS_IN_STRING : outside;
      let hash: number = Spread.Other;
      let stops = 0;
      let i = start + quotes;
      for (; i <= last; i += 4) {
        four = view.getInt32(i, true);
        stops =
          classes[four & 255] |
          (classes[(four >> 8) & 255] << 8) |
          (classes[(four >> 16) & 255] << 16) |
          (classes[four >>> 24] << 24);
        if (stops !== 0) break;
        hash = hashFour(hash, four);
      }
      const bits = firstMarked(stops);
      i += bits >> 3;
      if (stops === 0 || ((stops >> bits) & 255) === Class.Special || i - start > MAX_WORD_BYTES || size > room) break;
      four = lastFour(four & ((1 << bits) - 1), i - start - quotes);
      const name = names.internHashed(view, start + quotes, i, stirred(hashFour(hash, four)));

      const quoted = quotes * Flag.ValueQuoted;
      if (seen === Seen.Operator) {
        nodes[node] |= quoted;
        seen = Seen.Value;
      } else {
        nodes[(node = size)] = Kind.BareValue | quoted;
        nodes[node + Slot.Key] = NO_NAME;
        nodes[node + Slot.Start] = start;
        nodes[node + Slot.After] = size += Slot.Width;
        afterBareWord = bareWord;
        bareWord = quotes ? NO_NODE : node;
        seen = Seen.Word;
      }
      nodes[node + Slot.Value] = name;
      nodes[node + Slot.ValueStart] = start;
      nodes[node + Slot.End] = start = i + quotes;
    } else if (byte === Byte.Equals) {
      if (seen !== Seen.Word) break;
      const quoted = nodes[node] & Flag.ValueQuoted ? Flag.KeyQuoted : 0;
      nodes[node] = Kind.Leaf | (ASSIGN << OPERATOR_SHIFT) | quoted;
      nodes[node + Slot.Key] = nodes[node + Slot.Value];
      bareWord = NO_NODE;
      seen = Seen.Operator;
      start++;
    } else if (byte === Byte.OpenBrace) {
      if (seen !== Seen.Operator || afterBareWord !== NO_NODE || depth === MAX_DEPTH) break;
      nodes[node] |= Kind.Block;
      nodes[node + Slot.Value] = NO_NAME;
      nodes[node + Slot.ValueStart] = start++;
      open[depth++] = node;
      seen = Seen.Whole;
    } else if (byte === Byte.CloseBrace) {
      if (seen === Seen.Operator || depth === 0) break;
      node = open[--depth];
      nodes[node + Slot.End] = ++start;
      nodes[node + Slot.After] = size;
      bareWord = NO_NODE;
      seen = Seen.Whole;
    } else if (byte === Byte.Hash) start = findLineEnd(view, start, end);
    else break;
  }
  const isWhole = seen === Seen.Whole;
  draft.size = isWhole ? size : size - Slot.Width;
  draft.depth = depth;
  draft.bareWord = isWhole ? bareWord : afterBareWord;
  return isWhole ? start : nodes[size - Slot.Width + Slot.Start];
}
