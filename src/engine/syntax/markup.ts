/** The markup in a localisation text that names something else. */
import { Byte } from '../base/byte';
import { findEither, viewOf } from '../base/four-bytes';

import type { Span } from './tree';

export const enum Markup {
  /** The text has no more. */
  None,
  /** `$key$` or `$key|Y$`: another text, or a value that the game fills in. */
  Reference,
  /** `$@name$`. Its name includes the `@`. */
  Constant,
  /** `[Root.GetName]`, `[?fuel|1]` or `[Add(A.GetX, '2')|0]`. Its name is all that precedes the format. */
  Command,
  /** `['concept_dock']` or `['concept_dock', text]`. It ends with the quoted name. */
  Concept,
}

const APOSTROPHE = 0x27;
const OPEN_PARENTHESIS = 0x28;
const CLOSE_PARENTHESIS = 0x29;
/** In UTF-8, `§` and `£` start with it. */
const SYMBOL_LEAD = 0xc2;

const IN_KEY = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte > 0x7f ? byte !== SYMBOL_LEAD : /[\w.:'-]/.test(String.fromCharCode(byte))),
);

/**
 * Steps through one text at a time without allocating. Markup inside a command or a concept's text comes right after
 * the one that holds it. A lone `$`, `[` or `]` is plain text, and so is `[[`.
 */
export class MarkupScanner implements Span {
  /** Of the last markup, its delimiters included. */
  start = 0;
  end = 0;
  nameStart = 0;
  nameEnd = 0;
  private at = 0;
  private limit = 0;
  private readonly view: DataView;

  constructor(private readonly bytes: Uint8Array) {
    this.view = viewOf(bytes);
  }

  open(start: number, end: number): this {
    this.at = start;
    this.limit = end;
    return this;
  }

  next(): Markup {
    const { bytes, view, limit } = this;
    for (let i = this.at; i < limit; i++) {
      if ((i = findEither(view, Byte.Dollar, Byte.OpenBracket, i, limit)) === limit) break;
      const byte = bytes[i];
      if (byte === Byte.OpenBracket && bytes[i + 1] === Byte.OpenBracket) i++;
      else {
        const markup = byte === Byte.Dollar ? this.reference(i) : this.bracket(i);
        if (markup !== Markup.None) return markup;
      }
    }
    this.at = limit;
    return Markup.None;
  }

  private reference(start: number): Markup {
    const { bytes, limit } = this;
    const isConstant = bytes[start + 1] === Byte.At;
    let i = isConstant ? start + 2 : start + 1;
    while (i < limit && IN_KEY[bytes[i]] === 1) i++;
    const nameEnd = i;
    if (bytes[i] === Byte.Bar) while (i < limit && bytes[i] !== Byte.Dollar && bytes[i] !== Byte.Space) i++;
    if (i >= limit || bytes[i] !== Byte.Dollar || nameEnd === start + 1) return Markup.None;
    this.found(start, start + 1, nameEnd, i + 1, i + 1);
    return isConstant ? Markup.Constant : Markup.Reference;
  }

  private bracket(start: number): Markup {
    const { bytes, limit } = this;
    if (bytes[start + 1] === APOSTROPHE) return this.concept(start);
    let format = -1;
    let depth = 0;
    let isQuoted = false;
    for (let i = start + 1; i < limit; i++) {
      const byte = bytes[i];
      if (byte === APOSTROPHE && depth > 0) isQuoted = !isQuoted;
      else if (isQuoted) continue;
      else if (byte === OPEN_PARENTHESIS) depth++;
      else if (byte === CLOSE_PARENTHESIS) depth--;
      else if (byte === Byte.Bar && format < 0 && depth <= 0) format = i;
      else if (byte === Byte.OpenBracket) break;
      else if (byte === Byte.CloseBracket) {
        if (i === start + 1) break;
        this.found(start, start + 1, format < 0 ? i : format, i + 1, start + 1);
        return Markup.Command;
      }
    }
    return Markup.None;
  }

  private concept(start: number): Markup {
    const { bytes, limit } = this;
    let i = start + 2;
    while (i < limit && bytes[i] !== APOSTROPHE) i++;
    if (i >= limit) return Markup.None;
    this.found(start, start + 2, i, bytes[i + 1] === Byte.CloseBracket ? i + 2 : i + 1, start + 2);
    return Markup.Concept;
  }

  private found(start: number, nameStart: number, nameEnd: number, end: number, resume: number): void {
    this.start = start;
    this.nameStart = nameStart;
    this.nameEnd = nameEnd;
    this.end = end;
    this.at = resume;
  }
}

/** The steps of a command's name, such as `Ruler`, `Custom` in `Ruler.Custom('Oath')`: without `?` and arguments. */
export function commandSteps(bytes: Uint8Array, start: number, end: number): Span[] {
  const steps: Span[] = [];
  let from = bytes[start] === Byte.Question ? start + 1 : start;
  let wordEnd = -1;
  let depth = 0;
  let isQuoted = false;
  for (let i = from; i <= end; i++) {
    const byte = bytes[i];
    if (i === end || (byte === Byte.Dot && depth <= 0)) {
      steps.push({ start: from, end: wordEnd < 0 ? i : wordEnd });
      from = i + 1;
      wordEnd = -1;
    } else if (byte === APOSTROPHE && depth > 0) isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if (byte === CLOSE_PARENTHESIS) depth--;
    else if (byte === OPEN_PARENTHESIS && depth++ === 0 && wordEnd < 0) wordEnd = i;
  }
  return steps;
}
