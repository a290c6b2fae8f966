import { Byte } from '../base/byte';

/** What a byte means in script. */
export const enum Class {
  Word,
  Space,
  /** Ends a word. */
  Stop,
  /** Its meaning depends on what is around it. */
  Special,
}

export const CLASS = new Uint8Array(256).fill(Class.Space, 0, Byte.Space + 1);
for (const mark of '{}="#') CLASS[mark.charCodeAt(0)] = Class.Stop;
for (const mark of '<>!?[];,') CLASS[mark.charCodeAt(0)] = Class.Special;

/** For a text with no section and no maths, where a bracket means nothing. */
const WITH_PLAIN_BRACKETS = CLASS.slice();
WITH_PLAIN_BRACKETS[Byte.OpenBracket] = WITH_PLAIN_BRACKETS[Byte.CloseBracket] = Class.Word;

/** Rules have brackets in every other word, so it pays to look whether any of them is special. */
export function classesForRules(bytes: Buffer): Uint8Array {
  return ['[[', '@[', '\\['].some((opening) => bytes.includes(opening)) ? CLASS : WITH_PLAIN_BRACKETS;
}

/** Between quotes. */
export const CLASS_IN_STRING = new Uint8Array(256);
CLASS_IN_STRING[Byte.Quote] = Class.Stop;
for (const byte of [Byte.Backslash, Byte.LineFeed, Byte.Return]) CLASS_IN_STRING[byte] = Class.Special;
