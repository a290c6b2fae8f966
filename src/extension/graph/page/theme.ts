import type { StylesheetJson } from 'cytoscape';

export const FONT_SIZE = 12;

const variable = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--vscode-${name}`);

export const background = (): string => variable('editor-background');
export const fontFamily = (): string => variable('font-family');

/** A theme's colours laid over the background, since Cytoscape ignores the alpha that many of them have. */
function colour(name: string, strength: number = 1): string {
  const pixel = new OffscreenCanvas(1, 1).getContext('2d')!;
  for (const fill of [background(), variable(name) || variable('foreground')]) {
    pixel.fillStyle = fill;
    pixel.fillRect(0, 0, 1, 1);
    pixel.globalAlpha = strength;
  }
  return `rgb(${pixel.getImageData(0, 0, 1, 1).data.slice(0, 3).join()})`;
}

export function themedStyle(): StylesheetJson {
  const text = { color: colour('editor-foreground'), 'font-family': fontFamily(), 'min-zoomed-font-size': 4 };
  const line = (name: string, strength?: number): object => ({
    'line-color': colour(name, strength),
    'target-arrow-color': colour(name, strength),
  });
  const tint = (name: string): object => ({ 'border-color': colour(name), 'background-color': colour(name, 0.14) });
  return [
    {
      selector: 'node',
      style: {
        ...text,
        shape: 'round-rectangle',
        width: 'data(width)',
        height: 'data(height)',
        label: 'data(label)',
        'font-size': FONT_SIZE,
        'line-height': 1.3,
        'text-wrap': 'wrap',
        'text-valign': 'center',
        'border-width': 1,
        'border-color': colour('foreground', 0.5),
        'background-color': colour('foreground', 0.06),
      },
    },
    { selector: 'node.main.primary', style: tint('charts-blue') },
    { selector: 'node.other', style: { ...tint('charts-purple'), shape: 'cut-rectangle' } },
    {
      selector: 'node.missing',
      style: { 'border-style': 'dashed', 'background-color': background(), 'font-style': 'italic' },
    },
    { selector: 'node.corner', style: { opacity: 0 } },
    { selector: 'node.current', style: { 'border-width': 3, 'border-color': colour('charts-yellow') } },
    {
      selector: 'edge',
      style: { ...line('foreground', 0.55), width: 1.3, 'curve-style': 'bezier', 'target-arrow-shape': 'triangle' },
    },
    {
      selector: 'edge.exclusive',
      style: { ...line('charts-red'), 'line-style': 'dashed', 'target-arrow-shape': 'none' },
    },
    // A real focus tree has so many mentions that they would hide its shape.
    { selector: 'edge.mention', style: { 'line-style': 'dotted', visibility: 'hidden' } },
    { selector: 'edge.near', style: { width: 2.2, 'z-index': 1, visibility: 'visible' } },
    { selector: 'edge.near.flow, edge.near.mention', style: line('charts-yellow') },
  ];
}
