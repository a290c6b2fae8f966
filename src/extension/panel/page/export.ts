import type { PageDrawing } from '../messages';

/** Browsers refuse much larger canvases. */
const LONGEST_SIDE = 8000;

/** The whole drawing as a PNG, in base64. The page's style sheet has no part in it, so nothing shows as selected. */
export async function pngOf(svg: Element, { bounds, paper }: PageDrawing): Promise<string> {
  const scale = Math.min(2, LONGEST_SIDE / Math.max(bounds.width, bounds.height));
  const [width, height] = [bounds.width, bounds.height].map((side) => Math.ceil(side * scale));
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const frame = { width, height, viewBox: `${bounds.x} ${bounds.y} ${bounds.width} ${bounds.height}` };
  for (const [name, value] of Object.entries(frame)) copy.setAttribute(name, String(value));
  copy.lastElementChild?.removeAttribute('transform');
  // The editor sets a theme's colours as variables on the root.
  copy.style.cssText = document.documentElement.style.cssText;
  copy.style.background = paper;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.drawImage(image, 0, 0);
  return canvas.toDataURL().split(',')[1];
}
