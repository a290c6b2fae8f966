import cytoscape, { type NodeSingular } from 'cytoscape';
import type { Box, Drawing } from '../messages';
import { arrange, type Direction, nearestToward, type Point } from './layout';
import { background, FONT_SIZE, fontFamily, themedStyle } from './theme';

const MAX_TEXT_WIDTH = 220;
const MARGIN = 24;
/** Below this, labels cannot be read. */
const READABLE_ZOOM = 0.6;
const MAX_FITTED_ZOOM = 1.15;
/** Larger graphs always run left to right, where long names cost less room. */
const MAX_BOXES_TOP_DOWN = 30;
/** Browsers refuse much larger canvases. */
const MAX_IMAGE_SIDE = 8000;

/** The drawn graph: what is on it, which box is selected, and which part is in sight. */
export class Canvas {
  readonly cy: cytoscape.Core;
  private readonly ruler = new OffscreenCanvas(1, 1).getContext('2d')!;
  private drawn = '';
  private direction: Direction = 'LR';

  constructor(container: HTMLElement) {
    this.cy = cytoscape({
      container,
      minZoom: 0.02,
      maxZoom: 3,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
      userZoomingEnabled: false,
    });
    this.applyTheme();
  }

  get selected(): NodeSingular | undefined {
    return this.cy.nodes('.current').toArray()[0];
  }

  applyTheme(): void {
    this.cy.style(themedStyle());
  }

  /** Keeps the selection, and keeps it where it is on the screen. `mayTurn` lets it pick a direction anew. */
  draw(drawing: Drawing, mayTurn: boolean): void {
    const { cy, selected } = this;
    const anchor = selected && { key: selected.id(), ...selected.renderedPosition() };
    const shape = JSON.stringify([drawing.boxes.map((box) => ({ ...box, description: '' })), drawing.arrows]);
    if (shape !== this.drawn) this.replace(drawing, mayTurn);
    else for (const box of drawing.boxes) cy.$id(box.key).data({ box });
    this.drawn = shape;
    this.select(anchor?.key);
    const now = this.selected?.renderedPosition();
    if (anchor && now) cy.panBy({ x: anchor.x - now.x, y: anchor.y - now.y });
  }

  select(key: string | undefined): void {
    this.cy.elements().removeClass('current near');
    if (key !== undefined) this.cy.$id(key).addClass('current').connectedEdges().addClass('near');
  }

  /** Along the way that arrows run, it follows one if it can. */
  step(direction: Point): void {
    const { selected, cy } = this;
    const among = (nodes: cytoscape.NodeCollection, from: Point): string | undefined =>
      nearestToward(
        from,
        direction,
        nodes.map((node) => ({ key: node.id(), ...node.position() })),
      )?.key;
    if (!selected) this.select(this.start?.id());
    else {
      const linked =
        (direction.x !== 0) === (this.direction === 'LR')
          ? among(selected.neighborhood().nodes(), selected.position())
          : undefined;
      this.select(linked ?? among(cy.nodes(), selected.position()) ?? selected.id());
    }
    this.bringIntoSight();
  }

  /** The next box after the selection whose text holds `text`. */
  find(text: string, skipsSelection: boolean): boolean {
    const nodes = this.cy.nodes().toArray();
    const from = Math.max(0, nodes.findIndex((node) => node.hasClass('current')) + Number(skipsSelection));
    const holds = (node: NodeSingular): boolean =>
      (node.data('box') as Box).lines.join(' ').toLowerCase().includes(text.toLowerCase());
    const found = [...nodes.slice(from), ...nodes.slice(0, from)].find(holds);
    if (found) {
      this.select(found.id());
      this.bringIntoSight();
    }
    return found !== undefined;
  }

  fit(): void {
    const { cy } = this;
    cy.resize().fit(undefined, MARGIN);
    cy.zoom(Math.min(cy.zoom(), MAX_FITTED_ZOOM)).center();
  }

  /** All of it if that can be read, and otherwise the surroundings of the selection. */
  frame(): void {
    const { cy } = this;
    this.fit();
    if (cy.zoom() >= READABLE_ZOOM) return;
    cy.zoom(READABLE_ZOOM + 0.15).center(this.selected ?? this.start);
    // No empty space on one side while the graph runs off the other.
    const { x1, x2, y1, y2 } = cy.elements().renderedBoundingBox();
    const slack = (low: number, high: number, room: number): number =>
      high - low < room ? (room - low - high) / 2 : Math.min(0, MARGIN - low) + Math.max(0, room - MARGIN - high);
    cy.panBy({ x: slack(x1, x2, cy.width()), y: slack(y1, y2, cy.height()) });
  }

  zoomBy(factor: number, around: Point = { x: this.cy.width() / 2, y: this.cy.height() / 2 }): void {
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition: around });
  }

  /** The whole graph as a PNG, in base64. */
  image(): string {
    const { cy } = this;
    const key = this.selected?.id();
    const { x1, x2, y1, y2, w, h } = cy.elements().boundingBox();
    // Cytoscape crops to the elements, so two unseen ones make a margin.
    const corners = cy.add(
      [
        { x: x1 - MARGIN, y: y1 - MARGIN },
        { x: x2 + MARGIN, y: y2 + MARGIN },
      ].map((position) => ({
        data: { width: 1, height: 1, label: '' },
        classes: 'corner',
        position,
      })),
    );
    this.select(undefined);
    const png = cy.png({
      output: 'base64',
      full: true,
      bg: background(),
      scale: Math.min(2, MAX_IMAGE_SIDE / Math.max(w, h)),
    });
    corners.remove();
    this.select(key);
    return png;
  }

  /** Of the boxes that were asked for, the nearest to the top left, where the largest group begins. */
  private get start(): NodeSingular | undefined {
    const distance = (node: NodeSingular): number => 2 * node.position().x + node.position().y;
    return this.cy
      .nodes('.primary')
      .toArray()
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  private bringIntoSight(): void {
    const { cy, selected } = this;
    if (!selected) return;
    if (cy.zoom() < READABLE_ZOOM) cy.zoom(READABLE_ZOOM).center(selected);
    const { x1, x2, y1, y2 } = selected.renderedBoundingBox();
    if (x1 < 0 || y1 < 0 || x2 > cy.width() || y2 > cy.height()) cy.center(selected);
  }

  private replace(drawing: Drawing, mayTurn: boolean): void {
    const { cy, ruler } = this;
    ruler.font = `${FONT_SIZE}px ${fontFamily()}`;
    const looks = new Map(
      drawing.boxes.map(({ key, lines }) => {
        const shown = lines.map((line) => this.clip(line));
        const width = Math.max(...shown.map((line) => ruler.measureText(line).width)) + 24;
        return [key, { label: shown.join('\n'), width, height: 14 + 16 * shown.length }];
      }),
    );
    const layOut = (direction: Direction): Map<string, Point> =>
      arrange(drawing, (key) => looks.get(key)!, cy.width() / cy.height() || 1, direction);
    if (mayTurn) {
      const isSmall = drawing.boxes.length <= MAX_BOXES_TOP_DOWN;
      this.direction = isSmall && this.zoomToFit(layOut('TB')) > 1.15 * this.zoomToFit(layOut('LR')) ? 'TB' : 'LR';
    }
    const centres = layOut(this.direction);
    cy.elements().remove();
    cy.add([
      ...drawing.boxes.map((box) => ({
        data: { id: box.key, box, ...looks.get(box.key) },
        classes: box.isPrimary ? [box.role, 'primary'] : [box.role],
        position: centres.get(box.key),
      })),
      ...drawing.arrows.map(({ key, from, to, role, label }) => ({
        data: { id: key, source: from, target: to, label },
        classes: [role],
      })),
    ]);
  }

  private zoomToFit(centres: Map<string, Point>): number {
    const extent = (axis: 'x' | 'y'): number => Math.max(0, ...Array.from(centres.values(), (each) => each[axis]));
    const across = this.cy.width() / (extent('x') + MAX_TEXT_WIDTH / 2);
    return Math.min(MAX_FITTED_ZOOM, across, this.cy.height() / (extent('y') + MARGIN));
  }

  /** In the middle, because ids differ at their ends. */
  private clip(line: string): string {
    const letters = [...line];
    let shown = line;
    for (let half = Math.min(24, (letters.length - 1) >> 1); half > 1; half--) {
      if (this.ruler.measureText(shown).width <= MAX_TEXT_WIDTH) break;
      shown = [...letters.slice(0, half), '…', ...letters.slice(-half)].join('');
    }
    return shown;
  }
}
