/** What the extension and the graph's page say to each other. The page knows keys, and never a path to open. */

export const MAX_DEPTH = 8;

export interface Box {
  key: string;
  /** Its localised title, if it has one, then its id. */
  lines: string[];
  /** `main`: of the kind that the graph is about. `missing`: no loaded file defines it. */
  role: 'main' | 'other' | 'missing';
  /** What the graph was asked for, not a neighbour. */
  isPrimary: boolean;
  description: string;
}

export interface Arrow {
  key: string;
  from: string;
  to: string;
  /** `flow` fires or unlocks, and decides the layout. */
  role: 'flow' | 'exclusive' | 'mention';
  label: string;
}

export interface Drawing {
  boxes: Box[];
  arrows: Arrow[];
}

export interface PageState {
  /** Absent while there is no answer; the last one then stays. */
  drawing?: Drawing;
  summary: string;
  depth: number;
  isCentred: boolean;
  zoomSensitivity: number;
  /** Present when the question has changed: the page then frames the graph anew. */
  reframe?: { select?: string };
}

export type PageMessage =
  | { type: 'ready' }
  | { type: 'open'; key: string; focus: boolean }
  | { type: 'depth'; depth: number }
  /** Without a key, back to the whole file. */
  | { type: 'centre'; key?: string }
  | { type: 'export'; png: string };
