/** The largest level of a DDS file's first surface. */
import { decodeBc7 } from './bc7';
import { type Bitmap, blankBitmap, checkSize, toByte } from './bitmap';
import { type BlockDecoder, decodeDxt1, decodeDxt3, decodeDxt5 } from './dxt';

const enum Offset {
  Height = 12,
  Width = 16,
  Flags = 80,
  FourCc = 84,
  BitCount = 88,
  Masks = 92,
  Data = 128,
  DataAfterDx10 = 148,
}

const enum Flag {
  HasAlpha = 0x3,
  HasFourCc = 0x4,
  IsGrey = 0x20000,
}

type Format = { blockBytes: number; decode: BlockDecoder } | { pixelBytes: number; masks: number[] };

const DXT1 = { blockBytes: 8, decode: decodeDxt1 };
const DXT3 = { blockBytes: 16, decode: decodeDxt3 };
const DXT5 = { blockBytes: 16, decode: decodeDxt5 };
const FOUR_CCS = new Map(Object.entries({ DXT1, DXT3, DXT5 }));
/** With their numbers in `DXGI_FORMAT`: typeless, plain and sRGB. */
const DX10_FORMATS: [Format, ...number[]][] = [
  [{ pixelBytes: 4, masks: [0xff, 0xff00, 0xff0000, 0xff000000] }, 27, 28, 29],
  [{ pixelBytes: 4, masks: [0xff0000, 0xff00, 0xff, 0xff000000] }, 90, 87, 91],
  [{ pixelBytes: 4, masks: [0xff0000, 0xff00, 0xff, 0] }, 92, 88, 93],
  [DXT1, 70, 71, 72],
  [DXT3, 73, 74, 75],
  [DXT5, 76, 77, 78],
  [{ blockBytes: 16, decode: decodeBc7 }, 97, 98, 99],
];

function formatOf(dds: Buffer): { format?: Format; name: string; start: number } {
  const flags = dds.readUInt32LE(Offset.Flags);
  if (flags & Flag.HasFourCc) {
    const name = dds.toString('latin1', Offset.FourCc, Offset.FourCc + 4);
    if (name !== 'DX10' || dds.length < Offset.DataAfterDx10)
      return { format: FOUR_CCS.get(name), name: JSON.stringify(name), start: Offset.Data };
    const number = dds.readUInt32LE(Offset.Data);
    const format = DX10_FORMATS.find((row) => row.includes(number))?.[0];
    return { format, name: `DXGI ${number}`, start: Offset.DataAfterDx10 };
  }
  const bits = dds.readUInt32LE(Offset.BitCount);
  const masks = [0, 1, 2, 3].map((channel) => dds.readUInt32LE(Offset.Masks + 4 * channel));
  if (flags & Flag.IsGrey) masks.fill(masks[0], 0, 3);
  if (!(flags & Flag.HasAlpha)) masks[3] = 0;
  const format = [8, 16, 24, 32].includes(bits) ? { pixelBytes: bits / 8, masks } : undefined;
  return { format, name: `${bits}-bit`, start: Offset.Data };
}

export function decodeDds(dds: Buffer): Bitmap {
  if (dds.length < Offset.Data) throw new Error('it is cut short');
  const width = dds.readUInt32LE(Offset.Width);
  const height = dds.readUInt32LE(Offset.Height);
  checkSize(width, height);
  const { format, name, start } = formatOf(dds);
  if (!format) throw new Error(`its DDS format, ${name}, is not supported`);
  const length =
    'masks' in format
      ? width * height * format.pixelBytes
      : Math.ceil(width / 4) * Math.ceil(height / 4) * format.blockBytes;
  if (start + length > dds.length) throw new Error('it is cut short');
  const bitmap = blankBitmap(width, height);
  if ('masks' in format) unpackPixels(dds.subarray(start), format.pixelBytes, format.masks, bitmap);
  else unpackBlocks(dds.subarray(start), format.blockBytes, format.decode, bitmap);
  return bitmap;
}

function unpackPixels(bytes: Buffer, pixelBytes: number, masks: number[], { data }: Bitmap): void {
  masks.forEach((mask, channel) => {
    const shift = 31 - Math.clz32(mask & -mask);
    const bits = 32 - Math.clz32(mask) - shift;
    const isWholeByte = bits === 8 && shift % 8 === 0;
    for (let from = 0, to = channel; to < data.length; from += pixelBytes, to += 4) {
      if (mask === 0) data[to] = channel === 3 ? 255 : 0;
      else if (isWholeByte) data[to] = bytes[from + (shift >> 3)];
      else data[to] = toByte((bytes.readUIntLE(from, pixelBytes) & mask) >>> shift, bits);
    }
  });
}

function unpackBlocks(bytes: Buffer, blockBytes: number, decode: BlockDecoder, { width, height, data }: Bitmap): void {
  const pixels = new Uint8Array(64);
  for (let top = 0, at = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4, at += blockBytes) {
      decode(bytes, at, pixels);
      const rowBytes = 4 * Math.min(4, width - left);
      for (let y = 0; y < Math.min(4, height - top); y++)
        for (let i = 0, to = 4 * ((top + y) * width + left); i < rowBytes; i++) data[to + i] = pixels[16 * y + i];
    }
  }
}
