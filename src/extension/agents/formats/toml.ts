/** Reads TOML 1.1 and writes TOML 1.0. A table may be written with a header, inline, or as dotted keys. */
import { type AST, ParseError, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { type Format, type Path, isTable } from './format';
import { type List, cut, indentAt, insertAfter, insertItem, lineBreak, removeItem, splice } from './layout';

type Container = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

/** A header or a key-value pair, with its full path. */
type Located<Node> = { node: Node; path: Path };
type Definition = Located<AST.TOMLTable | AST.TOMLKeyValue>;

const startsWith = (path: Path, prefix: Path): boolean => prefix.every((key, index) => path[index] === key);

function syntaxTree(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    throw error instanceof ParseError ? new Error(`${error.message}, line ${error.lineNumber}`) : error;
  }
}

/** Every header and pair below `container`, in the order of the text. */
function definitionsIn(container: Container, base: Path = []): Definition[] {
  return container.body.flatMap((node): Definition[] => {
    const isHeader = node.type === 'TOMLTable';
    const path = isHeader ? node.resolvedKey : [...base, ...getStaticTOMLValue(node.key)];
    const inner = containerOf(node);
    return [{ node, path }, ...(inner ? definitionsIn(inner, path) : [])];
  });
}

function containerOf(node: Definition['node']): Container | undefined {
  if (node.type === 'TOMLTable') return node;
  return node.value.type === 'TOMLInlineTable' ? node.value : undefined;
}

/** The definitions of `path` and of everything below it. */
function definitionsOf(text: string, path: Path): Definition[] {
  return definitionsIn(syntaxTree(text).body[0]).filter((found) => startsWith(found.path, path));
}

function valueAt(text: string, path: Path): AST.TOMLContentNode {
  const last = path.at(-1);
  if (typeof last === 'number') return (valueAt(text, path.slice(0, -1)) as AST.TOMLArray).elements[last];
  const [{ node }] = definitionsOf(text, path);
  if (node.type === 'TOMLTable') throw new Error(`${path.join('.')} is a table`);
  return node.value;
}

function listOf(node: AST.TOMLArray | AST.TOMLInlineTable): List {
  const items = node.type === 'TOMLArray' ? node.elements : node.body;
  return { start: node.range[0], items: items.map(({ range }) => range) };
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (isTable(value)) return `{ ${pairs(value).join(', ')} }`;
  // TOML's basic strings are JSON's, except that DEL must be escaped too.
  return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
}

const dotted = (path: Path): string => path.map((key) => (/^[\w-]+$/.test(`${key}`) ? key : literal(key))).join('.');
const pair = (path: Path, value: unknown): string => `${dotted(path)} = ${literal(value)}`;
const pairs = (table: object): string[] => Object.entries(table).map(([key, value]) => pair([key], value));

function appendTable(text: string, path: Path, table: object): string {
  const eol = lineBreak(text);
  const gap = text === '' || /\n\r?\n$/.test(text) ? '' : text.endsWith('\n') ? eol : eol + eol;
  return text + gap + [`[${dotted(path)}]`, ...pairs(table), ''].join(eol);
}

function insert(text: string, path: Path, value: unknown): string {
  const [parent, key] = [path.slice(0, -1), path.at(-1)!];
  if (typeof key === 'number') {
    return insertItem(text, listOf(valueAt(text, parent) as AST.TOMLArray), key, () => literal(value));
  }

  const [top] = syntaxTree(text).body;
  const all = definitionsIn(top);
  const above = all.filter((found) => startsWith(parent, found.path)).sort((a, b) => a.path.length - b.path.length);
  const owner = above.at(-1);
  const container = owner ? containerOf(owner.node)! : top;
  const line = pair(path.slice(owner?.path.length ?? 0), value);
  if (container.type === 'TOMLInlineTable') {
    return insertItem(text, listOf(container), container.body.length, () => line);
  }
  // A server gets a header, as in Codex's manual. Tables within it are written inline.
  if (isTable(value) && path.length <= 2) return appendTable(text, path, value);

  const sibling = all.findLast(
    ({ node, path: own }) => node.type === 'TOMLKeyValue' && node.parent === container && startsWith(own, parent),
  );
  const previous = sibling ?? (owner?.path.length === parent.length ? owner : undefined);
  if (!previous) return appendTable(text, parent, { [key]: value });
  const [start, end] = previous.node.range;
  return insertAfter(text, end, lineBreak(text) + indentAt(text, start) + line);
}

function remove(text: string, path: Path): string {
  const last = path.at(-1);
  if (typeof last === 'number') {
    return removeItem(text, listOf(valueAt(text, path.slice(0, -1)) as AST.TOMLArray), last);
  }
  // From the end, so that a header has lost its pairs by the time that it goes.
  const node = definitionsOf(text, path).at(-1)?.node;
  if (!node) return text;
  const { parent } = node;
  const shorter =
    parent.type === 'TOMLInlineTable'
      ? removeItem(text, listOf(parent), parent.body.indexOf(node as AST.TOMLKeyValue))
      : cut(text, node.range);
  return remove(shorter, path);
}

export const toml: Format = {
  parse: (text) => getStaticTOMLValue(syntaxTree(text)),
  comments: (text) => syntaxTree(text).comments.map(({ range }) => text.slice(...range)),
  insert,
  replace: (text, path, value) => splice(text, valueAt(text, path).range, literal(value)),
  remove,
  needsRewrite(text, path) {
    const node = definitionsOf(text, path)[0]?.node;
    if (node?.type !== 'TOMLKeyValue') return false;
    try {
      parseTOML(text.slice(...node.range), { tomlVersion: '1.0' });
      return false;
    } catch {
      return true;
    }
  },
};
