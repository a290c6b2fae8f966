/** What the panel's page and the extension say to each other. The page names things by id, and never a file. */

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The markup has a `<g data-item>` with its index. */
export interface PageItem extends Box {
  id: string;
  label: string;
  /** The pixels by which it can be moved along each axis. */
  step?: { x: number; y: number };
  /** What the line under the drawing says of it, in place of its label and id. */
  description?: string;
}

/** A line between two items that can be clicked. The markup has a `<g data-link>` with its index. */
interface PageLink {
  id: string;
  from: string;
  to: string;
}

interface PageButton {
  id: string;
  label: string;
  title?: string;
  /** It acts on the selection, and this key or a double click does the same. */
  itemKey?: string;
}

export interface PageDrawing {
  /** The page keeps its place for as long as this stays the same. */
  view: number;
  bounds: Box;
  /** The colour around the drawing. */
  paper: string;
  markup: string;
  pictures: Record<string, string>;
  items: PageItem[];
  links?: PageLink[];
  /** Items lie inside each other, and leave no free place to pan by. */
  isNested?: boolean;
  /** The script gives no positions. So it opens whole, and the selection holds still when the rest is arranged anew. */
  isArranged?: boolean;
  zoomSensitivity?: number;
  choice?: { label: string; options: string[]; value: string };
  switches?: { name: string; isOn: boolean }[];
  buttons?: PageButton[];
  /** Each sample is SVG of 26 × 12 pixels. */
  legend: { sample: string; text: string }[];
  summary: string;
  /** Shown on pointing at the summary. */
  details?: string;
  /** Says what the keys do. */
  keys: string;
}

export interface Problem {
  /** An index into the drawing's items. */
  item: number;
  isError: boolean;
  message: string;
}

export type ToPage =
  | { type: 'drawing'; drawing: PageDrawing; select?: string }
  /** The last drawing stays, faded. */
  | { type: 'failure'; summary: string }
  | { type: 'problems'; problems: Problem[] }
  | { type: 'select'; item: string };

/** What only the maker of a drawing can answer. */
export type Action =
  | { type: 'choose'; value: string }
  | { type: 'switch'; name: string; isOn: boolean }
  | { type: 'press'; button: string; item?: string }
  | { type: 'move'; item: string; by: { x: number; y: number }; takeFocus: boolean };

export type FromPage =
  | Action
  | { type: 'ready'; width: number; height: number }
  | { type: 'open'; id: string; takeFocus: boolean }
  | { type: 'export'; png: string };
