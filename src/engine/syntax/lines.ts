import { contentStart, decode, encode, type Encoding } from './encoding';

/** As in LSP: both count from 0, and `character` counts UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

const LINE_FEED = 0x0a;
const RETURN = 0x0d;

/** Converts between byte offsets and editor positions. Lines are found only as far as they are asked for. */
export class Lines {
  private readonly starts: number[];
  private scanned: number;

  constructor(
    readonly bytes: Buffer,
    private readonly encoding: Encoding,
  ) {
    this.scanned = contentStart(bytes);
    this.starts = [this.scanned];
  }

  get count(): number {
    this.scan(this.bytes.length, Infinity);
    return this.starts.length;
  }

  lineAt(offset: number): number {
    this.scan(offset, Infinity);
    let low = 0;
    for (let high = this.starts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  position(offset: number): Position {
    const line = this.lineAt(offset);
    return { line, character: this.width(this.starts[line], Math.min(offset, this.bytes.length)) };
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
    return this.starts[line] ?? this.bytes.length;
  }

  /** Before the line break. */
  lineEnd(line: number): number {
    const { bytes } = this;
    let end = this.lineStart(line);
    while (end < bytes.length && bytes[end] !== LINE_FEED && bytes[end] !== RETURN) end++;
    return end;
  }

  lineText(line: number): string {
    return this.text(this.lineStart(line), this.lineEnd(line));
  }

  text(start: number, end: number): string {
    return decode(this.bytes.subarray(start, end), this.encoding);
  }

  private width(start: number, end: number): number {
    for (let i = start; i < end; i++) if (this.bytes[i] > 0x7f) return this.text(start, end).length;
    return Math.max(0, end - start);
  }

  private scan(toOffset: number, toLine: number): void {
    const { bytes, starts } = this;
    if (starts.length > toLine) return;
    const end = Math.min(toOffset, bytes.length);
    let i = this.scanned;
    while (i < end) {
      const byte = bytes[i++];
      if (byte > RETURN) continue;
      const endsLine = byte === LINE_FEED || (byte === RETURN && (i === bytes.length || bytes[i] !== LINE_FEED));
      if (endsLine && starts.push(i) > toLine) break;
    }
    this.scanned = i;
  }
}
