import { ComputedWords } from '../expand/computed-words';
import type { Project } from '../resolve/project';
import type { Statement } from './statement';

/** The number that a leaf comes to, through constants and maths. Undefined where it is none. */
export function numberOf(project: Project, leaf: Statement | undefined): number | undefined {
  if (!leaf?.isLeaf) return undefined;
  const { valueText: value, file } = leaf;
  const number = value.startsWith('@')
    ? new ComputedWords(project, project.constants).valueOf(project.names.spelling(value), file)
    : parseFloat(value);
  return Number.isFinite(number) ? number : undefined;
}

export interface Point {
  x: number;
  y: number;
}

/** A block's `x` and `y`. One that is missing counts as 0. */
export function pointOf(project: Project, block: Statement | undefined): Point {
  const at = (key: string): number => numberOf(project, block?.all(key).at(-1)) ?? 0;
  return { x: at('x'), y: at('y') };
}
