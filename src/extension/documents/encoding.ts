import { isAscii, isUtf8 } from 'node:buffer';
import type { Game } from '../../engine/setup-api';

/** The five bytes that Windows-1252 leaves undefined. The editor reads each as U+FFFD and writes that as the last. */
export const UNDEFINED_BYTES = /[\x81\x8d\x8f\x90\x9d]/g;

/** The editor's name of an encoding that writes these bytes back as they are. */
export function losslessEncoding(bytes: Buffer, expected: Game['scriptEncoding']): string {
  if (isAscii(bytes) && expected === 'windows-1252') return 'windows1252';
  if (isUtf8(bytes)) return 'utf8';
  return bytes.toString('latin1').search(UNDEFINED_BYTES) < 0 ? 'windows1252' : 'iso88591';
}
