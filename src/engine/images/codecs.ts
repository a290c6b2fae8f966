import { PNG } from 'pngjs';
import TgaLoader from 'tga-js';
import { type Bitmap, blankBitmap, checkSize } from './bitmap';
import { decodeDds } from './dds';

export const MAX_IMAGE_BYTES = 160 * 2 ** 20;
/** The PNG library unpacks an interlaced file without a bound, and a byte can unpack to a thousand. */
const MAX_INTERLACED_BYTES = 2 ** 19;

/** Goes by the bytes, since extensions lie. Throws a reason that follows "cannot be shown:". */
export function decodeImage(bytes: Buffer): Bitmap {
  const signature = bytes.toString('latin1', 0, 4);
  if (signature === 'DDS ') return decodeDds(bytes);
  if (signature === '\x89PNG' && bytes.length > 28) return decodePng(bytes);
  // TGA has no signature, but only a few values make sense for its palette flag and image type.
  if (bytes.length > 18 && bytes[1] <= 1 && [1, 2, 3, 9, 10, 11].includes(bytes[2])) return decodeTga(bytes);
  throw new Error(bytes.length === 0 ? 'it is empty' : 'it is not a DDS, TGA or PNG image');
}

/** What the libraries throw is of no use to a modder. */
function unlessDamaged(decode: () => Bitmap): Bitmap {
  try {
    return decode();
  } catch (error) {
    throw new Error('it is damaged', { cause: error });
  }
}

function decodePng(png: Buffer): Bitmap {
  checkSize(png.readUInt32BE(16), png.readUInt32BE(20));
  if (png[28] !== 0 && png.length > MAX_INTERLACED_BYTES) throw new Error('it is an interlaced PNG of over 0.5 MB');
  return unlessDamaged(() => PNG.sync.read(png));
}

function decodeTga(tga: Buffer): Bitmap {
  const [width, height] = [tga.readUInt16LE(12), tga.readUInt16LE(14)];
  checkSize(width, height);
  const longestRun = tga[2] > 8 ? 128 : 1;
  if (18 + (width * height * (tga[16] >> 3)) / longestRun > tga.length) throw new Error('it is cut short');
  return unlessDamaged(() => {
    const loader = new TgaLoader();
    loader.load(tga);
    return loader.getImageData(blankBitmap(width, height));
  });
}

/** Quick rather than small. */
export function toDataUri(bitmap: Bitmap): string {
  const png = PNG.sync.write(bitmap as PNG, { filterType: 0, deflateLevel: 1, deflateStrategy: 0 });
  return `data:image/png;base64,${png.toString('base64')}`;
}
