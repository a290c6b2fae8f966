/** A tree of focuses, technologies or missions, as a game's profile lays it out for drawing. */
import type { Project } from '../resolve/project';
import { ROOT } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { modFirst } from './declarations';
import type { Point } from './numbers';
import { Statement } from './statement';
import type { Box, WindowElement } from './windows';

/** The numbers that a drag changes. For each axis of the screen: the key, its value now, and the pixels in one unit. */
export interface Handle {
  block: Statement;
  /** The keys are in this child of the block, which may be missing. */
  within?: string;
  x?: { key: string; value: number; pixels: number };
  y?: Handle['x'];
}

export interface DiagramNode extends Box {
  id: string;
  statement: Statement;
  /** The localisation key of its name. */
  title: string;
  /** Sprite names, or paths of textures. The first that can be read is shown. */
  icons: string[];
  /** A `badge` has its name under its icon, a `row` beside it, and a `card` on the same plate. */
  shape: 'badge' | 'row' | 'card';
  /** It needs one node of every list. */
  prerequisites: string[][];
  excludes: string[];
  handle?: Handle;
}

export interface Diagram {
  nodes: DiagramNode[];
  /** How many more are in branches that are off. */
  hidden?: number;
  captions?: (Point & { text: string })[];
  /** Drawn beneath the nodes. */
  backdrop?: WindowElement[];
}

/** Offers the viewer a switch, and returns its state. */
export type Switches = (name: string, isOnAtFirst: boolean) => boolean;

export interface DiagramSource {
  id: string;
  kind: 'focus_tree' | 'technology_tree' | 'mission_tree';
  /** Where it is in the file, if it is in one place. */
  statement?: Statement;
  layOut(switches: Switches, layOutWindow: (window: Statement) => WindowElement): Diagram;
}

export type DiagramFinder = (project: Project, file: SourceFile) => DiagramSource[];

export const rootOf = (project: Project, file: SourceFile): Statement => new Statement(project.script(file), ROOT);

/** The files that the game reads whose path in lower case starts so, the mod's first. */
export const filesUnder = (project: Project, start: string): SourceFile[] =>
  project
    .loadedFiles()
    .filter(({ visible, key }) => visible && key.startsWith(start))
    .sort(modFirst);
