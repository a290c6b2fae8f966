import { rectangle, tag } from '../../images/svg';
import type { Handle, Switches } from '../../model/diagram';
import { numberOf, pointOf } from '../../model/numbers';
import { type Box, type Measure, positionKeyOf, type WindowElement } from '../../model/windows';
import type { Art, Canvas } from './canvas';
import { shownText } from './shown-text';

export const measureOn =
  (canvas: Canvas): Measure =>
  (name) => {
    const art = canvas.art(name);
    if (typeof art === 'string') return undefined;
    const { size, border } = art.sprite;
    const { width, height } = size?.x && size.y ? { width: size.x, height: size.y } : art;
    return { width, height, stretches: border !== undefined };
  };

/** The corners keep their size, and the edges and the middle stretch. */
function drawCorneredTile(canvas: Canvas, art: Art, box: Box): string {
  const bands = (border: number, source: number, start: number, target: number): number[][] => {
    const edge = Math.max(0, Math.min(border, (source - 1) / 2, target / 2));
    return [
      [0, edge, start, edge],
      [edge, source - 2 * edge, start + edge, target - 2 * edge],
      [source - edge, edge, start + target - edge, edge],
    ].filter((band) => band[3] > 0);
  };
  const whole = canvas.picture(art, { ...art, x: 0, y: 0 });
  const rows = bands(art.sprite.border?.y ?? 0, art.height, box.y, box.height);
  return bands(art.sprite.border?.x ?? 0, art.width, box.x, box.width)
    .flatMap(([left, across, x, width]) =>
      rows.map(([top, down, y, height]) =>
        tag(
          'svg',
          { x, y, width, height, viewBox: `${left} ${top} ${across} ${down}`, preserveAspectRatio: 'none' },
          whole,
        ),
      ),
    )
    .join('');
}

function drawSprite(canvas: Canvas, element: WindowElement): string {
  const { sprite, statement } = element;
  if (!sprite) return '';
  const art = canvas.art(sprite, Math.floor(numberOf(canvas.project, statement.all('frame')[0]) ?? 1));
  if (typeof art === 'string') return canvas.placeholder(sprite, art, element);
  return art.sprite.border ? drawCorneredTile(canvas, art, element) : canvas.picture(art, element);
}

/** The games' fonts are bitmaps, whose names hold their height. Without a colour, text is white with a dark edge. */
function drawText(canvas: Canvas, element: WindowElement, text: string, colour: string | undefined): string {
  if (!text) return '';
  const { statement, kind } = element;
  const font = statement.valueAt('font') ?? statement.valueAt('buttonFont') ?? '';
  const size = 0.72 * Number(/[1-6]\d/.exec(font)?.[0] ?? 18);
  const format = statement.valueAt('format') ?? (kind === 'text' ? 'left' : 'center');
  const align = /cent/i.test(format) ? 'middle' : /right/i.test(format) ? 'end' : 'start';
  const box = { ...element, width: element.width || 400 };
  const lines = canvas.text(text, box, { size, align, fromTop: kind === 'text', colour: colour ?? '#fff' });
  const edge = { stroke: '#111', 'stroke-width': 2.5, 'stroke-linejoin': 'round', 'paint-order': 'stroke' };
  return colour ? lines : tag('g', edge, lines);
}

function handleOf({ project }: Canvas, { statement }: WindowElement): Handle {
  const within = positionKeyOf(statement);
  const { x, y } = pointOf(project, statement.all(within)[0]);
  return { block: statement, within, x: { key: 'x', value: x, pixels: 1 }, y: { key: 'y', value: y, pixels: 1 } };
}

/** Without its children. */
export function drawElement(canvas: Canvas, element: WindowElement, textColour?: string): string {
  const { name, statement, kind } = element;
  const key = statement.valueAt('buttonText') ?? statement.valueAt('text');
  const text = key ? shownText(canvas.project, key) : '';
  const isFrame = kind === 'list' || kind === 'container';
  const frame = isFrame
    ? rectangle(element, { fill: 'none', stroke: canvas.palette.faint, 'stroke-opacity': 0.4 })
    : '';
  const markup = frame + drawSprite(canvas, element) + drawText(canvas, element, text, textColour);
  return canvas.item(name, text || name, statement, element, handleOf(canvas, element), markup);
}

/** The containers straight inside it can be switched off, since tabs lie on top of each other. */
export function drawWindow(canvas: Canvas, window: WindowElement, switches: Switches): string {
  const draw = (element: WindowElement): string => {
    const own = drawElement(canvas, element);
    const inside = element.children.map(draw).join('');
    const { x, y, width, height } = element;
    const isClipped = inside && width > 0 && height > 0 && /^yes$/i.test(element.statement.valueAt('clipping') ?? '');
    return (
      own + (isClipped ? tag('svg', { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` }, inside) : inside)
    );
  };
  return draw({
    ...window,
    children: window.children.filter(({ kind, name }) => kind !== 'container' || switches(name, true)),
  });
}
