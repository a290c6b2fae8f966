import { contentStart, decode, type Encoding } from '../../base/encoding';
import type { Span } from '../../syntax/tree';
import type { Condition } from './conditions';
import { Preprocessor } from './preprocessor';
import type { Shader } from './shader';

export interface Token extends Span {
  /** A name is a word or a string. Punctuation is its own kind, and so are the directives that branch within code. */
  kind: 'name' | 'if' | 'else' | 'endif' | '[[' | ']]' | (string & {});
  /** Of a name, without quotes. */
  text: string;
  isFirstOnLine: boolean;
  condition: Condition;
}

const SPACE = /[\0- ]*/y;
const WORD = /[\w.\x80-\xff]*/y;
const LINE = /[^\r\n]*/y;
const STRING = /[^"\r\n]*/y;
/** Up to whatever may end a directive, continue it on the next line, or start a comment in it. */
const DIRECTIVE_TEXT = /[^\r\n\\/\]]*/y;
const CONTINUATION = /\\[ \t]{0,80}(\r\n?|\n)/y;
const ATTRIBUTE = /\[\[\w{1,40}::/y;
/** No HLSL reads like this, so the code before it lacks its `]]`. */
const OUTER_DECLARATION =
  /(MainCode|Effect|VertexStruct|\w{5,12}State)[ \t]{1,20}"?\w{1,200}"?\s{0,200}(\{|\[\[|ConstantBuffers)|\w{5,8}Shader\s{0,20}=\s{0,200}\{|Code\s{0,200}\[\[/y;

/** Splits both the declarations and the HLSL between `[[` and `]]`. Each `[[` gets a `]]`, empty if it was missing. */
export class Lexer {
  private readonly tokens: Token[] = [];
  /** One character for each byte, so that an index is an offset. */
  private readonly text: string;
  private at: number;
  private isFirstOnLine = true;
  private readonly outer: Preprocessor;
  private preprocessor: Preprocessor;
  private code?: { opener: Token; brackets: number; isOneLine: boolean };
  private readonly lastCommentEnd: number;

  constructor(
    private readonly bytes: Buffer,
    private readonly encoding: Encoding,
    private readonly shader: Shader,
  ) {
    this.text = bytes.toString('latin1');
    this.at = contentStart(bytes);
    this.preprocessor = this.outer = new Preprocessor(shader);
    this.lastCommentEnd = this.text.lastIndexOf('*/');
  }

  run(): Token[] {
    while (this.skipSpace()) this.next();
    if (this.code) this.leaveCode(false);
    this.outer.finish();
    return this.tokens;
  }

  private next(): void {
    const { text, at, code } = this;
    const char = text[at];
    if (text.startsWith('//', at) || (char === '#' && !code)) this.at = this.endOfLineComment(at);
    else if (text.startsWith('/*', at)) this.at = this.endOfBlockComment(at);
    else if (this.isFirstOnLine && (char === '@' || char === '#')) this.directive();
    else if (char === '"') this.string();
    else if (char === '[') this.openBracket();
    else if (char === ']') this.closeBracket();
    else {
      if (code && this.isFirstOnLine && this.endOf(OUTER_DECLARATION, at) > at) this.leaveCode(false);
      const end = this.endOf(WORD, at);
      if (end > at) this.push('name', end, text.slice(at, end));
      else this.push(char, at + 1);
      if (code && char === ';') code.brackets = 0;
    }
  }

  private skipSpace(): boolean {
    const { text } = this;
    for (const end = this.endOf(SPACE, this.at); this.at < end; this.at++) {
      if (text[this.at] !== '\n' && text[this.at] !== '\r') continue;
      this.isFirstOnLine = true;
      if (this.code) this.code.isOneLine = false;
    }
    return this.at < text.length;
  }

  private openBracket(): void {
    const { at, code } = this;
    if (this.text[at + 1] !== '[' || (code && this.endOf(ATTRIBUTE, at) > at)) {
      if (code) code.brackets++;
      return void this.push('[', at + 1);
    }
    if (code) this.leaveCode(false);
    this.code = { opener: this.push('[[', at + 2), brackets: 0, isOneLine: true };
    this.preprocessor = new Preprocessor(this.shader, this.outer.condition);
    this.isFirstOnLine = true;
  }

  /** The `]]` of `a[b[0]]` belongs to the code. */
  private closeBracket(): void {
    const { at, code } = this;
    const isDouble = this.text[at + 1] === ']';
    if (code && isDouble && (code.brackets === 0 || this.isFirstOnLine)) return this.leaveCode(true);
    if (code?.brackets) code.brackets--;
    if (isDouble && !code) this.push(']]', at + 2);
    else this.push(']', at + 1);
  }

  private leaveCode(isClosed: boolean): void {
    const { isFirstOnLine } = this;
    if (!isClosed && this.code) this.shader.complain('CWFX103', this.code.opener, 'This [[ has no ]]');
    this.push(']]', this.at + (isClosed ? 2 : 0));
    this.isFirstOnLine = isFirstOnLine && !isClosed;
    this.preprocessor.finish();
    this.preprocessor = this.outer;
    this.code = undefined;
  }

  /** One that lacks its closing quote ends with its first word, so the braces after it still count. */
  private string(): void {
    const start = this.at + 1;
    const close = this.endOf(STRING, start);
    const isClosed = this.text[close] === '"';
    const end = isClosed ? close : this.endOf(WORD, start);
    const text = this.text.slice(start, end);
    const name = /[\x80-\xff]/.test(text) ? decode(this.bytes.subarray(start, end), this.encoding) : text;
    const token = this.push('name', isClosed ? end + 1 : end, name);
    if (!isClosed && !isDead(token)) this.shader.complain('CWFX101', token, 'This string is not closed on its line');
  }

  /** Comments and continuations become spaces, so offsets within the line stay true. */
  private directive(): void {
    const { text, at: start } = this;
    let line = '';
    let at = start;
    while (at < text.length && text[at] !== '\n' && text[at] !== '\r' && !text.startsWith('//', at)) {
      if (this.code?.isOneLine && text.startsWith(']]', at)) break;
      const blank = text.startsWith('/*', at) ? this.endOfBlockComment(at) : this.endOf(CONTINUATION, at);
      const end = blank > at ? blank : this.endOf(DIRECTIVE_TEXT, at + 1);
      line += blank > at ? ' '.repeat(end - at) : text.slice(at, end);
      at = end;
    }
    const branch = this.preprocessor.read(line, start);
    if (branch && this.code) this.push(branch, at);
    this.at = at;
  }

  /** In `Code [[ // note ]]` it stops short of the `]]`. */
  private endOfLineComment(start: number): number {
    if (!this.code?.isOneLine) return this.endOf(LINE, start);
    let end = start;
    while (end < this.text.length && !'\r\n'.includes(this.text[end]) && !this.text.startsWith(']]', end)) end++;
    return end;
  }

  private endOfBlockComment(start: number): number {
    if (this.lastCommentEnd >= start + 2) return this.text.indexOf('*/', start + 2) + 2;
    this.shader.complain('CWFX102', { start, end: start + 2 }, 'This comment has no */');
    return this.endOfLineComment(start);
  }

  private endOf(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : start;
  }

  private push(kind: Token['kind'], end: number, text: string = ''): Token {
    const { at: start, isFirstOnLine } = this;
    const token = { kind, text, start, end, isFirstOnLine, condition: this.preprocessor.condition };
    this.tokens.push(token);
    this.at = end;
    this.isFirstOnLine = false;
    return token;
  }
}

/** Within `#if 0`. */
export function isDead({ condition }: { condition: Condition }): boolean {
  return condition.kind === 'constant' && !condition.value;
}
