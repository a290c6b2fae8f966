import { isAscii } from 'node:buffer';
import { Byte } from './byte';
import { contentStart, decodePart, encode, type Encoding } from './encoding';
import { findEither, findLineEnd, viewOf } from './four-bytes';
import { grown } from './names';

/** As in LSP: both count from 0, and `character` counts UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

const ANY_LINE = 2 ** 30 - 1;
const STRETCH_BYTES = 256;
const NEAR_LINES = 4;

/** Converts between byte offsets and editor positions. Lines are found only as far as they are asked for. */
export class Lines {
  private starts: Int32Array = new Int32Array(16);
  private found = 1;
  /** The line that was found last. */
  private recent = 0;
  private scanned: number;
  private readonly view: DataView;
  /** By the start of a long line: its width up to each stretch, so that many places on it cost no more than one. */
  private widths?: Map<number, number[]> = undefined;

  constructor(
    readonly bytes: Buffer,
    readonly encoding: Encoding,
  ) {
    this.starts[0] = this.scanned = contentStart(bytes);
    this.view = viewOf(bytes);
  }

  get count(): number {
    this.scan(this.bytes.length, ANY_LINE);
    return this.found;
  }

  lineAt(offset: number): number {
    this.scan(offset, ANY_LINE);
    const { starts, recent } = this;
    // Most callers go through a file in order.
    let low = starts[recent] <= offset ? recent : 0;
    const near = low + NEAR_LINES;
    for (let high = near < this.found && starts[near] > offset ? near - 1 : this.found - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return (this.recent = low);
  }

  position(offset: number): Position {
    const line = this.lineAt(offset);
    return { line, character: this.column(this.starts[line], Math.min(offset, this.bytes.length)) };
  }

  range(start: number, end: number): Range {
    return { start: this.position(start), end: this.position(end) };
  }

  /** A position past the end of its line, or of the file, means that end. */
  offset({ line, character }: Position): number {
    const start = this.lineStart(line);
    const end = this.lineEnd(line);
    return Math.min(end, start + encode(this.text(start, end).slice(0, character), this.encoding).length);
  }

  lineStart(line: number): number {
    this.scan(this.bytes.length, line);
    return line >= 0 && line < this.found ? this.starts[line] : this.bytes.length;
  }

  /** Before the line break. */
  lineEnd(line: number): number {
    return findLineEnd(this.view, this.lineStart(line), this.bytes.length);
  }

  /** For an ASCII byte. */
  holds(byte: number, start: number, end: number): boolean {
    return findEither(this.view, byte, byte, start, end) < end;
  }

  lineText(line: number): string {
    return this.text(this.lineStart(line), this.lineEnd(line));
  }

  text(start: number, end: number): string {
    const part = this.bytes.subarray(start, end);
    return isAscii(part) ? part.toString('latin1') : decodePart(part, this.encoding);
  }

  /** In UTF-16 units. */
  width(start: number, end: number): number {
    for (let i = start; i < end; i++) if (this.bytes[i] > 0x7f) return this.text(start, end).length;
    return Math.max(0, end - start);
  }

  private column(start: number, end: number): number {
    if (end - start < 2 * STRETCH_BYTES) return this.width(start, end);
    const widths = (this.widths ??= new Map()).get(start) ?? [0];
    this.widths.set(start, widths);
    const edge = (stretch: number): number => (stretch === 0 ? start : this.boundary(start + stretch * STRETCH_BYTES));
    const last = Math.floor((end - start) / STRETCH_BYTES) - 1;
    for (let i = widths.length; i <= last; i++) widths.push(widths[i - 1] + this.width(edge(i - 1), edge(i)));
    return widths[last] + this.width(edge(last), end);
  }

  /** The first offset from here on that is not inside a UTF-8 character. */
  private boundary(from: number): number {
    let offset = from;
    while (offset < from + 3 && (this.bytes[offset] & 0xc0) === 0x80) offset++;
    return offset;
  }

  private scan(toOffset: number, toLine: number): void {
    const { bytes, view } = this;
    let { starts, found, scanned: i } = this;
    const end = Math.min(toOffset, bytes.length);
    if (i >= end || found > toLine) return;

    while (i < end && found <= toLine) {
      if ((i = findLineEnd(view, i, end)) === end) break;
      if (bytes[i++] === Byte.Return && i < bytes.length && bytes[i] === Byte.LineFeed) i++;
      if (found === starts.length) starts = grown(starts, Math.max(found, bytes.length >> 5));
      starts[found++] = i;
    }
    this.starts = starts;
    this.found = found;
    this.scanned = i;
  }
}
