/** JSON, with comments and trailing commas. The library's own `modify` reformats the neighbours of what it adds. */
import { type Node, type ParseError, parse, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { type Format, type Path, withValue } from './format';
import { type List, type Span, indentAt, insertItem, lineBreak, removeItem, splice } from './layout';

const spanOf = ({ offset, length }: Node): Span => [offset, offset + length];
const listOf = ({ offset, children = [] }: Node): List => ({ start: offset, items: children.map(spanOf) });

/** Of two equal keys, the last one counts. */
function indexIn({ children = [] }: Node, key: string | number): number {
  return typeof key === 'number' ? key : children.findLastIndex((property) => property.children![0].value === key);
}

/** The deepest value on `path`, and the part of the path that is missing below it. */
function descend(node: Node, path: Path): { node: Node; missing: Path } {
  const child = path.length > 0 ? node.children?.[indexIn(node, path[0])] : undefined;
  if (!child) return { node, missing: path };
  return descend(child.type === 'property' ? child.children![1] : child, path.slice(1));
}

function insert(text: string, path: Path, value: unknown): string {
  const eol = lineBreak(text);
  const root = parseTree(text);
  if (!root) return insert(`${text}${/[^\n]$/.test(text) ? eol : ''}{}${eol}`, path, value);

  const { node, missing } = descend(root, path.slice(0, -1));
  const [key, ...below] = [...missing, path.at(-1)!];
  const list = listOf(node);
  if (typeof key === 'number') return insertItem(text, list, key, () => JSON.stringify(value));
  if (node.length === '{}'.length) {
    const opened = `{${eol}${indentAt(text, node.offset)}}`;
    return insert(splice(text, spanOf(node), opened), path, value);
  }

  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const render = (indent?: string): string => {
    const json = JSON.stringify(withValue({}, below, value), null, indent === undefined ? 0 : step);
    return `${JSON.stringify(key)}: ${json.replaceAll('\n', eol + indent)}`;
  };
  return insertItem(text, list, list.items.length, render, step);
}

export const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length === 0) return value;
    const [{ error, offset }] = errors;
    throw new Error(`${printParseErrorCode(error)}, line ${text.slice(0, offset).split('\n').length}`);
  },
  comments(text) {
    const found: string[] = [];
    visit(text, { onComment: (offset, length) => void found.push(text.slice(offset, offset + length)) });
    return found;
  },
  insert,
  replace: (text, path, value) => splice(text, spanOf(descend(parseTree(text)!, path).node), JSON.stringify(value)),
  remove(text, path) {
    const { node } = descend(parseTree(text)!, path.slice(0, -1));
    return removeItem(text, listOf(node), indexIn(node, path.at(-1)!));
  },
};
