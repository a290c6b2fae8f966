import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

export type Encoding = 'utf8' | 'windows-1252';

export const decode = (bytes: Buffer, encoding: Encoding): string => iconv.decode(bytes, encoding);
/** Within a file, U+FEFF is a character like any other, and takes a column. */
export const decodePart = (bytes: Buffer, encoding: Encoding): string =>
  iconv.decode(bytes, encoding, { stripBOM: false });
export const encode = (text: string, encoding: Encoding): Buffer => iconv.encode(text, encoding) as Buffer;

/**
 * The encoding that a file is saved in. Mods mix encodings, so the game's counts only where the bytes allow it.
 * Undefined when they fit neither that nor UTF-8.
 */
export function encodingOf(bytes: Buffer, ofGame: Encoding): Encoding | undefined {
  if (isAscii(bytes)) return ofGame;
  if (isUtf8(bytes)) return 'utf8';
  return ofGame === 'utf8' || contentStart(bytes) > 0 ? undefined : ofGame;
}

/** Where the content starts: after the UTF-8 byte order mark, if there is one. */
export function contentStart(bytes: Uint8Array): number {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
}

const SAMPLE_BYTES = 512;

/** Why no game can read these bytes as text, if that is so. */
export function whyNotText(bytes: Buffer): string | undefined {
  const mark = bytes.length >= 2 ? bytes.readUInt16BE(0) : 0;
  if (mark === 0xfffe || mark === 0xfeff) return 'it is saved as UTF-16, which the game cannot read';
  const length = Math.min(bytes.length, SAMPLE_BYTES);
  let zeros = 0;
  for (let i = 0; i < length; i++) if (bytes[i] === 0) zeros++;
  // Real script has the odd NUL byte, but never one in four.
  return zeros * 4 > length ? 'it is not text, or is UTF-16 without a byte order mark' : undefined;
}
