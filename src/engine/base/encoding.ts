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
