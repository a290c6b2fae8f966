import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeImage, shrunk } from '../../src/engine/image-api';
import { dds, noise } from './support';

const hasImageMagick = process.platform !== 'win32' && spawnSync('convert', ['-version']).status === 0;
const convert = (input: Buffer, ...args: string[]) => execFileSync('convert', args, { input });

describe.skipIf(!hasImageMagick)('beside ImageMagick', () => {
  /** The colour of a transparent pixel does not count. */
  const visible = (rgba: Buffer) => [...rgba].map((byte, i) => (rgba[i | 3] === 0 ? 0 : byte));
  const expectAlike = (image: Buffer, type: string) =>
    expect(visible(decodeImage(image).data)).toEqual(
      visible(convert(image, `${type}:-`, '-auto-orient', '-depth', '8', 'rgba:-')),
    );

  it.each(['DXT1', 'DXT3', 'DXT5'])('decodes any %s blocks, with sides that 4 does not divide', (fourCc) => {
    expectAlike(dds(37, 22, { fourCc }, noise(10 * 6 * (fourCc === 'DXT1' ? 8 : 16))), 'dds');
  });

  it.each([
    ['dds', '-define', 'dds:compression=none'],
    ['dds', '-define', 'dds:compression=none', '-alpha', 'off'],
    ['tga'],
    ['tga', '-compress', 'RLE', '-alpha', 'off'],
    ['tga', '-orient', 'TopLeft'],
    ['png'],
    ['png', '-colors', '16', '-interlace', 'PNG'],
  ])('decodes %s %s %s', (type, ...options) => {
    expectAlike(convert(noise(9 * 7 * 4), '-size', '9x7', '-depth', '8', 'rgba:-', ...options, `${type}:-`), type);
  });
});

describe('the image decoders', () => {
  it('decode every mode and partition of BC7 as Pillow 12.3 does', () => {
    const blocks = noise(16 * 8192);
    for (let block = 0; block < 8192; block++) blocks[16 * block] = ((blocks[16 * block] << 1) | 1) << (block % 8);
    const { data } = decodeImage(dds(512, 256, { dxgi: 98 }, blocks));
    expect(createHash('sha256').update(data).digest('hex')).toBe(
      'abd5c5cdade125c825688e6f9d73e4867050bb2f31886bdd9a32150405177f61',
    );
  });

  it('widen 16-bit pixels by their masks', () => {
    const image = dds(2, 1, { bits: 16, masks: [0x7c00, 0x3e0, 0x1f, 0x8000] }, Buffer.from([0x1f, 0x80, 0x00, 0x42]));
    expect([...decodeImage(image).data]).toEqual([0, 0, 255, 255, 132, 132, 0, 0]);
  });

  it('refuse what is enormous, cut short or unknown, and say why', () => {
    expect(() => decodeImage(dds(60000, 60000, { fourCc: 'DXT1' }, noise(8)))).toThrow('60000 × 60000');
    expect(() => decodeImage(dds(64, 64, { fourCc: 'DXT1' }, noise(8)))).toThrow('cut short');
    expect(() => decodeImage(dds(4, 4, { dxgi: 95 }, noise(16)))).toThrow('DXGI 95');
    expect(() => decodeImage(Buffer.from('a text file that is named like an image'))).toThrow('not a DDS');
  });

  it('give whole pixels or an error for a damaged header', () => {
    const damage = fc.array(fc.tuple(fc.integer({ min: 4, max: 147 }), fc.nat(255)), { maxLength: 6 });
    fc.assert(
      fc.property(damage, (changes) => {
        const image = dds(8, 8, { dxgi: 98 }, noise(256));
        for (const [at, byte] of changes) image[at] = byte;
        try {
          const { width, height, data } = decodeImage(image);
          return data.length === 4 * width * height;
        } catch (error) {
          return /^its? /.test(error.message);
        }
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('shrink without darkening the edge of transparency', () => {
    const data = Buffer.from([200, 100, 0, 255, 0, 0, 0, 0]);
    expect([...shrunk({ width: 2, height: 1, data }, 1).data]).toEqual([200, 100, 0, 127]);
  });
});
