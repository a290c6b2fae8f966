import { decode, encode, type Encoding } from '../../base/encoding';
import { EditRefused } from './request';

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
