/** DXT1, DXT3 and DXT5, also called BC1, BC2 and BC3. */
import { toByte } from './bitmap';

/** Decodes the block at an offset into 4 × 4 RGBA pixels. */
export type BlockDecoder = (bytes: Buffer, at: number, pixels: Uint8Array) => void;

const palette = new Uint8Array(16);

/** Two 5-6-5 colours, then two bits for each pixel. Only DXT1 has a transparent one, when the colours ascend. */
function decodeColours(bytes: Buffer, at: number, pixels: Uint8Array, mayBeTransparent: boolean): void {
  for (let end = 0; end < 2; end++) {
    const colour = bytes.readUInt16LE(at + 2 * end);
    palette[4 * end] = toByte(colour >> 11, 5);
    palette[4 * end + 1] = toByte((colour >> 5) & 63, 6);
    palette[4 * end + 2] = toByte(colour & 31, 5);
    palette[4 * end + 3] = 255;
  }
  const isOpaque = !mayBeTransparent || bytes.readUInt16LE(at) > bytes.readUInt16LE(at + 2);
  for (let channel = 0; channel < 4; channel++) {
    const first = palette[channel];
    const last = palette[4 + channel];
    palette[8 + channel] = isOpaque ? (2 * first + last) / 3 : (first + last) / 2;
    palette[12 + channel] = isOpaque ? (first + 2 * last) / 3 : 0;
  }
  const indices = bytes.readUInt32LE(at + 4);
  for (let i = 0; i < 64; i++) pixels[i] = palette[4 * ((indices >>> (2 * (i >> 2))) & 3) + (i & 3)];
}

export const decodeDxt1: BlockDecoder = (bytes, at, pixels) => decodeColours(bytes, at, pixels, true);

export const decodeDxt3: BlockDecoder = (bytes, at, pixels) => {
  decodeColours(bytes, at + 8, pixels, false);
  for (let i = 0; i < 16; i++) pixels[4 * i + 3] = 17 * ((bytes[at + (i >> 1)] >> (4 * (i & 1))) & 15);
};

/** Alpha is two ends and a step for each pixel. When the ends ascend, the last two steps mean 0 and 255. */
export const decodeDxt5: BlockDecoder = (bytes, at, pixels) => {
  decodeColours(bytes, at + 8, pixels, false);
  const first = bytes[at];
  const last = bytes[at + 1];
  const parts = first > last ? 7 : 5;
  for (let i = 0; i < 16; i++) {
    const step = (bytes.readUIntLE(at + 2 + 3 * (i >> 3), 3) >> (3 * (i & 7))) & 7;
    const share = step < 2 ? step * parts : step - 1;
    pixels[4 * i + 3] = step > parts ? (step - 6) * 255 : ((parts - share) * first + share * last) / parts;
  }
};
