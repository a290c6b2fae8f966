import type { Box } from '../messages';

export type Point = Pick<Box, 'x' | 'y'>;

/** Below this, names cannot be read. */
const LEGIBLE_SCALE = 0.7;

export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

/** Which part of the drawing the stage shows. */
export class Viewport {
  /** The point of the drawing in the middle of the stage. */
  private centre: Point = { x: 0, y: 0 };
  private scale = 1;

  constructor(
    private readonly stage: HTMLElement,
    private readonly content: Element,
    private readonly onMove: (sight: Box) => void,
  ) {
    new ResizeObserver(() => this.apply()).observe(stage);
  }

  pointAt({ clientX, clientY }: MouseEvent): Point {
    const middle = centreOf(this.stage.getBoundingClientRect());
    return {
      x: this.centre.x + (clientX - middle.x) / this.scale,
      y: this.centre.y + (clientY - middle.y) / this.scale,
    };
  }

  panBy({ x, y }: Point): void {
    this.centre = { x: this.centre.x + x, y: this.centre.y + y };
    this.apply();
  }

  centreOn({ x, y }: Point): void {
    this.centre = { x, y };
    this.apply();
  }

  /** `fixed` stays where it is on the screen. */
  zoomBy(factor: number, fixed: Point = this.centre): void {
    const scale = Math.min(8, Math.max(0.01, this.scale * factor));
    const share = 1 - this.scale / scale;
    this.scale = scale;
    this.panBy({ x: (fixed.x - this.centre.x) * share, y: (fixed.y - this.centre.y) * share });
  }

  fit(bounds: Box): void {
    this.scale = Math.min(1, this.stage.clientWidth / bounds.width, this.stage.clientHeight / bounds.height) || 1;
    this.centre = centreOf(bounds);
    this.apply();
  }

  /** All of it if that is legible, else the part around `first`. */
  open(bounds: Box, first: Box = bounds): void {
    this.fit(bounds);
    if (this.scale >= LEGIBLE_SCALE) return;
    this.scale = LEGIBLE_SCALE;
    const { x, y } = this.reach;
    // No empty space on one side while the drawing runs off the other.
    const within = (wanted: number, start: number, length: number, reach: number): number =>
      length < 2 * reach ? start + length / 2 : Math.min(start + length - reach, Math.max(start + reach, wanted));
    const target = centreOf(first);
    this.centre = { x: within(target.x, bounds.x, bounds.width, x), y: within(target.y, bounds.y, bounds.height, y) };
    this.apply();
  }

  /** Centres on a box that is out of sight, and with `closely` on one that is too small to read. */
  reveal(box: Box, closely: boolean = false): void {
    const target = centreOf(box);
    const isSeen = (['x', 'y'] as const).every((axis) => Math.abs(target[axis] - this.centre[axis]) < this.reach[axis]);
    if (isSeen && (!closely || this.scale >= LEGIBLE_SCALE)) return;
    if (closely) this.scale = Math.max(this.scale, LEGIBLE_SCALE);
    this.centre = target;
    this.apply();
  }

  /** From the middle to the edges, in the drawing's pixels. */
  private get reach(): Point {
    return { x: this.stage.clientWidth / 2 / this.scale, y: this.stage.clientHeight / 2 / this.scale };
  }

  private apply(): void {
    const { centre, reach, scale } = this;
    this.content.setAttribute('transform', `scale(${scale}) translate(${reach.x - centre.x} ${reach.y - centre.y})`);
    this.onMove({ x: centre.x - reach.x, y: centre.y - reach.y, width: 2 * reach.x, height: 2 * reach.y });
  }
}
