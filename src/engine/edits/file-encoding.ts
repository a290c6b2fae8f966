import { isAscii, isUtf8 } from 'node:buffer';
import { contentStart, decode, encode, type Encoding } from '../syntax/encoding';
import { EditRefused } from './request';

/**
 * The encoding that new text must have in a file. Mods mix encodings, so the game's counts only where the bytes
 * allow it. Undefined when they fit neither that nor UTF-8.
 */
export function encodingOf(bytes: Buffer, ofGame: Encoding): Encoding | undefined {
  if (isAscii(bytes)) return ofGame;
  if (isUtf8(bytes)) return 'utf8';
  return ofGame === 'utf8' || contentStart(bytes) > 0 ? undefined : ofGame;
}

export function refuseUtf16(bytes: Buffer): void {
  if (!['fffe', 'feff'].includes(bytes.toString('hex', 0, 2))) return;
  throw new EditRefused(
    'The file is UTF-16, which the game cannot read. Save it as UTF-8 first.',
    'encoding_unsupported',
  );
}

export function requireHoldable(text: string, encoding: Encoding | undefined): void {
  for (const character of new Set(text.match(/\P{ASCII}/gu))) {
    if (!encoding) {
      const cause = 'The file is not valid UTF-8 and its encoding cannot be told';
      const remedy = 'Use ASCII text, or save the file as UTF-8 first.';
      throw new EditRefused(`${cause}, so "${character}" cannot be used in it. ${remedy}`, 'encoding_ambiguous');
    }
    const isDamage = character === '\uFFFD' && encoding !== 'utf8';
    if (isDamage || decode(encode(` ${character}`, encoding), encoding) !== ` ${character}`) {
      const message = `The file's encoding, ${encoding}, cannot hold "${character}". Use other characters.`;
      throw new EditRefused(message, 'encoding_cannot_hold');
    }
  }
}
