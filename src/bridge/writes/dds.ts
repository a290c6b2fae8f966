/** The little of the DDS format that ImageMagick leaves to us. */
const HEADER_BYTES = 128;
const FOUR_CC = 84;
const BLOCK_BYTES = 16;

export interface DdsHeader {
  width: number;
  height: number;
  levels: number;
  /** `dxt1`, `dxt3`, `dxt5` or `none`. */
  compression: string;
}

export function ddsHeader(dds: Buffer): DdsHeader | undefined {
  if (dds.length < HEADER_BYTES || dds.toString('latin1', 0, 4) !== 'DDS ') return undefined;
  return {
    height: dds.readUInt32LE(12),
    width: dds.readUInt32LE(16),
    levels: Math.max(1, dds.readUInt32LE(28)),
    compression: dds.readUInt32LE(FOUR_CC) === 0 ? 'none' : dds.toString('latin1', FOUR_CC, FOUR_CC + 4).toLowerCase(),
  };
}

/**
 * ImageMagick cannot write DXT3; asked for it, it gives DXT5. The two differ only in the alpha half of each block:
 * DXT5 has two ends and a 3-bit step for each pixel, DXT3 a 4-bit alpha for each.
 */
export function dxt5ToDxt3(dxt5: Buffer): Buffer {
  const dxt3 = Buffer.from(dxt5);
  dxt3.write('DXT3', FOUR_CC, 'latin1');
  for (let block = HEADER_BYTES; block + BLOCK_BYTES <= dxt5.length; block += BLOCK_BYTES) {
    dxt3.fill(0, block, block + 8);
    for (let pixel = 0; pixel < 16; pixel++) {
      const step = (dxt5.readUIntLE(block + 2 + 3 * (pixel >> 3), 3) >> (3 * (pixel & 7))) & 7;
      const alpha = Math.round(alphaAt(dxt5[block], dxt5[block + 1], step) / 17);
      dxt3[block + (pixel >> 1)] |= alpha << (4 * (pixel & 1));
    }
  }
  return dxt3;
}

function alphaAt(first: number, last: number, step: number): number {
  if (step < 2) return step === 0 ? first : last;
  if (first > last) return ((8 - step) * first + (step - 1) * last) / 7;
  return step < 6 ? ((6 - step) * first + (step - 1) * last) / 5 : (step - 6) * 255;
}
