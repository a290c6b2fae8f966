import { rectangle, tag } from '../../images/svg';
import type { Diagram, DiagramNode } from '../../model/diagram';
import type { Box } from '../../model/windows';
import type { Canvas } from './canvas';
import { drawElement } from './draw-window';
import { shownText } from './shown-text';

const PLATE_HEIGHT = 32;
const NAME_HEIGHT = 15;
const SMALL_NAME_HEIGHT = 21;
/** A narrower card has its name in small print, at the bottom. */
const WIDE_CARD = 100;

function drawIcon(canvas: Canvas, { icons }: DiagramNode, box: Box): string {
  const name = icons.find((each) => typeof canvas.art(each) !== 'string') ?? icons[0] ?? '';
  const art = canvas.art(name);
  if (typeof art === 'string') {
    const inset = {
      x: box.x + 3,
      y: box.y + 3,
      width: Math.max(0, box.width - 6),
      height: Math.max(0, box.height - 9),
    };
    return canvas.placeholder(name, art, inset);
  }
  const scale = Math.min(1, box.width / art.width, box.height / art.height);
  const [width, height] = [art.width * scale, art.height * scale];
  return canvas.picture(art, {
    x: box.x + (box.width - width) / 2,
    y: box.y + (box.height - height) / 2,
    width,
    height,
  });
}

function drawNode(canvas: Canvas, node: DiagramNode): string {
  const { x, y, width, height, shape } = node;
  const label = shownText(canvas.project, node.title);
  const plate = (box: Box): string =>
    rectangle(box, { rx: 4, fill: canvas.palette.plate, stroke: canvas.palette.faint });
  let markup: string;
  if (shape === 'badge') {
    const name = { x, y: y + height - PLATE_HEIGHT, width, height: PLATE_HEIGHT };
    const icon = { x: x + width / 2 - 50, y, width: 100, height: height - PLATE_HEIGHT + 6 };
    markup = drawIcon(canvas, node, icon) + plate(name) + canvas.text(label, name, { size: width < 150 ? 11.5 : 13 });
  } else if (shape === 'row') {
    const name = { x: x + height + 4, y, width: width - height - 8, height };
    const icon = drawIcon(canvas, node, { x, y, width: height, height });
    markup = plate(node) + icon + canvas.text(label, name, { size: 13, align: 'start' });
  } else if (width < WIDE_CARD) {
    const name = { x, y: y + height - SMALL_NAME_HEIGHT, width, height: SMALL_NAME_HEIGHT };
    const icon = drawIcon(canvas, node, { x, y, width, height: Math.max(0, name.y - y) });
    markup = plate(node) + icon + canvas.text(label, name, { size: 9 });
  } else {
    const icon = drawIcon(canvas, node, { x, y: y + NAME_HEIGHT, width, height: Math.max(0, height - NAME_HEIGHT) });
    markup = plate(node) + icon + canvas.text(label, { x, y: y + 1, width, height: NAME_HEIGHT }, { size: 11 });
  }
  return canvas.item(node.id, label, node.statement, node, node.handle, markup);
}

const middleX = ({ x, width }: Box): number => x + width / 2;
const middleY = ({ y, height }: Box): number => y + height / 2;

/** It turns in the gap after the node that it leaves: below it, or else beside it. */
function route(from: DiagramNode, to: DiagramNode): string {
  const gap = to.y - from.y - from.height;
  if (gap >= 0 && from.shape !== 'row')
    return `M${middleX(from)} ${from.y + from.height}v${Math.min(gap / 2, 22)}H${middleX(to)}V${to.y}`;
  const [start, end] = from.x < to.x ? [from.x + from.width, to.x] : [from.x, to.x + to.width];
  return `M${start} ${middleY(from)}h${Math.sign(end - start) * Math.min(Math.abs(end - start) / 2, 28)}V${middleY(to)}H${end}`;
}

function drawExclusion(canvas: Canvas, left: Box, right: Box): string {
  const [x, y] = [(middleX(left) + middleX(right)) / 2, (middleY(left) + middleY(right)) / 2];
  const inset = Math.min(52, (middleX(right) - middleX(left)) / 2);
  const line = `M${middleX(left) + inset} ${middleY(left)}L${middleX(right) - inset} ${middleY(right)}`;
  const cross = `M${x - 6} ${y - 6}l12 12m0 -12l-12 12`;
  return tag('path', { class: 'excludes', d: line + cross, stroke: canvas.palette.exclusion });
}

export function drawDiagram(canvas: Canvas, { nodes, captions = [], backdrop = [] }: Diagram): string {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const drawn = (ids: string[]): DiagramNode[] => ids.flatMap((id) => byId.get(id) ?? []);
  const links = nodes.flatMap((node) => [
    ...node.prerequisites.flatMap((list) => {
      const style = list.length > 1 ? { class: 'needs-one', 'stroke-dasharray': '6 5' } : { class: 'needs' };
      return drawn(list).map((parent) => tag('path', { d: route(parent, node), ...style }));
    }),
    ...drawn(node.excludes)
      .filter((other) => node.id < other.id || !other.excludes.includes(node.id))
      .map((other) => (node.x < other.x ? drawExclusion(canvas, node, other) : drawExclusion(canvas, other, node))),
  ]);
  return [
    ...backdrop.map((element) => drawElement(canvas, element, canvas.palette.faint)),
    ...captions.map(({ text, x, y }) =>
      canvas.text(text, { x, y, width: 260, height: 24 }, { size: 20, align: 'start' }),
    ),
    tag('g', { fill: 'none', stroke: canvas.palette.link, 'stroke-width': 2.5 }, links.join('')),
    ...nodes.map((node) => drawNode(canvas, node)),
  ].join('');
}
