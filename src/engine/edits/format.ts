import type { Range, TextEdit } from '../model';
import { isLocalisation, syntaxOfText, type PlainText } from '../queries/editor/plain-text';
import { contentStart } from '../syntax/encoding';
import { Lexer, Token } from '../syntax/lexer';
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
const LINE_BREAK = /(\r\n|\r|\n)/;
const BLANK = /^[ \t]*$/;

/**
 * Changes only spaces and tabs between tokens, so every line, comment and literal stays. There are no edits for a
 * text with a syntax error, where the nesting is a guess.
 */
export function formatText(text: PlainText, options: FormatOptions): TextEdit[] {
  const syntax = isLocalisation(text) ? undefined : syntaxOfText(text);
  if (!syntax || syntax.kind === 'localisation' || syntax.tree.problems.length > 0) return [];
  const { lines, tree, kind } = syntax;
  const { bytes } = lines;
  const { start, end } = options.range ?? { start: { line: 0 }, end: { line: Infinity, character: 1 } };
  const from = lines.lineStart(start.line);
  const to = lines.lineEnd(end.character === 0 && end.line > start.line ? end.line - 1 : end.line);
  const raw = bytes.toString('latin1');
  const spacer = new Spacer(raw, options, from, to);
  spacer.run(new Lexer(bytes, tree.names, kind, true), contentStart(bytes));
  const splices = spacer.splices.length > MOST_EDITS ? [merged(raw, spacer.splices)] : spacer.splices;
  return splices.map((splice) => ({
    range: lines.range(splice.start, splice.end),
    text: Buffer.from(splice.bytes, 'latin1').toString(),
  }));
}

function merged(raw: string, splices: Splice[]): Splice {
  const pieces = splices.map(({ start, bytes }, i) => (i === 0 ? '' : raw.slice(splices[i - 1].end, start)) + bytes);
  return { start: splices[0].start, end: splices[splices.length - 1].end, bytes: pieces.join('') };
}

class Spacer {
  readonly splices: Splice[] = [];
  private readonly unit: string;
  private readonly indents: string[] = [];

  constructor(
    private readonly raw: string,
    private readonly options: FormatOptions,
    private readonly from: number,
    private readonly to: number,
  ) {
    this.unit = options.insertSpaces ? ' '.repeat(Math.min(Math.max(options.tabSize, 1), 16)) : '\t';
  }

  run(lexer: Lexer, start: number): void {
    let depth = 0;
    let previous: Token | undefined;
    for (let gap = start; previous !== Token.End && gap <= this.to; gap = lexer.end) {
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
    const text = this.raw.slice(start, end);
    if (before !== undefined && after !== Token.End && (text === ' ' || BLANK.test(text))) {
      // In a rule file, a space before it can make such a word an operator.
      const isFragile = text === '' && after === Token.Word && /^[<>]\W?$/.test(this.raw.slice(end, end + 2));
      return this.put(start, text, isFragile ? '' : spaceBetween(before, after, text));
    }
    const parts = text.split(LINE_BREAK);
    let at = start;
    for (let i = 0; i < parts.length; at += parts[i].length + (parts[i + 1]?.length ?? 0), i += 2) {
      const line = parts[i];
      const lead = leadOf(line);
      const holdsToken = i === parts.length - 1 && after !== Token.End;
      if (after === Token.End && this.endsFile(at, end, i === 0 && before !== undefined)) return;
      if (lead === line && !holdsToken) this.put(at, line, '');
      else if (i > 0 || before === undefined) this.put(at, lead, this.indent(lead === line ? depth : commentDepth));
      else if (line.startsWith('#')) this.put(at, '', ' ');
    }
    if (after === Token.End && this.options.insertFinalNewline && !BLANK.test(parts[parts.length - 1])) {
      this.put(end, '', this.lineEnd);
    }
  }

  /** Deals with all that is left of the file at once, where that is white space and the options speak of it. */
  private endsFile(at: number, end: number, followsToken: boolean): boolean {
    const { insertFinalNewline, trimFinalNewlines } = this.options;
    const wanted = followsToken ? insertFinalNewline : trimFinalNewlines;
    const rest = wanted ? this.raw.slice(at, end) : '';
    if (!wanted || !(followsToken ? BLANK : /^[ \t\r\n]*$/).test(rest)) return false;
    this.put(at, rest, followsToken ? this.lineEnd : '');
    return true;
  }

  private get lineEnd(): string {
    return LINE_BREAK.exec(this.raw)?.[0] ?? '\n';
  }

  private indent(depth: number): string {
    return (this.indents[depth] ??= this.unit.repeat(Math.max(0, depth)));
  }

  private put(start: number, present: string, wanted: string): void {
    const end = start + present.length;
    if (present !== wanted && start >= this.from && end <= this.to) this.splices.push({ start, end, bytes: wanted });
  }
}

function leadOf(line: string): string {
  let length = 0;
  while (line[length] === ' ' || line[length] === '\t') length++;
  return line.slice(0, length);
}

/** The game pastes a `[[NAME] ]` section as text, so whether a space is at its edge can matter. */
function spaceBetween(before: Token, after: Token, present: string): string {
  if (present !== '') return ' ';
  const isSection = (token: Token): boolean => token === Token.SectionStart || token === Token.SectionEnd;
  const isWord = (token: Token): boolean => token === Token.Word || token === Token.Quoted;
  const isEmptyBlock = before === Token.Open && after === Token.Close;
  return isSection(before) || isSection(after) || isEmptyBlock || (isWord(before) && isWord(after)) ? '' : ' ';
}
