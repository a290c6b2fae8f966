import iconv from 'iconv-lite';

export type Encoding = 'utf8' | 'windows-1252';

export const decode = (bytes: Buffer, encoding: Encoding): string => iconv.decode(bytes, encoding);
/** Within a file, U+FEFF is a character like any other, and takes a column. */
export const decodePart = (bytes: Buffer, encoding: Encoding): string =>
  iconv.decode(bytes, encoding, { stripBOM: false });
export const encode = (text: string, encoding: Encoding): Buffer => iconv.encode(text, encoding) as Buffer;

/** Where the content starts: after the UTF-8 byte order mark, if there is one. */
export function contentStart(bytes: Uint8Array): number {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
}
