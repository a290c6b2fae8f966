import { Byte } from '../base/byte';
import { IntList } from '../base/int-list';
import { NameMap } from '../base/name-map';
import { NO_NAME, type Name, type Names } from '../base/names';
import { Trait, type Words } from '../syntax/words';
import type { ExpansionBudget } from './budget';
import { placeholderAt } from './template';

/**
 * The arguments that apply to a text: a range of the stack, and then those of `next`. The game substitutes one
 * argument after another, so a value may use the parameters that follow it in its call.
 */
export interface Bindings {
  from: number;
  to: number;
  next: Bindings | undefined;
}

const ABSENT = -1;
/** For each placeholder of a word: the text before it, its parameter, its fallback and itself. The rest comes last. */
type Parts = Name[];
const PARTS_WIDTH = 4;

/** The arguments of the calls that are open, as a stack, and their substitution into single words. */
export class ArgumentStack {
  top = 0;
  deferred: Bindings | undefined = undefined;
  private readonly parameters: Name[] = [];
  private readonly values: Name[] = [];
  private readonly pending: (Bindings | undefined)[] = [];
  private readonly parts = new NameMap<Parts>();
  private readonly pieces = new IntList();
  /** After a substitution: the first argument that follows one that was used. */
  private later = 0;

  constructor(
    private readonly names: Names,
    private readonly words: Words,
    private readonly budget: ExpansionBudget,
  ) {}

  clear(): void {
    this.top = this.pieces.length = 0;
  }

  push(parameter: Name, value: Name, bindings: Bindings | undefined): void {
    this.parameters[this.top] = parameter;
    this.values[this.top] = value;
    this.pending[this.top++] = bindings;
  }

  /** The first value of each parameter in a range. */
  toMap(from: number, to: number): Map<Name, Name> {
    const map = new Map<Name, Name>();
    for (let i = to - 1; i >= from; i--) map.set(this.parameters[i], this.valueAt(i));
    return map;
  }

  /** `head`, then each parameter and value from `from` on. Undefined when a fragment is yet to be filled in, which costs too much. */
  spellOut(head: number, from: number): number[] | undefined {
    for (let i = from; i < this.top; i++) {
      if (this.pending[i] && this.words.is(this.values[i], Trait.HasSpace)) return undefined;
    }
    const list = new Array<number>(1 + 2 * (this.top - from));
    list[0] = head;
    for (let i = from, at = 1; i < this.top; i++) {
      list[at++] = this.parameters[i];
      list[at++] = this.valueAt(i);
    }
    return list;
  }

  substitute(word: Name, bindings: Bindings | undefined): Name {
    for (let range = bindings; range && this.words.is(word, Trait.Dynamic); range = range.next) {
      let before = word;
      word = this.substituteOnce(word, range.from, range.to, range === bindings);
      while (word !== before && this.later < range.to && this.words.is(word, Trait.Dynamic)) {
        before = word;
        word = this.substituteOnce(word, this.later, range.to, false);
      }
    }
    return word;
  }

  /**
   * What a word stands for, with its own parameters not put in yet: those are left in `deferred`. Most fragments are
   * handed down several times and then dropped.
   */
  defer(word: Name, bindings: Bindings | undefined): Name {
    const parts = bindings && this.words.is(word, Trait.Dynamic) ? this.partsOf(word) : undefined;
    this.deferred = parts && bindings;
    if (!parts) return word;
    const isLone = parts.length === PARTS_WIDTH + 1 && parts[0] === NO_NAME && parts[PARTS_WIDTH] === NO_NAME;
    for (let range = isLone ? bindings : undefined; range; range = range.next) {
      const index = this.find(parts[1], range.from, range.to);
      if (index === range.to) continue;
      if (!this.words.is(this.values[index], Trait.Dynamic)) return this.defer(this.values[index], undefined);
      const rest = index + 1 < range.to ? { from: index + 1, to: range.to, next: range.next } : range.next;
      return this.defer(this.values[index], followedBy(this.pending[index], rest));
    }
    return word;
  }

  private find(parameter: Name, from: number, to: number): number {
    while (from < to && this.parameters[from] !== parameter) from++;
    return from;
  }

  private valueAt(index: number): Name {
    const bindings = this.pending[index];
    if (bindings) {
      this.values[index] = this.substitute(this.values[index], bindings);
      this.pending[index] = undefined;
    }
    return this.values[index];
  }

  private substituteOnce(word: Name, from: number, to: number, usesFallbacks: boolean): Name {
    const parts = this.partsOf(word);
    const { pieces } = this;
    const mark = pieces.length;
    let later = to;
    let isChanged = false;
    for (let part = 1; part < parts.length; part += PARTS_WIDTH) {
      const index = this.find(parts[part], from, to);
      const value = index < to ? this.valueAt(index) : usesFallbacks ? parts[part + 1] : ABSENT;
      if (index + 1 < later) later = index + 1;
      isChanged ||= value !== ABSENT;
      if (parts[part - 1] !== NO_NAME) pieces.push(parts[part - 1]);
      pieces.push(value === ABSENT ? parts[part + 2] : value);
    }
    if (parts[parts.length - 1] !== NO_NAME) pieces.push(parts[parts.length - 1]);
    const end = pieces.length;
    pieces.length = mark;
    this.later = later;
    if (!isChanged) return word;
    if (end === mark + 1) return pieces.items[mark];
    let bytes = 0;
    for (let i = mark; i < end; i++) bytes += this.names.length(pieces.items[i]);
    this.budget.spend(bytes);
    return this.names.joinAll(pieces.items, mark, end);
  }

  private partsOf(word: Name): Parts {
    return this.parts.get(word) ?? this.cut(word);
  }

  private cut(word: Name): Parts {
    const { names } = this;
    const { pool } = names;
    const start = names.start(word);
    const end = names.end(word);
    const parts: Parts = [];
    let copied = start;
    for (let i = start; i < end; i++) {
      const found = pool[i] === Byte.Dollar ? placeholderAt(pool, names, i, end) : undefined;
      if (!found) continue;
      const text = copied === start && isPadding(pool, start, i) ? NO_NAME : names.intern(pool, copied, i);
      parts.push(text, found.parameter, found.fallback ?? ABSENT, names.intern(pool, i, found.end));
      copied = found.end;
      i = copied - 1;
    }
    parts.push(isPadding(pool, copied, end) ? NO_NAME : names.intern(pool, copied, end));
    return this.parts.set(word, parts);
  }
}

/** A fragment that is only handed on is often set between line breaks. */
function isPadding(bytes: Buffer, start: number, end: number): boolean {
  for (let i = start; i < end; i++) if (bytes[i] > Byte.Space) return false;
  return bytes[start] <= Byte.Return;
}

function followedBy(first: Bindings | undefined, then: Bindings | undefined): Bindings | undefined {
  return first && then ? { from: first.from, to: first.to, next: followedBy(first.next, then) } : (first ?? then);
}
