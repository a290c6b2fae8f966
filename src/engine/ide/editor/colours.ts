import type { Range } from '../../base/types';
import { Kind, ROOT, type Node, type Tree } from '../../syntax/tree';
import { isLocalisation, syntaxOfText, type PlainText } from '../plain-text';

/** Each from 0 to 1. */
export interface Colour {
  red: number;
  green: number;
  blue: number;
  alpha: number;
}

/** How a colour's numbers are written. */
interface Notation {
  isHsv: boolean;
  /** What each component is at its fullest. */
  scales: number[];
  hasAlpha: boolean;
}

/** As many as editors show. */
const MOST_COLOURS = 500;
const COLOUR_KEY = /colou?r/;

/** Each range holds a colour's numbers, from the first to the last. */
export function coloursOfText(text: PlainText): { range: Range; colour: Colour }[] {
  return findColours(text, MOST_COLOURS).map(({ range, colour }) => ({ range, colour }));
}

/** Another colour, written as the one that starts at this range is. */
export function writeColour(
  text: PlainText,
  { start }: Range,
  { red, green, blue, alpha }: Colour,
): string | undefined {
  const found = findColours(text, MOST_COLOURS).find(
    ({ range }) => range.start.line === start.line && range.start.character === start.character,
  );
  if (!found) return undefined;
  const { isHsv, scales, hasAlpha } = found.notation;
  const parts = [...(isHsv ? toHsv(red, green, blue) : [red, green, blue]), ...(hasAlpha ? [alpha] : [])];
  // The point is what tells `1.0 0.0 0.0` from a nearly black `1 0 0`.
  const fraction = (part: number): string => part.toFixed(3).replace(/0{1,2}$/, '');
  return parts.map((part, i) => (scales[i] === 1 ? fraction(part) : Math.round(part * scales[i]))).join(' ');
}

function findColours(text: PlainText, limit: number): { range: Range; colour: Colour; notation: Notation }[] {
  const syntax = !isLocalisation(text) && /colou?r|rgb|hsv/i.test(text.text) ? syntaxOfText(text) : undefined;
  if (syntax?.kind !== 'script') return [];
  const { tree, lines } = syntax;
  const found = [];
  for (const node of tree.descendants(ROOT)) {
    if (found.length >= limit) break;
    const items = tree.children(node);
    const isFlat = (items.length === 3 || items.length === 4) && !items.some((item) => tree.hasBody(item));
    const read = isFlat ? readColour(tree, node) : undefined;
    if (!read) continue;
    const [start, end] = [tree.start(items[0]), tree.end(items[items.length - 1])];
    // Picking a colour replaces the range, which must not cost a comment.
    if (!lines.text(start, end).includes('#')) found.push({ ...read, range: lines.range(start, end) });
  }
  return found;
}

function readColour(tree: Tree, node: Node): { colour: Colour; notation: Notation } | undefined {
  const children = tree.children(node);
  if (!children.every((child) => tree.kind(child) === Kind.BareValue)) return undefined;
  const isBare = tree.operator(node) === '';
  const tag = tree.names.text(isBare ? tree.key(node) : tree.value(node));
  if (!(tag === '' ? COLOUR_KEY.test(tree.names.text(tree.key(node))) : /^(rgb|hsv|hsv360)$/.test(tag)))
    return undefined;
  const words = children.map((child) => tree.valueText(child));
  if (!words.every((word) => /^\d*\.?\d+f?$/.test(word))) return undefined;
  const numbers = words.map(parseFloat);
  const isFractional = numbers.slice(0, 3).every((number) => number <= 1) && words.some((word) => word.includes('.'));
  const scale = tag === 'hsv' || isFractional ? 1 : 255;
  const scales = tag === 'hsv360' ? [360, 100, 100] : [scale, scale, scale];
  scales.push(numbers[3] > 1 ? 255 : words[3]?.includes('.') ? 1 : scales[2]);
  const [a, b, c, alpha = 1] = numbers.map((number, i) => Math.min(1, number / scales[i]));
  const isHsv = tag.startsWith('hsv');
  const [red, green, blue] = isHsv ? toRgb(a, b, c) : [a, b, c];
  return { colour: { red, green, blue, alpha }, notation: { isHsv, scales, hasAlpha: numbers.length === 4 } };
}

function toRgb(hue: number, saturation: number, value: number): number[] {
  return [5, 3, 1].map((shift) => {
    const sector = (shift + hue * 6) % 6;
    return value * (1 - saturation * Math.max(0, Math.min(sector, 4 - sector, 1)));
  });
}

function toHsv(red: number, green: number, blue: number): number[] {
  const value = Math.max(red, green, blue);
  const spread = value - Math.min(red, green, blue);
  if (spread === 0) return [0, 0, value];
  const sector =
    value === red ? (green - blue) / spread : value === green ? 2 + (blue - red) / spread : 4 + (red - green) / spread;
  return [((sector + 6) % 6) / 6, spread / value, value];
}
