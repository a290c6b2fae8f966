import { Graph, layout } from '@dagrejs/dagre';
import type { Arrow, Drawing } from './drawing';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

interface Island extends Size {
  centres: Map<string, Point>;
}

/** The way that arrows run: left to right, or top to bottom. */
export type Direction = 'LR' | 'TB';

const GAP = 28;

const leads = ({ role }: Arrow): boolean => role === 'flow' || role === 'alternative';

/** The centre of each box. Connected boxes are ranked; unconnected groups fill a page of `aspect`. */
export function arrange(
  drawing: Drawing,
  sizeOf: (key: string) => Size,
  aspect: number,
  direction: Direction,
): Map<string, Point> {
  const islands = groups(drawing)
    .map((keys) => rank(keys, drawing, sizeOf, direction))
    .sort((a, b) => b.centres.size - a.centres.size);
  const area = islands.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const pageHeight = Math.max(Math.sqrt(area / aspect), ...islands.map(({ height }) => height));
  const centres = new Map<string, Point>();
  let [left, top, columnWidth] = [0, 0, 0];
  for (const island of islands) {
    if (top > 0 && top + island.height / 2 > pageHeight)
      [left, top, columnWidth] = [left + columnWidth + 2 * GAP, 0, 0];
    for (const [key, { x, y }] of island.centres) centres.set(key, { x: left + x, y: top + y });
    top += island.height + GAP;
    columnWidth = Math.max(columnWidth, island.width);
  }
  return centres;
}

function groups({ boxes, arrows }: Drawing): Set<string>[] {
  const groupOf = new Map(boxes.map(({ key }) => [key, new Set([key])]));
  for (const { from, to } of arrows.filter(leads)) {
    const [kept, merged] = [groupOf.get(from)!, groupOf.get(to)!];
    if (kept !== merged) for (const key of merged) groupOf.set(key, kept.add(key));
  }
  return [...new Set(groupOf.values())];
}

function rank(keys: Set<string>, { arrows }: Drawing, sizeOf: (key: string) => Size, rankdir: Direction): Island {
  const graph = new Graph().setGraph({ rankdir, nodesep: 16, edgesep: 6, ranksep: 48 });
  for (const key of keys) graph.setNode(key, { ...sizeOf(key) });
  for (const { from, to } of arrows.filter(leads)) if (from !== to && keys.has(from)) graph.setEdge(from, to, {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, centres: new Map(Array.from(keys, (key) => [key, graph.node(key) as Point])) };
}
