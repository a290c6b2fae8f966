/** The windows of old-style `.gui` files, laid out on a screen. The rules are inferred from the games' own files. */
import type { Project } from '../resolve/project';
import { numberOf, pointOf, type Point } from './numbers';
import type { Statement } from './statement';

interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

export interface WindowElement extends Box {
  name: string;
  statement: Statement;
  /** The game fills a `list` while it runs. */
  kind: 'container' | 'picture' | 'text' | 'list';
  sprite?: string;
  children: WindowElement[];
}

/** The size of one frame of a sprite, if its art can be read. As a background, only one that `stretches` fills its window. */
export type Measure = (sprite: string) => (Size & { stretches: boolean }) | undefined;

export const SCREEN: Box = { x: 0, y: 0, width: 1920, height: 1080 };
const UNKNOWN_SIZE: Size = { width: 32, height: 32 };
const MOST_DEPTH = 32;

function kindOf({ keyText: key, isBlock }: Statement): WindowElement['kind'] | undefined {
  if (!isBlock) return undefined;
  if (/(window|dialog|dropdownbox)type$|^expandedwindow$/i.test(key)) return 'container';
  if (/^background$|^expandbutton$|(icon|button|checkbox|shield)type$/i.test(key)) return 'picture';
  if (/(text|edit)boxtype$/i.test(key)) return 'text';
  return /boxtype$/i.test(key) ? 'list' : undefined;
}

/** The top-level windows of a file. */
export const windowsIn = (root: Statement): Statement[] =>
  root.all('guiTypes').flatMap(({ children }) => children.filter((child) => kindOf(child) === 'container'));

/** A sliding window rests at its `show_position`. */
export const positionKeyOf = (element: Statement): string =>
  element.all('show_position').length > 0 ? 'show_position' : 'position';

/** As fractions of a box: `lower_right` is (1, 1). */
export function anchorOf(word: string = ''): Point {
  const middle = /cent/i.test(word) ? 0.5 : 0;
  const along = (near: RegExp, far: RegExp): number => (near.test(word) ? 0 : far.test(word) ? 1 : middle);
  return { x: along(/left/i, /right/i), y: along(/up|top/i, /low|down|bottom/i) };
}

/** `50%` is a share of the parent. `50%%` puts the far edge there, and a negative length stops short of the far edge. */
function lengthOf(project: Project, leaf: Statement | undefined, parent: number, start: number): number | undefined {
  const number = numberOf(project, leaf);
  if (!leaf || number === undefined) return undefined;
  if (leaf.valueText.endsWith('%')) return (parent * number) / 100 - (leaf.valueText.endsWith('%%') ? start : 0);
  return number < 0 ? parent + number - start : number;
}

export function layOutWindow(
  project: Project,
  statement: Statement,
  measure: Measure,
  parent: Box = SCREEN,
  depth: number = 0,
): WindowElement {
  const kind = kindOf(statement) ?? 'container';
  const first = (...paths: string[]): Statement | undefined => paths.flatMap((path) => statement.all(path))[0];
  const number = (path: string): number | undefined => numberOf(project, first(path));
  const position = pointOf(project, first(positionKeyOf(statement)));
  const orientation = anchorOf(statement.valueAt('orientation'));
  const left = parent.width * orientation.x + position.x;
  const top = parent.height * orientation.y + position.y;
  const sprite = first('spriteType', 'quadTextureSprite')?.valueText || undefined;
  const fills = statement.keyText.toLowerCase() === 'background' && first('quadTextureSprite') && parent.width > 0;
  const measured = sprite ? (measure(sprite) ?? { ...UNKNOWN_SIZE, stretches: true }) : undefined;
  const natural = fills && measured?.stretches ? parent : (measured ?? { width: 0, height: 0 });
  const scale = number('scale') ?? 1;
  const width = lengthOf(project, first('size.width', 'size.x', 'maxWidth'), parent.width, left) ?? natural.width;
  const height = lengthOf(project, first('size.height', 'size.y', 'maxHeight'), parent.height, top) ?? natural.height;
  const size = { width: Math.max(0, width * scale), height: Math.max(0, height * scale) };
  const origo = anchorOf(
    /^yes$/i.test(statement.valueAt('centerPosition') ?? '') ? 'center' : first('origo')?.valueText,
  );
  const box = { x: parent.x + left - size.width * origo.x, y: parent.y + top - size.height * origo.y, ...size };
  const margin = (side: string): number => number(`margin.${side}`) ?? 0;
  const inner = {
    x: box.x + margin('left'),
    y: box.y + margin('top'),
    width: box.width - margin('left') - margin('right'),
    height: box.height - margin('top') - margin('bottom'),
  };
  const inside = kind === 'container' && depth < MOST_DEPTH ? statement.children.filter(kindOf) : [];
  const backgrounds = inside.filter(({ keyText: key }) => key.toLowerCase() === 'background');
  const children = [...new Set([...backgrounds, ...inside])].map((child) =>
    layOutWindow(project, child, measure, backgrounds.includes(child) ? box : inner, depth + 1),
  );
  return { ...box, name: statement.valueAt('name') ?? statement.keyText, statement, kind, sprite, children };
}

/** An element and all that is inside it, from the bottom up. */
export const withDescendants = (element: WindowElement): WindowElement[] => [
  element,
  ...element.children.flatMap(withDescendants),
];
