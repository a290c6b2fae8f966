/** Collects the SVG of one drawing, with the pictures and items in it. */
import type { Range } from '../../base/types';
import { escaped, rectangle, tag } from '../../images/svg';
import type { Handle } from '../../model/diagram';
import type { Point } from '../../model/numbers';
import { type Sprite, spriteNamed, textureAt } from '../../model/sprites';
import type { Statement } from '../../model/statement';
import type { Box } from '../../model/windows';
import type { Project } from '../../resolve/project';
import { type Picture, pictureOf } from './pictures';

export const PALETTES = {
  dark: { paper: '#1b1f24', plate: '#333b45', ink: '#f0f0e8', faint: '#96a0ab', link: '#8fb4d1', exclusion: '#ff6b5e' },
  light: {
    paper: '#f7f5f0',
    plate: '#e2ded3',
    ink: '#1d1d1b',
    faint: '#68645c',
    link: '#3f6a8c',
    exclusion: '#c62f22',
  },
};

/** Something in a drawing that has a place in script. */
export interface DrawnItem extends Box {
  /** Unique in its drawing: a name that repeats gets `#2` and so on. */
  id: string;
  label: string;
  file: string;
  range: Range;
  /** The pixels by which it can be moved along each axis, or 0. Absent if it cannot be moved. */
  step?: Point;
}

export interface Art extends Picture {
  sprite: Sprite;
}

export interface TextStyle {
  size: number;
  align?: 'start' | 'middle' | 'end';
  /** By default the lines are centred between the top and bottom of their box. */
  fromTop?: boolean;
  colour?: string;
}

const DRAWN_PIXELS = 1920 * 1080;
const LINE_HEIGHT = 1.15;

/** By an estimate of the letters' widths, since the viewer's font is not known. */
function wrapped(text: string, columns: number, mostLines: number): string[] {
  const lines = [''];
  const widthOf = (line: string): number => line.length + (line.match(/[\u2e80-\ud7af]/g)?.length ?? 0);
  const longest = Math.max(1, Math.floor(columns));
  for (const word of text.match(
    new RegExp(`[\\u2e80-\\ud7af]|[^- _\\u2e80-\\ud7af]{1,${longest}}[- _]?|[- _]`, 'gu'),
  ) ?? []) {
    const line = lines[lines.length - 1];
    if (!line || widthOf((line + word).trimEnd()) <= columns) lines[lines.length - 1] += word;
    else if (lines.length < mostLines) lines.push(word);
    else return [...lines.slice(0, -1), `${line.trimEnd()}…`];
  }
  return lines;
}

export class Canvas {
  readonly items: DrawnItem[] = [];
  readonly handles = new Map<string, Handle>();
  readonly pictures = new Map<string, Picture>();
  /** Why each sprite or texture that has a placeholder could not be shown. */
  readonly missingArt = new Map<string, string>();
  private readonly arts = new Map<string, Art | string>();
  private readonly repeats = new Map<string, number>();

  constructor(
    readonly project: Project,
    readonly palette: (typeof PALETTES)['dark'],
  ) {}

  /** By the name of a sprite or the path of a texture. A string says why there is none. */
  art(name: string, frame: number = 1): Art | string {
    const { project } = this;
    let art = this.arts.get(`${frame} ${name}`);
    if (art) return art;
    const sprite = name.includes('/') ? { texture: textureAt(project, name), frames: 1 } : spriteNamed(project, name);
    const picture = sprite ? pictureOf(project, sprite, frame, DRAWN_PIXELS) : 'no loaded file defines it';
    art = typeof picture === 'string' ? picture : { ...picture, sprite: sprite as Sprite };
    this.arts.set(`${frame} ${name}`, art);
    return art;
  }

  /** Stretches a picture over a box. */
  picture(art: Art, { x, y, width, height }: Box): string {
    this.pictures.set(art.key, art);
    const matrix = [width / art.width, 0, 0, height / art.height, x, y].map((each) => +each.toFixed(4));
    return tag('use', { href: `#picture-${art.key}`, transform: `matrix(${matrix.join(' ')})` });
  }

  placeholder(name: string, reason: string, box: Box): string {
    const label = name.replace(/^GFX_|^.*\//, '');
    const colour = this.palette.faint;
    if (name) this.missingArt.set(name, reason);
    const frame = rectangle(box, { fill: colour, 'fill-opacity': 0.1, stroke: colour, 'stroke-dasharray': '3 3' });
    return frame + this.text(label, box, { size: 9, colour });
  }

  text(text: string, box: Box, { size, align = 'middle', fromTop, colour = this.palette.ink }: TextStyle): string {
    const leading = size * LINE_HEIGHT;
    const lines = wrapped(text, Math.min(box.width / (size * 0.52), 1000), Math.floor(box.height / leading));
    const top = box.y + (fromTop ? 0 : (box.height - lines.length * leading) / 2);
    const x = box.x + box.width * { start: 0, middle: 0.5, end: 1 }[align];
    const style = { 'font-size': size, 'text-anchor': align, fill: colour };
    return lines
      .map((line, i) => tag('text', { x, y: top + i * leading + size * 0.9, ...style }, escaped(line.trim())))
      .join('');
  }

  /** Wraps markup as something that can be selected. */
  item(
    name: string,
    label: string,
    statement: Statement,
    box: Box,
    handle: Handle | undefined,
    markup: string,
  ): string {
    const { file, script, node } = statement;
    const count = (this.repeats.get(name) ?? 0) + 1;
    this.repeats.set(name, count);
    const id = count > 1 ? `${name}#${count}` : name;
    const expansion = script.expansionOf(node);
    const range = this.project.lines(file).range(statement.start, expansion?.end ?? script.tree.end(node));
    const canMove = handle && !expansion && file.layer.origin === 'workspace';
    if (canMove) this.handles.set(id, handle);
    const step = canMove ? { x: handle.x?.pixels ?? 0, y: handle.y?.pixels ?? 0 } : undefined;
    const { x, y, width, height } = box;
    const index = this.items.push({ id, label, file: file.absolute, range, x, y, width, height, step }) - 1;
    const title = tag('title', {}, escaped(label === id ? id : `${label} (${id})`));
    return tag('g', { id, 'data-item': index }, title + markup + rectangle(box, { class: 'outline', fill: 'none' }));
  }
}
