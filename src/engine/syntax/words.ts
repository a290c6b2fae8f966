import { Byte } from '../base/byte';
import { NameMap } from '../base/name-map';
import { grown, type Name, type Names } from '../base/names';

/** Anything longer is compared with nothing, since dividing a word into links or parts is not linear in its length. */
export const MAX_WORD_BYTES = 2048;

export const enum Trait {
  Number = 1,
  /** A number with no fraction, such as `4` or `4.0`. */
  Whole = 2,
  /** Known only at run time: it holds a `$PARAMETER$` or a `[command]`. An overlong word counts as one. */
  Dynamic = 4,
  /** `@name` or `@[ maths ]`. */
  Constant = 8,
  HasSpace = 16,
  /** Unquoted, it would not be read as one word. */
  Structural = 32,
  HasAt = 64,
  HasBackslash = 128,
  /** It has a mark that chains and variables give a meaning to. */
  Chained = 256,
  HasColon = 512,
  Classified = 1024,
}

/** Beside the traits of a byte: what makes a word dynamic when it comes in pairs. A closer is its opener, shifted. */
const enum Pair {
  Dollar = 1 << 11,
  Bracket = 1 << 12,
  Openers = Dollar | Bracket,
  Shift = 2,
  Closers = Openers << Shift,
}

const TRAITS_OF_BYTE = new Uint16Array(256).fill(Trait.HasSpace | Trait.Structural, 0, Byte.Space + 1);
for (const mark of '{}=<>"#') TRAITS_OF_BYTE[mark.charCodeAt(0)] = Trait.Structural;
for (const mark of '.?^|)') TRAITS_OF_BYTE[mark.charCodeAt(0)] = Trait.Chained;
TRAITS_OF_BYTE[Byte.Colon] = Trait.HasColon | Trait.Chained;
TRAITS_OF_BYTE[Byte.At] = Trait.HasAt | Trait.Chained;
TRAITS_OF_BYTE[Byte.Backslash] = Trait.HasBackslash;
TRAITS_OF_BYTE[Byte.Dollar] = Pair.Dollar | (Pair.Dollar << Pair.Shift);
TRAITS_OF_BYTE[Byte.OpenBracket] = Pair.Bracket;
TRAITS_OF_BYTE[Byte.CloseBracket] = Pair.Bracket << Pair.Shift;

const TRAITS_OF_FIRST_BYTE = new Uint16Array(256);
TRAITS_OF_FIRST_BYTE[Byte.At] = Trait.Constant;
TRAITS_OF_FIRST_BYTE[Byte.OpenBracket] = TRAITS_OF_FIRST_BYTE[Byte.CloseBracket] = Trait.Dynamic;

/** What kind of word a name is. Each is classified once, when first asked about. */
export class Words {
  private known: Uint16Array = new Uint16Array(1 << 8);
  private readonly values = new NameMap<number>();

  constructor(private readonly names: Names) {}

  traits(name: Name): number {
    if (name >= this.known.length) this.known = grown(this.known, this.names.count);
    return this.known[name] || (this.known[name] = this.classify(name));
  }

  is(name: Name, trait: Trait): boolean {
    return (this.traits(name) & trait) !== 0;
  }

  /** For a word with {@link Trait.Number}. */
  number(name: Name): number {
    return this.values.get(name) ?? this.values.set(name, parseFloat(this.names.text(name)));
  }

  private classify(name: Name): number {
    const { pool } = this.names;
    const start = this.names.start(name);
    const end = this.names.end(name);
    if (start === end) return Trait.Classified;
    const number = numberTraits(pool, start, end);
    if (number !== 0) return Trait.Classified | number;
    let traits = Trait.Classified | TRAITS_OF_FIRST_BYTE[pool[start]];
    let closed = 0;
    for (let i = start; i < end; i++) {
      const own = TRAITS_OF_BYTE[pool[i]];
      closed |= traits & (own >> Pair.Shift);
      traits |= own & ~Pair.Closers;
    }
    const isDynamic = (closed & Pair.Openers) !== 0 || end - start > MAX_WORD_BYTES;
    return (traits & ~Pair.Openers) | (isDynamic ? Trait.Dynamic : 0);
  }
}

function numberTraits(pool: Buffer, start: number, end: number): number {
  let digits = 0;
  let point = false;
  let whole = true;
  for (let i = pool[start] === Byte.Minus || pool[start] === Byte.Plus ? start + 1 : start; i < end; i++) {
    const byte = pool[i];
    if (byte >= Byte.Zero && byte <= Byte.Nine) {
      digits++;
      if (point && byte !== Byte.Zero) whole = false;
    } else if (byte === Byte.Dot && !point) point = true;
    // Graphics files write floats as C does.
    else if (byte !== Byte.LowerF || i !== end - 1 || !point) return 0;
  }
  return digits === 0 ? 0 : Trait.Number | (whole ? Trait.Whole : 0) | (point ? Trait.Chained : 0);
}
