import { contentStart, encode, type Encoding } from '../../base/encoding';
import { isLineEnd } from '../../syntax/lexer';
import type { LocalisationTable } from '../../syntax/localisation';
import { Names } from '../../base/names';
import { parseScript } from '../../syntax/parser';
import type { Node, Tree } from '../../syntax/tree';
import { requireHoldable } from './file-encoding';
import type { Splice } from './request';

export const BOM_BYTES = '\xEF\xBB\xBF';
export const LINE_END = /\r\n|\r|\n/g;

interface Style {
  /** Of the bytes at hand. */
  encoding: Encoding;
  /** Of the file when saved; undefined when that cannot be told. */
  savedAs: Encoding | undefined;
  /** An editor keeps the byte order mark out of its text. */
  isBuffer?: boolean;
  lineEnd: string;
  indentUnit: string;
}

/** What is known of some bytes already. */
export interface Parsed {
  names: Names;
  tree?: Tree;
  table?: LocalisationTable;
}

/** A definition as the rules see it, at any depth. `nameKey` is the field that holds its name, if its key does not. */
export interface NamedNode {
  node: Node;
  name: string;
  nameKey?: string;
}

/** A file's bytes, and the habits that new text in it has to follow. */
export class Source {
  readonly start: number;
  readonly style: Style;
  findDefinitions: () => NamedNode[] = () => [];
  private known?: Parsed;
  private whole?: string;

  constructor(
    readonly bytes: Buffer,
    style: Pick<Style, 'encoding' | 'savedAs'> & Partial<Style>,
    parsed?: Parsed,
  ) {
    this.known = parsed;
    this.start = contentStart(bytes);
    this.style = {
      ...style,
      lineEnd: style.lineEnd ?? usualLineEnd(this.slice(0, SAMPLE)),
      indentUnit: style.indentUnit ?? usualIndentUnit(this.slice(0, SAMPLE)),
    };
  }

  /** One character for each byte, so that string offsets are byte offsets. */
  get raw(): string {
    return (this.whole ??= this.slice(0, this.bytes.length));
  }

  /** A part of {@link raw}, without the cost of the rest. */
  slice(start: number, end: number): string {
    return this.bytes.toString('latin1', start, end);
  }

  get parsed(): Parsed {
    if (!this.known) {
      this.known = { names: new Names(this.style.encoding) };
      this.known.names.reserveForText(this.bytes.length);
    }
    return this.known;
  }

  get tree(): Tree {
    return (this.parsed.tree ??= parseScript(this.bytes, this.parsed.names));
  }

  /** Other bytes with this file's habits. */
  fragment(raw: string): Source {
    return this.alike(Buffer.from(raw, 'latin1'));
  }

  /** The file as it would be afterwards. */
  edited({ start, end, bytes }: Splice): Source {
    return this.alike(
      Buffer.concat([this.bytes.subarray(0, start), Buffer.from(bytes, 'latin1'), this.bytes.subarray(end)]),
    );
  }

  private alike(bytes: Buffer): Source {
    return new Source(bytes, this.style, { names: this.parsed.names });
  }

  /** Text as this file's bytes, its line ends untouched. */
  encode(text: string): string {
    requireHoldable(text, this.style.savedAs);
    return encode(text, this.style.encoding).toString('latin1');
  }

  withLineEnds(raw: string): string {
    return raw.replace(LINE_END, this.style.lineEnd);
  }

  splice(start: number, end: number, text: string): Splice {
    return { start, end, bytes: this.withLineEnds(this.encode(text)) };
  }

  /** Adds whole lines after the last one. */
  appendLines(lines: string[]): Splice {
    const end = this.bytes.length;
    const opening = this.lineStart(end) === end ? '' : '\n';
    return this.splice(end, end, `${opening}${lines.join('\n')}\n`);
  }

  lineStart(offset: number): number {
    while (offset > this.start && !isLineEnd(this.bytes[offset - 1])) offset--;
    return offset;
  }

  /** Before the line break. */
  lineEnd(offset: number): number {
    while (offset < this.bytes.length && !isLineEnd(this.bytes[offset])) offset++;
    return offset;
  }

  /** The white space that begins an offset's line. */
  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.slice(this.lineStart(offset), offset))?.[0] ?? '';
  }

  beginsLine(offset: number): boolean {
    return this.lineStart(offset) + this.indentAt(offset).length === offset;
  }
}

/** Enough of a file to show its habits. */
const SAMPLE = 32_768;

function usualLineEnd(raw: string): string {
  const ends = raw.match(LINE_END) ?? [];
  const count = (wanted: string): number => ends.filter((end) => end === wanted).length;
  if (count('\r\n') > count('\n')) return '\r\n';
  return count('\n') === 0 && ends.length > 0 ? '\r' : '\n';
}

/** The commonest step from a line that opens a block to the statement below it. */
function usualIndentUnit(raw: string): string {
  const steps = new Map<string, number>();
  for (const [, outer, inner] of raw.matchAll(/^([ \t]*)[^\s#][^\r\n#]*\{[ \t]*[\r\n]+(?=([ \t]+)\S)/gm)) {
    const step = inner.startsWith(outer) ? inner.slice(outer.length) : '';
    if (/^(\t| +)$/.test(step)) steps.set(step, (steps.get(step) ?? 0) + 1);
  }
  return [...steps].sort((a, b) => b[1] - a[1])[0]?.[0] ?? '\t';
}
