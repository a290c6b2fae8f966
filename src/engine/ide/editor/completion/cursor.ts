import type { Lines } from '../../../base/lines';

/** What is around the cursor on its line. It is read from the text, since half-typed code has no dependable tree. */
export interface Cursor {
  /** From the start of the line, and up to its end, within reach. */
  before: string;
  after: string;
  /** The part of the current word that lies before the cursor. */
  word: string;
  /** The key whose value is being typed. */
  key?: string;
  inComment: boolean;
  inQuotes: boolean;
}

/** Beyond this, the text of a line says nothing about the cursor. */
const REACH = 4000;
const CLOSED_QUOTES = /"(?:[^"\\]|\\.)*"/g;

export function cursorAt(lines: Lines, offset: number, angleEndsWord: boolean = true): Cursor {
  const line = lines.lineAt(offset);
  const before = lines.text(Math.max(lines.lineStart(line), offset - REACH), offset);
  const after = lines.text(offset, Math.min(lines.lineEnd(line), offset + REACH));
  const opener = /["#]/.exec(before.replace(CLOSED_QUOTES, (text) => '_'.repeat(text.length)));
  const inQuotes = opener?.[0] === '"';
  let start = before.length;
  if (inQuotes) start = opener.index + 1;
  else while (start > 0 && !(angleEndsWord ? /[\s{}="<>]/ : /[\s{}="]/).test(before[start - 1])) start--;
  const lead = before.slice(Math.max(0, start - 300), start - Number(inQuotes));
  const key = /([^\s{}="<>!]+)"?\s*(?:[<>!=]=?)\s*$/.exec(lead)?.[1].replace(/\?$/, '');
  return { before, after, word: before.slice(start), key, inComment: opener?.[0] === '#', inQuotes };
}
