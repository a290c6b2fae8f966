/** The edits that move or resize an item of a drawing. They change numbers only, and add those that are missing. */
import type { Range } from '../../base/types';
import { type Handle, rootOf } from '../../model/diagram';
import { numberOf, type Point } from '../../model/numbers';
import type { Statement } from '../../model/statement';
import type { Project } from '../../resolve/project';
import { isMiss, miss, type Miss, nearestNames } from '../answer';
import { textStamp } from '../edits/ranges';
import { type DrawingRequest, paint } from './drawing';

export interface MoveRequest extends DrawingRequest {
  item: string;
  /** In pixels of the drawing. It is rounded to whole cells. */
  by: Point;
  /** For an element of a window. */
  resizeBy?: Point;
}

export interface Move {
  /** Where the item is defined, which may not be the file that is drawn. */
  file: string;
  /** Of the text that the edits are for. */
  stamp: string;
  edits: { range: Range; text: string }[];
}

/**
 * Which leaf to rewrite, and to what. A constant gives way to another that serves the same key and has the new value.
 * Failing that, it is itself changed if nothing else names it, and otherwise gives way to a number.
 */
function rewrite(project: Project, leaf: Statement, value: number): [Statement, string] {
  const name = leaf.valueText.toLowerCase();
  if (!name.startsWith('@')) return [leaf, String(value)];
  const leaves = rootOf(project, leaf.file)
    .fields()
    .map(({ statement }) => statement);
  const constants = leaves.filter(({ valueText }) => valueText.startsWith('@'));
  const other = constants.find(
    (each) => each.is(leaf.keyText) && /^@\w+$/.test(each.valueText) && numberOf(project, each) === value,
  );
  if (other) return [leaf, other.valueText];
  const definition = leaves.find((each) => each.is(name));
  const mentions = constants.filter(({ valueText }) => valueText.toLowerCase().split(/\W+/).includes(name.slice(1)));
  return [definition && mentions.length === 1 ? definition : leaf, String(value)];
}

/** Undefined unless the element states both sides in pixels. */
function sizeHandleOf(project: Project, block: Statement): Handle | undefined {
  const [size] = block.all('size');
  const side = (...keys: string[]): Handle['x'] => {
    const leaf = keys.flatMap((key) => (size ?? block).all(key)).at(-1);
    const value = numberOf(project, leaf);
    return leaf && value !== undefined && !leaf.valueText.endsWith('%')
      ? { key: leaf.keyText, value, pixels: 1 }
      : undefined;
  };
  const [x, y] = size ? [side('width', 'x'), side('height', 'y')] : [side('maxWidth'), side('maxHeight')];
  return x && y && { block, within: size && 'size', x, y };
}

function editsFor(project: Project, handle: Handle, by: Point): Move['edits'] | Miss {
  const { block, within } = handle;
  const { file, script } = block;
  const holder = within ? block.all(within).find(({ isBlock }) => isBlock) : block;
  const lines = project.lines(file);
  const edits: Move['edits'] = [];
  let added = '';
  for (const axis of ['x', 'y'] as const) {
    const numbers = handle[axis];
    if (!numbers) continue;
    const steps = Math.round(by[axis] / numbers.pixels);
    const value = +(numbers.value + steps).toFixed(3);
    const leaf = holder?.all(numbers.key).at(-1);
    if (!leaf && (holder ? steps : by.x || by.y)) added += ` ${numbers.key} = ${value}`;
    if (!leaf || steps === 0) continue;
    if (leaf.valueText.endsWith('%') || numberOf(project, leaf) === undefined)
      return miss('not_movable', `Its ${numbers.key} is no plain number.`);
    const [{ node }, text] = rewrite(project, leaf, value);
    if (script.expansionOf(node)) return miss('not_movable', 'An inline script gives it its position.');
    edits.push({ range: lines.range(script.tree.valueStart(node), script.tree.end(node)), text });
  }
  if (!added) return edits;
  const inside = lines.bytes.indexOf('{', script.tree.valueStart((holder ?? block).node)) + 1;
  const space = /\s/.test(lines.text(inside, inside + 1)) ? '' : ' ';
  return [
    { range: lines.range(inside, inside), text: (holder ? added : ` ${within} = {${added} }`) + space },
    ...edits,
  ];
}

export function moveItem(project: Project, request: MoveRequest): Move | Miss {
  const painted = paint(project, request);
  if (isMiss(painted)) return painted;
  const { handles, items } = painted.canvas;
  const handle = handles.get(request.item);
  if (!handle) {
    return items.some(({ id }) => id === request.item)
      ? miss('not_movable', 'It has no position of its own in the mod.')
      : miss('unknown_item', 'The drawing has no such item.', nearestNames(request.item, handles.keys()));
  }
  const changes = [editsFor(project, handle, request.by)];
  if (request.resizeBy) {
    const size = sizeHandleOf(project, handle.block);
    if (!size)
      return miss('not_resizable', 'It does not state its width and height in pixels. Edit its script instead.');
    changes.push(editsFor(project, size, request.resizeBy));
  }
  const { file } = handle.block;
  const edits = changes.flatMap((each) => (isMiss(each) ? [] : each));
  return changes.find(isMiss) ?? { file: file.absolute, stamp: textStamp(project.lines(file)), edits };
}
