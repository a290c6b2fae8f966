import { Byte } from '../base/byte';
import type { Name, Names } from '../base/names';

/** The games compute in fixed point, where dividing by zero gives the largest value. Mods use that to branch. */
const DIVISION_BY_ZERO = 2 ** 31 - 1;
const MAX_LENGTH = 2000;

const enum Sign {
  OpenParenthesis = 0x28,
  CloseParenthesis = 0x29,
  Times = 0x2a,
  Divide = 0x2f,
}

const isDigit = (byte: number): boolean => byte >= Byte.Zero && byte <= Byte.Nine;
const isLetter = (byte: number): boolean => ((byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a) || byte === 0x5f;

/** Evaluates `@[ ... ]` and `@name`. Inline scripts make tens of thousands of these, so it works on the bytes. */
export class Maths {
  /** Where the expression ended, counted from the start of its word. */
  end = 0;
  private readonly pool: Buffer;
  private readonly start: number;
  private readonly limit: number;
  private at = 0;

  constructor(
    private readonly names: Names,
    word: Name,
    /** Takes a name without its `@`, and gives NaN for an unknown one. */
    private readonly constant: (name: Name) => number,
  ) {
    this.pool = names.pool;
    this.start = names.start(word);
    this.limit = Math.min(names.end(word), this.start + MAX_LENGTH);
  }

  /** The value of the number, constant or bracketed expression at an index of the word; NaN when it is malformed. */
  valueAt(index: number): number {
    this.at = this.start + index;
    const value = this.operand();
    this.end = this.at - this.start;
    return Number.isFinite(value) ? Math.round(value * 1e5) / 1e5 + 0 : NaN;
  }

  private peek(): number {
    return this.at < this.limit ? this.pool[this.at] : 0;
  }

  private take(byte: number): boolean {
    while (this.at < this.limit && this.pool[this.at] <= Byte.Space) this.at++;
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  private enclosed(closer: number): number {
    const value = this.sum();
    return this.take(closer) ? value : NaN;
  }

  private operand(): number {
    if (this.take(Byte.Minus)) return -this.operand();
    if (this.take(Byte.Plus)) return this.operand();
    if (this.take(Sign.OpenParenthesis)) return this.enclosed(Sign.CloseParenthesis);
    if (this.take(Byte.Bar)) return Math.abs(this.enclosed(Byte.Bar));
    const isMarked = this.take(Byte.At);
    if (isMarked) {
      this.take(Byte.Backslash);
      if (this.take(Byte.OpenBracket)) return this.enclosed(Byte.CloseBracket);
    }
    const from = this.at;
    // Technology trees name their rows as `@1936`.
    if (!isLetter(this.peek()) && !(isMarked && isDigit(this.peek()))) return this.number();
    while (isLetter(this.peek()) || isDigit(this.peek())) this.at++;
    return this.constant(this.names.intern(this.pool, from, this.at));
  }

  private number(): number {
    const from = this.at;
    let value = 0;
    let scale = 1;
    for (; isDigit(this.peek()); this.at++) value = value * 10 + this.peek() - Byte.Zero;
    if (this.peek() === Byte.Dot) {
      for (this.at++; isDigit(this.peek()); this.at++, scale *= 10) value = value * 10 + this.peek() - Byte.Zero;
    }
    return this.at === from ? NaN : value / scale;
  }

  private product(): number {
    for (let value = this.operand(); ;) {
      if (this.take(Sign.Times)) value *= this.operand();
      else if (this.take(Byte.Percent)) value %= this.operand();
      else if (this.take(Sign.Divide)) {
        const divisor = this.operand();
        value = divisor === 0 && !Number.isNaN(value) ? DIVISION_BY_ZERO : value / divisor;
      } else return value;
    }
  }

  private sum(): number {
    for (let value = this.product(); ;) {
      if (this.take(Byte.Plus)) value += this.product();
      else if (this.take(Byte.Minus)) value -= this.product();
      else return value;
    }
  }
}
