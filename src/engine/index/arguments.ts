import { IntList } from '../syntax/int-list';
import { NO_NAME, type Name, type Names } from '../syntax/names';
import { Char, Trait, type Words } from '../syntax/words';
import { placeholderAt } from './template';

const ABSENT = -1;

/** A word cut at its placeholders. Each gives the text before it, its parameter, its fallback and itself; the rest comes last. */
type Parts = Name[];

/** The arguments of the calls that are open, as a stack, and their substitution into single words. */
export class ArgumentStack {
  /** Pairs of a folded parameter and its value. A call's arguments are a range of these. */
  private readonly pairs = new IntList();
  private readonly parts = new Map<Name, Parts>();
  private readonly pieces = new IntList();
  /** After a substitution: where the arguments that follow the first one used begin. */
  later = 0;

  constructor(
    private readonly names: Names,
    private readonly words: Words,
  ) {}

  get top(): number {
    return this.pairs.length;
  }

  set top(top: number) {
    this.pairs.length = top;
  }

  push(parameter: Name, value: Name): void {
    this.pairs.push(parameter);
    this.pairs.push(value);
  }

  /** The first value of each parameter in a range. */
  toMap(from: number, to: number): Map<Name, Name> {
    const map = new Map<Name, Name>();
    for (let i = to - 2; i >= from; i -= 2) map.set(this.pairs.items[i], this.pairs.items[i + 1]);
    return map;
  }

  /** The game substitutes one argument after another, so a value may use the parameters that follow it. */
  substitute(word: Name, from: number, to: number): Name {
    let result = this.substituteOnce(word, from, to, true);
    for (let before = word; result !== before && this.later < to;) {
      before = result;
      result = this.substituteOnce(before, this.later, to, false);
    }
    return result;
  }

  substituteOnce(word: Name, from: number, to: number, usesFallbacks: boolean): Name {
    if (!this.words.is(word, Trait.Dynamic)) return word;
    const parts = this.parts.get(word) ?? this.cut(word);
    const { pieces } = this;
    const { items } = this.pairs;
    let isChanged = false;
    pieces.length = 0;
    this.later = to;
    for (let part = 1; part < parts.length; part += 4) {
      let i = from;
      while (i < to && items[i] !== parts[part]) i += 2;
      const value = i < to ? items[i + 1] : usesFallbacks ? parts[part + 1] : ABSENT;
      if (i + 2 < this.later) this.later = i + 2;
      isChanged ||= value !== ABSENT;
      pieces.push(parts[part - 1]);
      pieces.push(value === ABSENT ? parts[part + 2] : value);
    }
    if (!isChanged) return word;
    const tail = parts[parts.length - 1];
    if (pieces.length === 2 && pieces.items[0] === NO_NAME && tail === NO_NAME) return pieces.items[1];
    pieces.push(tail);
    return this.names.joinAll(pieces.items, pieces.length);
  }

  private cut(word: Name): Parts {
    const { names } = this;
    const bytes = Buffer.from(names.pool.subarray(names.start(word), names.end(word)));
    // A fragment that is only handed on is often padded with line breaks. Without them, it needs no copy.
    const text = (start: number, end: number): Name => {
      const isPadding =
        (start === 0 || end === bytes.length) &&
        bytes[start] <= Char.Return &&
        bytes.subarray(start, end).every((byte) => byte <= Char.Space);
      return isPadding ? NO_NAME : names.intern(bytes, start, end);
    };
    const parts: Parts = [];
    let copied = 0;
    for (let i = bytes.indexOf(Char.Dollar); i >= 0; i = bytes.indexOf(Char.Dollar, Math.max(i + 1, copied))) {
      const found = placeholderAt(bytes, names, i, bytes.length);
      if (!found) continue;
      parts.push(text(copied, i), found.parameter, found.fallback ?? ABSENT, names.intern(bytes, i, found.end));
      copied = found.end;
    }
    parts.push(text(copied, bytes.length));
    this.parts.set(word, parts);
    return parts;
  }
}
