export const enum Byte {
  LineFeed = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Bang = 0x21,
  Quote = 0x22,
  Hash = 0x23,
  Comma = 0x2c,
  Semicolon = 0x3b,
  Less = 0x3c,
  Equals = 0x3d,
  Greater = 0x3e,
  Question = 0x3f,
  At = 0x40,
  OpenBracket = 0x5b,
  Backslash = 0x5c,
  CloseBracket = 0x5d,
  OpenBrace = 0x7b,
  CloseBrace = 0x7d,
}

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
