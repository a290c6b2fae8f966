import type { Range, TextEdit } from '../../base/types';
import { isLocalisation, syntaxOfText, type PlainText } from '../plain-text';
import { contentStart } from '../../base/encoding';
import { Lexer, Token } from '../../syntax/lexer';
import type { Lines } from '../../base/lines';
import type { Splice } from './request';

export interface FormatOptions {
  insertSpaces: boolean;
  tabSize: number;
  insertFinalNewline?: boolean;
  trimFinalNewlines?: boolean;
  /** Only the lines that it touches are changed. */
  range?: Range;
}

/** Beyond this, an editor is quicker with one large edit. */
const MOST_EDITS = 1000;
const LINE_BREAK = /\r\n|\r|\n/;
const BLANK = /^[ \t]*$/;

/**
 * Changes only spaces and tabs between tokens, so every line, comment and literal stays. There are no edits for a
 * text with a syntax error, where the nesting is a guess.
 */
export function formatText(text: PlainText, options: FormatOptions): TextEdit[] {
  const syntax = isLocalisation(text) ? undefined : syntaxOfText(text);
  if (!syntax || syntax.kind === 'localisation') return [];
  const { lines, kind } = syntax;
  const { bytes } = lines;
  const { start, end } = options.range ?? {};
  const from = lines.lineStart(start?.line ?? 0);
  const to =
    start && end ? lines.lineEnd(end.line - Number(end.character === 0 && end.line > start.line)) : bytes.length;
  const changes = new Changes(bytes, () => syntax.tree.problems.length === 0);
  const spacer = new Spacer(bytes.toString('latin1'), options, from, to, changes);
  spacer.run(new Lexer(bytes, undefined, kind, true), contentStart(bytes));
  return changes.toEdits(lines);
}

/** The 0-based line of the first syntax error that keeps {@link formatText} from changing a text. */
export function lineThatStopsFormatting(text: PlainText): number | undefined {
  const syntax = isLocalisation(text) ? undefined : syntaxOfText(text);
  if (!syntax || syntax.kind === 'localisation') return undefined;
  const [problem] = syntax.tree.problems;
  return problem && syntax.lines.position(problem.start).line;
}

/** Changes in the order of the text, both one by one and as a single large one. */
class Changes {
  /** Unknown until the first change, so that a text which needs none is never parsed. */
  isAllowed?: boolean = undefined;
  private readonly first: Splice[] = [];
  /** What replaces everything from the first change up to `end`. */
  private merged = Buffer.allocUnsafe(1 << 12);
  private length = 0;
  private end = -1;

  constructor(
    private readonly bytes: Buffer,
    private readonly isSound: () => boolean,
  ) {}

  /** `text` is ASCII. */
  add(start: number, end: number, text: string): void {
    if (!(this.isAllowed ??= this.isSound())) return;
    if (this.first.length <= MOST_EDITS) this.first.push({ start, end, bytes: text });
    const kept = this.end < 0 ? start : this.end;
    const needed = this.length + start - kept + text.length;
    if (needed > this.merged.length) this.merged = Buffer.concat([this.merged], 2 * needed);
    let { length } = this;
    const { merged, bytes } = this;
    for (let i = kept; i < start; i++) merged[length++] = bytes[i];
    for (let i = 0; i < text.length; i++) merged[length++] = text.charCodeAt(i);
    this.length = length;
    this.end = end;
  }

  toEdits(lines: Lines): TextEdit[] {
    const { first } = this;
    if (first.length <= MOST_EDITS)
      return first.map(({ start, end, bytes }) => ({ range: lines.range(start, end), text: bytes }));
    return [{ range: lines.range(first[0].start, this.end), text: this.merged.toString('utf8', 0, this.length) }];
  }
}

class Spacer {
  private readonly unit: string;
  private readonly indents: string[] = [];

  constructor(
    private readonly raw: string,
    private readonly options: FormatOptions,
    private readonly from: number,
    private readonly to: number,
    private readonly changes: Changes,
  ) {
    this.unit = options.insertSpaces ? ' '.repeat(Math.min(Math.max(options.tabSize, 1), 16)) : '\t';
  }

  run(lexer: Lexer, start: number): void {
    let depth = 0;
    let previous: Token | undefined;
    for (let gap = start; previous !== Token.End && gap <= this.to; gap = lexer.end) {
      if (this.changes.isAllowed === false) return;
      const token = lexer.next();
      const inner = depth;
      if (token === Token.Close || token === Token.SectionEnd) depth--;
      if (lexer.start >= this.from) this.gap(gap, lexer.start, previous, token, inner, depth);
      if (token === Token.Open || token === Token.SectionStart) depth++;
      previous = token;
    }
  }

  /** Comments in the gap stand at `commentDepth`, and the token after it at `depth`. */
  private gap(
    start: number,
    end: number,
    before: Token | undefined,
    after: Token,
    commentDepth: number,
    depth: number,
  ): void {
    if (before !== undefined && after !== Token.End && this.blankEnd(start) >= end) {
      const isEmpty = start === end;
      // In a rule file, a space before it can make such a word an operator.
      const isFragile = isEmpty && after === Token.Word && /^[<>]\W?$/.test(this.raw.slice(end, end + 2));
      return this.put(start, end, !isEmpty || (!isFragile && wantsSpace(before, after)) ? ' ' : '');
    }
    const { raw } = this;
    for (let at = start; ;) {
      const leadEnd = Math.min(this.blankEnd(at), end);
      let lineEnd = leadEnd;
      while (lineEnd < end && raw[lineEnd] !== '\n' && raw[lineEnd] !== '\r') lineEnd++;
      const followsToken = at === start && before !== undefined;
      const isBlank = leadEnd === lineEnd;
      const isLast = lineEnd === end;
      if (after === Token.End && this.endsFile(at, end, followsToken)) return;
      if (isBlank && (!isLast || after === Token.End)) this.put(at, leadEnd, '');
      else if (!followsToken) this.put(at, leadEnd, this.indent(isBlank ? depth : commentDepth));
      else if (raw[at] === '#') this.put(at, at, ' ');
      if (isLast) {
        if (after === Token.End && this.options.insertFinalNewline && !isBlank) this.put(end, end, this.lineEnd);
        return;
      }
      at = lineEnd + (raw.startsWith('\r\n', lineEnd) ? 2 : 1);
    }
  }

  /** Where the spaces and tabs from an offset on end. */
  private blankEnd(from: number): number {
    let end = from;
    while (end < this.raw.length && (this.raw[end] === ' ' || this.raw[end] === '\t')) end++;
    return end;
  }

  /** Deals with all that is left of the file at once, where that is white space and the options speak of it. */
  private endsFile(at: number, end: number, followsToken: boolean): boolean {
    const { insertFinalNewline, trimFinalNewlines } = this.options;
    const wanted = followsToken ? insertFinalNewline : trimFinalNewlines;
    const rest = wanted ? this.raw.slice(at, end) : '';
    if (!wanted || !(followsToken ? BLANK : /^[ \t\r\n]*$/).test(rest)) return false;
    this.put(at, end, followsToken ? this.lineEnd : '');
    return true;
  }

  private get lineEnd(): string {
    return LINE_BREAK.exec(this.raw)?.[0] ?? '\n';
  }

  private indent(depth: number): string {
    return (this.indents[depth] ??= this.unit.repeat(Math.max(0, depth)));
  }

  private put(start: number, end: number, wanted: string): void {
    const isThere = end - start === wanted.length && this.raw.startsWith(wanted, start);
    if (!isThere && start >= this.from && end <= this.to) this.changes.add(start, end, wanted);
  }
}

/** Where there is none. The game pastes a `[[NAME] ]` section as text, so whether a space is at its edge can matter. */
function wantsSpace(before: Token, after: Token): boolean {
  const isSection = (token: Token): boolean => token === Token.SectionStart || token === Token.SectionEnd;
  const isWord = (token: Token): boolean => token === Token.Word || token === Token.Quoted;
  const isEmptyBlock = before === Token.Open && after === Token.Close;
  return !(isSection(before) || isSection(after) || isEmptyBlock || (isWord(before) && isWord(after)));
}
