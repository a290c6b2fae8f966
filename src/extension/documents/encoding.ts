import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import type { Game } from '../../engine/setup-api';

/** The five bytes that Windows-1252 leaves undefined. The editor reads each as U+FFFD and writes that as the last. */
export const UNDEFINED_BYTES = /[\x81\x8d\x8f\x90\x9d]/g;

/** The editor's name of an encoding that writes these bytes back as they are. */
export function losslessEncoding(bytes: Buffer, expected: Game['scriptEncoding']): string {
  if (isAscii(bytes) && expected === 'windows-1252') return 'windows1252';
  if (isUtf8(bytes)) return 'utf8';
  return bytes.toString('latin1').search(UNDEFINED_BYTES) < 0 ? 'windows1252' : 'iso88591';
}

const BEYOND_ASCII = /[^\0-\x7f]+/gu;
const lettersOf = (text: string): string => text.match(BEYOND_ASCII)?.join('') ?? '';

/** The first of `candidates` in which these bytes read as this text. */
export function encodingThatReads(bytes: Buffer, text: string, candidates: string[]): string | undefined {
  const letters = lettersOf(text);
  const reads = (encoding: string): string => iconv.decode(bytes, encoding).replace(UNDEFINED_BYTES, '\uFFFD');
  return candidates.find((encoding) => iconv.encodingExists(encoding) && lettersOf(reads(encoding)) === letters);
}

/** The runs of characters that a save in this encoding turns into `?`. U+FFFD is left to the save guard. */
export function unsavableRuns(text: string, encoding: string, limit: number): { offset: number; letters: string }[] {
  if (!iconv.encodingExists(encoding)) return [];
  const isLost = (letter: string): boolean =>
    letter !== '\uFFFD' && iconv.decode(iconv.encode(letter, encoding), encoding) !== letter;
  const lost = [...new Set(lettersOf(text))].filter(isLost);
  if (lost.length === 0) return [];
  const runs = [...text.matchAll(new RegExp(`[${lost.join('')}]+`, 'gu'))];
  return runs.slice(0, limit).map((run) => ({ offset: run.index, letters: run[0] }));
}
