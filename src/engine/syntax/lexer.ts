import { Byte } from '../base/byte';
import { Class, CLASS } from './byte-classes';
import { contentStart } from '../base/encoding';
import { findLineEnd, viewOf } from '../base/four-bytes';
import { NO_NAME, type Name, type Names } from '../base/names';
import { objectList } from '../base/object-list';
import { ASSIGN, OPERATORS, type SyntaxProblem } from './tree';
import { MAX_WORD_BYTES } from './words';

export const enum Token {
  End,
  Word,
  Quoted,
  Open,
  Close,
  Operator,
  SectionStart,
  SectionEnd,
}

/** Rule files keep `<` and `>` inside words, for `<type>`; game script ends a word there, for `age>=30`. */
export type Language = 'script' | 'rules';

const NUMBER = /^[-+]?(\d*\.)?\d+f?$/;
const TOO_LONG = `This word is longer than ${MAX_WORD_BYTES} bytes, and is not checked`;
const MAX_PROBLEMS = 100;
/** Bounds the search for a closing bracket, which keeps lexing linear on files full of open ones. */
const MAX_BRACKET_SPAN = 2000;

export function isLineEnd(byte: number): boolean {
  return byte === Byte.LineFeed || byte === Byte.Return;
}

/** Cuts script into tokens, one at a time. The current token is in the public fields. */
export class Lexer {
  token: Token = Token.End;
  start = 0;
  end: number;
  name: Name = NO_NAME;
  /** An index into {@link OPERATORS}. For a section's start, 1 when it is negated. */
  operator = 0;
  openSections = 0;
  sawMultilineString = false;
  readonly view: DataView;
  readonly problems = objectList<SyntaxProblem>();

  constructor(
    private readonly bytes: Buffer,
    /** Without it, words have only their place. */
    private readonly names: Names | undefined,
    private readonly language: Language,
    private readonly stringsSpanLines: boolean,
  ) {
    this.end = contentStart(bytes);
    this.view = viewOf(bytes);
  }

  report(start: number, end: number, message: string): void {
    if (this.problems.length < MAX_PROBLEMS) this.problems.push({ start, end, message });
  }

  next(): Token {
    const { bytes } = this;
    const length = bytes.length;

    let i = this.end;
    for (; i < length; i++) {
      const byte = bytes[i];
      if (byte <= Byte.Space) continue;
      if (CLASS[byte] === Class.Word) return this.word(i);
      if (byte === Byte.Hash) {
        i = findLineEnd(this.view, i, length);
        continue;
      }
      if (byte === Byte.Semicolon || byte === Byte.Comma) continue;
      this.start = i;
      this.end = i + 1;
      if (byte === Byte.OpenBrace) return (this.token = Token.Open);
      if (byte === Byte.CloseBrace) return (this.token = Token.Close);
      if (byte === Byte.Equals && this.at(i + 1) !== Byte.Equals) {
        this.operator = ASSIGN;
        return (this.token = Token.Operator);
      }
      return byte === Byte.Quote ? this.quoted(i) : this.punctuation(i, byte);
    }
    this.start = this.end = length;
    return (this.token = Token.End);
  }

  private at(index: number): number {
    return index < this.bytes.length ? this.bytes[index] : 0;
  }

  private punctuation(start: number, byte: number): Token {
    const operatorEnd = this.operatorEnd(start);
    if (operatorEnd > start) {
      const text = this.bytes.toString('latin1', start, operatorEnd);
      this.operator = (OPERATORS as readonly string[]).indexOf(text === '<>' ? '!=' : text);
      this.end = operatorEnd;
      return (this.token = Token.Operator);
    }
    if (byte === Byte.CloseBracket && this.openSections > 0) {
      this.openSections--;
      return (this.token = Token.SectionEnd);
    }
    const opensSection = byte === Byte.OpenBracket && this.at(start + 1) === Byte.OpenBracket;
    if (opensSection && this.token !== Token.Operator && this.sectionStart(start)) {
      return (this.token = Token.SectionStart);
    }
    return this.word(start);
  }

  /** Where the operator at `start` ends, or `start` when there is none. */
  private operatorEnd(start: number): number {
    const byte = this.bytes[start];
    const next = this.at(start + 1);
    const isAngle = byte === Byte.Less || byte === Byte.Greater;
    if (isAngle && this.language === 'rules') {
      if (CLASS[this.at(start - 1 < 0 ? 0 : start - 1)] !== Class.Space) return start;
      if (byte === Byte.Less && next === Byte.Greater) return start + 2;
      if (CLASS[next] === Class.Word) return start;
    }
    const mayPair = isAngle || byte === Byte.Equals || byte === Byte.Bang || byte === Byte.Question;
    if (mayPair && next === Byte.Equals) return start + 2;
    return isAngle ? start + 1 : start;
  }

  private sectionStart(start: number): boolean {
    const negated = this.at(start + 2) === Byte.Bang;
    const from = start + (negated ? 3 : 2);
    let i = from;
    while (CLASS[this.at(i)] === Class.Word) i++;
    if (i === from || this.at(i) !== Byte.CloseBracket) return false;
    this.name = this.names?.intern(this.bytes, from, i) ?? NO_NAME;
    this.operator = negated ? 1 : 0;
    this.end = i + 1;
    this.openSections++;
    return true;
  }

  /** It may have brackets, maths or other punctuation in it. */
  private word(start: number): Token {
    const { bytes } = this;
    let i = (this.start = start);
    let brackets = 0;
    for (; i < bytes.length; i++) {
      const byte = bytes[i];
      if (CLASS[byte] === Class.Word) continue;
      if (CLASS[byte] !== Class.Special) break;
      if (byte === Byte.OpenBracket) {
        const before = i > start ? bytes[i - 1] : 0;
        const isMaths = before === Byte.At || (before === Byte.Backslash && i - 2 >= start && bytes[i - 2] === Byte.At);
        const close = isMaths || this.at(i + 1) === Byte.OpenBracket ? this.closingBracket(i) : -1;
        if (close >= 0) i = close;
        else if (isMaths) {
          const open = i;
          while (i < bytes.length && !isLineEnd(bytes[i]) && bytes[i] !== Byte.CloseBrace) i++;
          this.report(open, open + 1, 'This inline maths is never closed: a "]" is missing');
          break;
        } else brackets++;
      } else if (byte === Byte.CloseBracket) {
        if (brackets > 0) brackets--;
        else if (this.openSections > 0) break;
      } else if (byte === Byte.Less && i > start && this.placeholderEnd(i) > i) i = this.placeholderEnd(i);
      else if (brackets === 0 && i > start && this.operatorEnd(i) > i) break;
    }
    const last = bytes[i - 1];
    const trailing = last === Byte.Semicolon || last === Byte.Comma;
    if (trailing && NUMBER.test(bytes.toString('latin1', start, i - 1))) i--;
    this.end = i;
    if (i - start > MAX_WORD_BYTES) this.report(start, start + MAX_WORD_BYTES, TOO_LONG);
    this.name = this.names?.intern(bytes, start, Math.min(i, start + MAX_WORD_BYTES + 1)) ?? NO_NAME;
    return (this.token = Token.Word);
  }

  /** The `>` of a `<name>` inside a word, which cannot be two comparisons; else `open`. */
  private placeholderEnd(open: number): number {
    let i = open + 1;
    while (CLASS[this.at(i)] === Class.Word) i++;
    return i > open + 1 && this.at(i) === Byte.Greater ? i : open;
  }

  private closingBracket(open: number): number {
    const limit = Math.min(this.bytes.length, open + MAX_BRACKET_SPAN);
    for (let i = open, depth = 0; i < limit && CLASS[this.bytes[i]] !== Class.Stop; i++) {
      if (this.bytes[i] === Byte.OpenBracket) depth++;
      else if (this.bytes[i] === Byte.CloseBracket && --depth === 0) return i;
    }
    return -1;
  }

  private quoted(start: number): Token {
    const { bytes } = this;
    let i = start + 1;
    for (; i < bytes.length; i++) {
      const byte = bytes[i];
      if (byte === Byte.Quote) break;
      if (byte === Byte.Backslash) {
        if (this.at(i + 1) === Byte.Quote || this.at(i + 1) === Byte.Backslash) i++;
      } else if (isLineEnd(byte)) {
        if (!this.stringsSpanLines) break;
        this.sawMultilineString = true;
      }
    }
    const closed = this.at(i) === Byte.Quote;
    if (!closed) {
      // Braces at the end of the line are far more likely structure than text.
      while (i > start + 1 && (CLASS[bytes[i - 1]] === Class.Space || bytes[i - 1] === Byte.CloseBrace)) i--;
      this.report(start, i, 'This string is never closed: a closing quote is missing');
    }
    this.name = this.names?.intern(bytes, start + 1, i) ?? NO_NAME;
    this.end = closed ? i + 1 : i;
    return (this.token = Token.Quoted);
  }
}
