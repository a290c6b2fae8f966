/** Rows from the top, four bytes to a pixel: red, green, blue and alpha. */
export interface Bitmap {
  width: number;
  height: number;
  data: Buffer;
}

const MOST_PIXELS = 8192 * 4096;

/** Call it with a header's claim, before anything is allocated. */
export function checkSize(width: number, height: number): void {
  if (width === 0 || height === 0) throw new Error('it has no pixels');
  if (width * height > MOST_PIXELS)
    throw new Error(`it has ${width} × ${height} pixels, and the limit is as many as 8192 × 4096`);
}

export const blankBitmap = (width: number, height: number): Bitmap => ({
  width,
  height,
  data: Buffer.alloc(width * height * 4),
});

/** One of `count` equal columns, from 1. */
export function frameOf(strip: Bitmap, frame: number, count: number): Bitmap {
  if (count < 2 || count > strip.width) return strip;
  const cut = blankBitmap(Math.floor(strip.width / count), strip.height);
  const left = Math.floor(((Math.min(Math.max(frame, 1), count) - 1) * strip.width) / count);
  for (let y = 0; y < cut.height; y++) {
    const from = (y * strip.width + left) * 4;
    strip.data.copy(cut.data, y * cut.width * 4, from, from + cut.width * 4);
  }
  return cut;
}

/** Averages squares of pixels until at most so many are left. Transparent pixels lend no colour. */
export function shrunk(source: Bitmap, mostPixels: number): Bitmap {
  let step = Math.ceil(Math.sqrt((source.width * source.height) / mostPixels));
  while (Math.ceil(source.width / step) * Math.ceil(source.height / step) > mostPixels) step++;
  if (step < 2) return source;
  const small = blankBitmap(Math.ceil(source.width / step), Math.ceil(source.height / step));
  const { data, width, height } = source;
  for (let top = 0, to = 0; top < height; top += step) {
    for (let left = 0; left < width; left += step, to += 4) {
      let [red, green, blue, alpha, count] = [0, 0, 0, 0, 0];
      for (let y = top; y < Math.min(top + step, height); y++) {
        for (let x = left; x < Math.min(left + step, width); x++, count++) {
          const at = (y * width + x) * 4;
          red += data[at] * data[at + 3];
          green += data[at + 1] * data[at + 3];
          blue += data[at + 2] * data[at + 3];
          alpha += data[at + 3];
        }
      }
      if (alpha > 0) small.data.set([red / alpha, green / alpha, blue / alpha, alpha / count], to);
    }
  }
  return small;
}

/** Widens a channel to 8 bits by repeating its bits, so that the largest value becomes 255. */
export function toByte(value: number, bits: number): number {
  if (bits >= 8) return value >>> (bits - 8);
  let byte = value << (8 - bits);
  for (let filled = bits; filled < 8; filled *= 2) byte |= byte >> filled;
  return byte;
}
