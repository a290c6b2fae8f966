import type { Drawing } from '../../lsp/contract';

export type Region = Drawing['bounds'];

/** An item's group, which ends with its outline. */
const ITEM = /<g id="[^"]*" data-item="(\d+)">.*?class="outline"[^>]*><\/g>/gs;

/** How far an item's text may run out of its box, as its width is estimated. A box without a width counts as 400. */
const textReach = ({ width }: Region): number => (width || 400) + 100;

export const touches = (region: Region, { x, y, width, height }: Region, reach: number = 0): boolean =>
  x + width + reach >= region.x &&
  x - reach <= region.x + region.width &&
  y + height + reach >= region.y &&
  y - reach <= region.y + region.height;

/** The renderer shapes every text that it is given, also outside the image. */
function croppedTo(region: Region, drawing: Drawing): Drawing {
  const kept = (markup: string, index: string): string => {
    const item = drawing.items[Number(index)];
    return touches(region, item, textReach(item)) ? markup : '';
  };
  return { ...drawing, markup: drawing.markup.replace(ITEM, kept) };
}

/** A drawing, or a region of it, as a file that needs no other. */
export function svgOf({ bounds, markup, pictures }: Drawing, { x, y, width, height }: Region = bounds): string {
  const frame = `width="${width}" height="${height}" viewBox="${x} ${y} ${width} ${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame}><defs>${Object.values(pictures).join('')}</defs>${markup}</svg>\n`;
}

/** Scaled down, if need be, until no side is longer than `longestSide`. */
export async function pngOf(drawing: Drawing, region: Region, longestSide: number): Promise<Buffer> {
  const { rasterise } = await import('./rasterise');
  const scale = Math.min(1, longestSide / Math.max(region.width, region.height));
  const [width, height] = [region.width, region.height].map((side) => Math.max(1, Math.round(side * scale)));
  const svg = svgOf(croppedTo(region, drawing), region).replace(
    /width="[^"]*" height="[^"]*"/,
    `width="${width}" height="${height}"`,
  );
  return rasterise(svg, drawing.palette.paper);
}
