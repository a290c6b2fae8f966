/** Edits that follow a text's own layout. JSON and TOML write their comma-separated lists alike, comments aside. */

export type Span = readonly [start: number, end: number];

/** An array, a JSON object or an inline table of TOML. */
export interface List {
  /** The offset of its opening bracket. */
  start: number;
  items: Span[];
}

const COMMENT = String.raw`(?:#|//)[^\r\n]*|/\*[^]*?\*/`;
const BLANKS_AND_COMMENTS = new RegExp(String.raw`(?:\s|${COMMENT})*`, 'y');
const REST_OF_LINE = new RegExp(String.raw`(?:[ \t]*(?:${COMMENT}))*(?:[ \t]*(?=[\r\n]|$))?`, 'y');

function skip(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return from + pattern.exec(text)![0].length;
}

function commaAfter(text: string, [, end]: Span): number | undefined {
  const next = skip(BLANKS_AND_COMMENTS, text, end);
  return text[next] === ',' ? next : undefined;
}

const lineStart = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf('\n') + 1;

export const lineBreak = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))![0];
}

export function splice(text: string, [start, end]: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** Inserts past the comments that follow `offset` on its line, so that they stay with what they describe. */
export function insertAfter(text: string, offset: number, added: string): string {
  const end = skip(REST_OF_LINE, text, offset);
  return splice(text, [end, end], added);
}

/** Deletes a span, and its line if nothing else is on it. */
export function cut(text: string, [start, end]: Span): string {
  const from = lineStart(text, start);
  const rest = /^[ \t]*\r?\n/.exec(text.slice(end));
  const isAlone = rest !== null && text.slice(from, start).trim() === '';
  return splice(text, isAlone ? [from, end + rest[0].length] : [start, end], '');
}

/**
 * Adds an item, on a line of its own if the line ends at that place in the list. `render` is then given the
 * indentation of that line. `step` is one level of indentation.
 */
export function insertItem(
  text: string,
  { start, items }: List,
  index: number,
  render: (indent?: string) => string,
  step = '  ',
): string {
  const previous: Span | undefined = items[index - 1];
  const comma = previous && commaAfter(text, previous);
  const anchor = previous ? (comma === undefined ? previous[1] : comma + 1) : start + 1;
  const ownComma = index < items.length || comma !== undefined ? ',' : '';

  let added = (previous ? ' ' : '') + render() + ownComma;
  if (/[\r\n]/.test(text[skip(REST_OF_LINE, text, anchor)])) {
    const neighbour = previous ?? items[0];
    const indent = neighbour ? indentAt(text, neighbour[0]) : indentAt(text, start) + step;
    added = lineBreak(text) + indent + render(indent) + ownComma;
  }
  const result = insertAfter(text, anchor, added);
  return previous && comma === undefined ? splice(result, [anchor, anchor], ',') : result;
}

export function removeItem(text: string, { items }: List, index: number): string {
  const own = commaAfter(text, items[index]);
  if (own !== undefined) return cut(cut(text, [own, own + 1]), items[index]);
  const earlier = index > 0 ? commaAfter(text, items[index - 1]) : undefined;
  const result = cut(text, items[index]);
  return earlier === undefined ? result : splice(result, [earlier, earlier + 1], '');
}
