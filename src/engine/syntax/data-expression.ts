/** `Not(GetPlayer.HasTrait('brave'))`: what the games since Imperator write in square brackets. */
import type { Span } from './tree';

/** It spans its name. */
export interface DataStep extends Span {
  name: string;
  argumentCount: number;
  /** Its first argument, where that is in quotes. */
  literal?: Span & { text: string };
}

export interface DataExpression {
  /** The outermost first, then those in arguments. */
  chains: DataStep[][];
  /** Where reading stopped, and what should have come there. */
  problem?: { at: number; expected: string };
}

const MAX_DEPTH = 64;
const WORD = /[\w\x80-\xff:@?-]+/y;
const LITERAL = /'[^']*'/y;
const SPACE = /\s*/y;

/** `text` has one character for each byte, and starts at `offset` of its file. It holds no `|format`. */
export function parseDataExpression(text: string, offset: number): DataExpression {
  const result: DataExpression = { chains: [] };
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0];
    at += found?.length ?? 0;
    return found;
  };
  const skip = (mark: string): boolean => {
    take(SPACE);
    const isThere = text.startsWith(mark, at);
    if (isThere) at += mark.length;
    take(SPACE);
    return isThere;
  };
  const fail = (expected: string): false => {
    result.problem ??= { at: offset + at, expected };
    return false;
  };
  const readArguments = (step: DataStep, depth: number): boolean => {
    do {
      // The games' own files have a comma after the last argument, too.
      if (skip(')')) return true;
      const start = offset + at + 1;
      const literal = take(LITERAL);
      if (literal === undefined && !readChain(depth + 1)) return false;
      if (literal && step.argumentCount === 0)
        step.literal = { text: literal.slice(1, -1), start, end: start + literal.length - 2 };
      step.argumentCount++;
    } while (skip(','));
    return skip(')') || fail('"," or ")"');
  };
  const readChain = (depth: number): boolean => {
    if (depth > MAX_DEPTH) return fail('fewer nested calls');
    const chain: DataStep[] = [];
    result.chains.push(chain);
    do {
      const start = offset + at;
      const name = take(WORD);
      if (name === undefined) return fail(text[at] === "'" ? 'a closing quote' : 'a name');
      const step = { name, start, end: start + name.length, argumentCount: 0 };
      chain.push(step);
      if (skip('(') && !readArguments(step, depth)) return false;
    } while (skip('.'));
    return true;
  };
  take(SPACE);
  if (readChain(0) && at < text.length) fail('"]"');
  return result;
}
