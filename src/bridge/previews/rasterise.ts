/** A bundle of its own: the renderer loads only when a PNG is made. It finds its WebAssembly and font beside itself. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { PNG } from 'pngjs';

/** Unfiltered, textured art would be twice as large, and trying every filter is slow. */
const FILTER_UP = 2;

let font: Promise<Buffer> | undefined;

async function load(): Promise<Buffer> {
  await initWasm(await readFile(join(__dirname, 'resvg.wasm')));
  return readFile(join(__dirname, 'preview-font.ttf'));
}

export async function rasterise(svg: string, background: string): Promise<Buffer> {
  const fontBuffers = [await (font ??= load())];
  const renderer = new Resvg(svg, { background, font: { fontBuffers } });
  try {
    const image = renderer.render();
    const { width, height, pixels } = image;
    image.free();
    // Node's own deflate is quicker than the renderer's. The background is opaque, so no pixel is premultiplied.
    const data = Buffer.from(pixels.buffer, pixels.byteOffset, pixels.length);
    return PNG.sync.write({ width, height, data } as PNG, {
      filterType: FILTER_UP,
      deflateLevel: 1,
      deflateStrategy: 0,
    });
  } finally {
    renderer.free();
  }
}
