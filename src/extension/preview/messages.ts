/** What the preview's page and the extension say to each other. The page names items by id, and never a file. */

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PageItem extends Box {
  id: string;
  label: string;
  step?: { x: number; y: number };
}

export interface PageDrawing {
  id: string;
  kind: string;
  ids: string[];
  bounds: Box;
  palette: Record<string, string>;
  markup: string;
  pictures: Record<string, string>;
  items: PageItem[];
  switches: { name: string; isOn: boolean }[];
}

export interface Problem {
  /** An index into the drawing's items. */
  item: number;
  isError: boolean;
  message: string;
}

export type ToPage =
  | { type: 'drawing'; drawing: PageDrawing; summary: string; details: string }
  /** The last drawing stays, faded. */
  | { type: 'failure'; summary: string }
  | { type: 'problems'; problems: Problem[] }
  | { type: 'select'; item: string };

export type FromPage =
  | { type: 'ready' }
  | { type: 'choose'; id: string }
  | { type: 'switch'; name: string; isOn: boolean }
  | { type: 'open'; item: string; takeFocus: boolean }
  | { type: 'move'; item: string; by: { x: number; y: number }; takeFocus: boolean };
