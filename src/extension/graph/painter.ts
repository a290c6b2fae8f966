/** A graph as SVG, in the colours of the editor's theme. A bundle of its own, so that the layout loads on use. */
import { escaped, rectangle, tag } from '../../engine/image-api';
import type { Box as Area, PageDrawing } from '../panel/messages';
import type { Arrow, Box, Drawing } from './drawing';
import { arrange, type Direction, type Point, type Size } from './layout';

const FONT_SIZE = 12;
const LINE_HEIGHT = 16;
const MAX_LETTERS = 34;
const MARGIN = 24;
const ARROWHEAD = 8;
/** Larger graphs always run left to right, where long names cost less room. */
const MAX_BOXES_TOP_DOWN = 30;

const themed = (name: string): string => `var(--vscode-${name})`;
export const PAPER = themed('editor-background');
const INK = themed('editor-foreground');

type Attributes = Record<string, string | number>;

const tint = (colour: string): Attributes => ({ stroke: colour, fill: colour, 'fill-opacity': 0.16 });
const BOXES = {
  primary: tint(themed('charts-blue')),
  main: { ...tint(INK), 'fill-opacity': 0.07, 'stroke-opacity': 0.5 },
  other: { ...tint(themed('charts-purple')), rx: 0 },
  missing: { stroke: INK, fill: 'none', 'stroke-opacity': 0.6, 'stroke-dasharray': '5 3' },
};
const GREY = { color: themed('descriptionForeground') };
const ARROWS: Record<Arrow['role'], Attributes> = {
  flow: GREY,
  alternative: { ...GREY, 'stroke-dasharray': '6 4' },
  exclusive: { class: 'excludes', color: themed('charts-red'), 'stroke-dasharray': '6 4' },
  mention: { ...GREY, 'stroke-dasharray': '1.5 3' },
};

const plate = (area: Area, look: Attributes): string => rectangle(area, { rx: 6, ...look });
const line = (d: string): string => tag('path', { d, fill: 'none', stroke: 'currentColor', 'stroke-width': 1.3 });

/** For the legend. */
export const SAMPLES = Object.fromEntries([
  ...Object.entries(BOXES).map(([name, look]) => [
    name,
    plate({ x: 1, y: 1, width: 24, height: 10 }, { rx: 3, ...look }),
  ]),
  ...Object.entries(ARROWS).map(([name, look]) => [name, tag('g', look, line('M0 6H26'))]),
]) as Record<keyof typeof BOXES | Arrow['role'], string>;

/** In the middle, because ids differ at their ends. */
function clipped(text: string): string {
  const letters = [...text];
  const half = MAX_LETTERS / 2 - 1;
  return letters.length > MAX_LETTERS ? [...letters.slice(0, half), '…', ...letters.slice(-half)].join('') : text;
}

/** An estimate that leaves room for a wide font, since the editor's is not known here. */
function sizeOf({ lines }: Box): Size {
  const ems = (letter: string): number =>
    /[mwMW\u2e80-\u{10ffff}]/u.test(letter)
      ? 1
      : /[ijlftr .,:']/.test(letter)
        ? 0.36
        : /\p{Lu}/u.test(letter)
          ? 0.7
          : 0.61;
  const widths = lines.map((text) => [...clipped(text)].reduce((sum, letter) => sum + ems(letter) * FONT_SIZE, 0));
  return { width: Math.ceil(Math.max(...widths)) + 20, height: 14 + LINE_HEIGHT * lines.length };
}

function drawBox(box: Box, area: Area, index: number): string {
  const look = BOXES[box.role === 'main' && box.isPrimary ? 'primary' : box.role];
  const texts = box.lines.map((text, row) =>
    tag('text', { x: area.x + area.width / 2, y: area.y + 19 + row * LINE_HEIGHT }, escaped(clipped(text))),
  );
  const parts = [
    tag('title', {}, escaped(descriptionOf(box))),
    plate(area, { rx: look === BOXES.other ? 0 : 6, fill: PAPER }),
    plate(area, look),
    ...texts,
    plate(area, { class: 'outline', fill: 'none' }),
  ];
  return tag('g', { 'data-item': index, 'font-style': box.role === 'missing' ? 'italic' : undefined }, parts.join(''));
}

const descriptionOf = ({ lines, description }: Box): string =>
  [...new Set([...lines, ...description.split(' · ')])].join(' · ');

/** The middle of the side that `toward` points at. */
const sideOf = ({ x, y, width, height }: Area, toward: Point): Point => ({
  x: x + (width * (1 + toward.x)) / 2,
  y: y + (height * (1 + toward.y)) / 2,
});

/** The way in which a line leaves `from`: along the graph if the boxes are apart that way, and else across it. */
function wayBetween(from: Area, to: Area, direction: Direction): Point {
  const x = Number(to.x > from.x + from.width) - Number(from.x > to.x + to.width);
  const y = Number(to.y > from.y + from.height) - Number(from.y > to.y + to.height);
  return (direction === 'LR' ? x !== 0 : y === 0) ? { x, y: 0 } : { x: 0, y };
}

function drawArrow({ role, label }: Arrow, from: Area, to: Area, direction: Direction, index: number): string {
  const isLoop = from === to;
  const out = isLoop ? { x: 1, y: 0 } : wayBetween(from, to, direction);
  const back = isLoop ? { x: 0, y: -1 } : { x: -out.x, y: -out.y };
  const start = sideOf(from, out);
  const tip = isLoop ? { x: to.x + to.width - 12, y: to.y } : sideOf(to, back);
  const bend = isLoop ? 22 : Math.abs(out.x * (tip.x - start.x) + out.y * (tip.y - start.y)) / 2;
  const at = (point: Point, way: Point, along: number, across: number = 0): string =>
    `${Math.round(point.x + way.x * along + way.y * across)} ${Math.round(point.y + way.y * along + way.x * across)}`;
  const head = role === 'exclusive' ? 0 : ARROWHEAD;
  const d = `M${at(start, out, 0)}C${at(start, out, bend)} ${at(tip, back, bend + head / 2)} ${at(tip, back, head)}`;
  const point = `M${at(tip, back, 0)}L${at(tip, back, head, 4)}L${at(tip, back, head, -4)}Z`;
  const parts = [
    tag('title', {}, escaped(label)),
    tag('path', { d, fill: 'none', stroke: 'transparent', 'stroke-width': 9, 'stroke-dasharray': 'none' }),
    line(d),
    head ? tag('path', { d: point, fill: 'currentColor' }) : '',
  ];
  // A real focus tree has so many mentions that they would hide its shape. The page shows those of the selection.
  const visibility = role === 'mention' ? 'hidden' : undefined;
  return tag('g', { 'data-link': index, ...ARROWS[role], visibility }, parts.join(''));
}

function boundsOf(areas: Area[]): Area {
  const far = (axis: 'x' | 'y', side: 'width' | 'height'): number =>
    Math.max(0, ...areas.map((area) => area[axis] + area[side]));
  return { x: -MARGIN, y: -MARGIN, width: far('x', 'width') + 2 * MARGIN, height: far('y', 'height') + 2 * MARGIN };
}

/** Paints one graph again and again as it is edited. It keeps its direction, and its layout while that holds. */
export class GraphPainter {
  private direction?: Direction;
  private laidOut?: { shape: string; areas: Map<string, Area> };

  constructor(private readonly stage: Size) {}

  paint(drawing: Drawing): Pick<PageDrawing, 'bounds' | 'markup' | 'items' | 'links'> {
    const { boxes, arrows } = drawing;
    const shape = JSON.stringify([boxes.map((box) => [box.key, sizeOf(box)]), arrows.map(({ key }) => key)]);
    const direction = this.direction ?? this.bestDirection(drawing);
    if (boxes.length > 0) this.direction = direction;
    if (this.laidOut?.shape !== shape) this.laidOut = { shape, areas: this.layOut(drawing, direction) };
    const { areas } = this.laidOut;
    const areaOf = (key: string): Area => areas.get(key) as Area;
    const parts = [
      ...arrows.map((arrow, index) => drawArrow(arrow, areaOf(arrow.from), areaOf(arrow.to), direction, index)),
      ...boxes.map((box, index) => drawBox(box, areaOf(box.key), index)),
    ];
    const text = { 'font-family': themed('font-family'), 'font-size': FONT_SIZE, 'text-anchor': 'middle', fill: INK };
    return {
      bounds: boundsOf([...areas.values()]),
      markup: tag('g', text, parts.join('')),
      items: boxes.map((box) => ({
        id: box.key,
        label: box.lines.join(' '),
        description: descriptionOf(box),
        ...areaOf(box.key),
      })),
      links: arrows.map(({ key, from, to }) => ({ id: key, from, to })),
    };
  }

  private layOut(drawing: Drawing, direction: Direction): Map<string, Area> {
    const sizes = new Map(drawing.boxes.map((box) => [box.key, sizeOf(box)]));
    const centres = arrange(drawing, (key) => sizes.get(key) as Size, this.stage.width / this.stage.height, direction);
    return new Map(
      Array.from(sizes, ([key, size]) => {
        const { x, y } = centres.get(key) as Point;
        return [key, { x: x - size.width / 2, y: y - size.height / 2, ...size }];
      }),
    );
  }

  /** Top down only where that shows it clearly larger. */
  private bestDirection(drawing: Drawing): Direction {
    const scale = (direction: Direction): number => {
      const { width, height } = boundsOf([...this.layOut(drawing, direction).values()]);
      return Math.min(1.15, this.stage.width / width, this.stage.height / height);
    };
    return drawing.boxes.length <= MAX_BOXES_TOP_DOWN && scale('TB') > 1.15 * scale('LR') ? 'TB' : 'LR';
  }
}
