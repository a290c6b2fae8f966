import type { Box } from '../messages';
import type { Point } from './viewport';

const MOST = { width: 220, height: 130 };

/** All of a drawing in a corner, while only a part of it is in sight. A click or a drag on it goes there. */
export class Minimap {
  private bounds?: Box;

  constructor(
    private readonly svg: SVGSVGElement,
    goTo: (point: Point) => void,
  ) {
    const follow = ({ clientX, clientY }: PointerEvent): void =>
      goTo(new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse()));
    svg.onpointerdown = (event) => {
      event.stopPropagation();
      svg.setPointerCapture(event.pointerId);
      follow(event);
    };
    svg.onpointermove = (event) => svg.hasPointerCapture(event.pointerId) && follow(event);
  }

  show(bounds: Box, items: Box[]): void {
    this.bounds = bounds;
    const scale = Math.min(MOST.width / bounds.width, MOST.height / bounds.height);
    this.svg.setAttribute('viewBox', `${bounds.x} ${bounds.y} ${bounds.width} ${bounds.height}`);
    for (const side of ['width', 'height'] as const) this.svg.setAttribute(side, String(bounds[side] * scale));
    const outlines = items.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`);
    this.svg.firstElementChild?.setAttribute('d', outlines.join(''));
  }

  showSight(sight: Box): void {
    const { bounds = sight } = this;
    const covers = (axis: 'x' | 'y', side: 'width' | 'height'): boolean =>
      sight[axis] <= bounds[axis] + 1 && sight[axis] + sight[side] >= bounds[axis] + bounds[side] - 1;
    this.svg.classList.toggle('needed', !covers('x', 'width') || !covers('y', 'height'));
    for (const [name, value] of Object.entries(sight)) this.svg.lastElementChild?.setAttribute(name, String(value));
  }
}
