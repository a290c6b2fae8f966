/** A file's outline by the page, and the text of one of its blocks. */
import { definitionsIn } from '../../model/definitions';
import { readableFile } from '../../model/position';
import type { Project } from '../../resolve/project';
import { Kind, NO_NODE, ROOT, type Node, type Span } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { outline, type OutlineEntry } from '../editor/outline';
import { lineAt, listing, miss, nearestNames, notInModel, type Listing, type Miss, type Paging } from '../answer';

const MOST_CHILDREN = 40;

export function outlinePage(
  project: Project,
  request: Paging & { file: string; depth: number },
): Listing<OutlineEntry> | Miss {
  if (!readableFile(project, request.file)) return notInModel();
  const pruned = (entry: OutlineEntry, depth: number): OutlineEntry => ({
    ...entry,
    children: depth > 1 ? entry.children.map((child) => pruned(child, depth - 1)) : [],
  });
  // A block that would fill a page by itself is opened up, so that all of it can be reached.
  const rows = (outline(project, request) ?? []).flatMap((entry) =>
    entry.children.length <= MOST_CHILDREN
      ? [{ entry, depth: request.depth }]
      : [
          { entry, depth: 1 },
          ...entry.children.map((child) => ({
            entry: { ...child, containerName: entry.name },
            depth: request.depth - 1,
          })),
        ],
  );
  return listing(rows, request, ({ entry, depth }) => pruned(entry, depth));
}

export interface BlockText {
  content: string;
  /** From 1. */
  startLine: number;
  endLine: number;
  /** Of the other blocks with that name. */
  otherLines: number[];
  /** The line to go on from, when the block is longer than `content`. */
  nextLine?: number;
}

const MOST_BYTES = 20_000;
const MOST_NAMES = 40;

export function blockText(
  project: Project,
  request: { file: string; symbol?: string; fromLine?: number },
): BlockText | Miss {
  const file = readableFile(project, request.file);
  if (!file) return notInModel();
  const { symbol = '' } = request;
  const named = file.kind === 'localisation' ? entriesNamed : blocksNamed;
  const found = symbol === '' ? [{ start: 0, end: project.lines(file).bytes.length }] : named(project, file, symbol);
  if (found.length === 0) {
    const top = outline(project, request) ?? [];
    const names = [...new Set((top.length === 1 ? [...top, ...top[0].children] : top).map(({ name }) => name))];
    const present =
      names.slice(0, MOST_NAMES).join(', ') +
      (names.length > MOST_NAMES ? `, and ${names.length - MOST_NAMES} more` : '');
    return miss(
      'symbol_not_found',
      `That file has no block "${symbol}". It has: ${present || 'no blocks'}.`,
      nearestNames(symbol, names),
    );
  }
  const lines = project.lines(file);
  const from = request.fromLine === undefined ? 0 : lines.lineStart(request.fromLine - 1);
  const span = found.find(({ end }) => end >= from) ?? found[0];
  const lineStart = lines.lineStart(lines.lineAt(span.start));
  const opening = lines.text(lineStart, span.start).trim() === '' ? lineStart : span.start;
  const start = from > opening && from <= span.end ? from : opening;
  const cut =
    span.end - start > MOST_BYTES ? Math.max(lines.lineAt(start + MOST_BYTES), lines.lineAt(start) + 1) : undefined;
  const end = cut === undefined ? span.end : Math.min(span.end, lines.lineStart(cut));
  return {
    content: lines.text(start, end).replace(/^\uFEFF/, ''),
    startLine: lineAt(project, file, start),
    endLine: lineAt(project, file, span.end),
    otherLines: found
      .filter((other) => other !== span)
      .slice(0, MOST_NAMES)
      .map((other) => lineAt(project, file, other.start)),
    nextLine: end < span.end && cut !== undefined ? cut + 1 : undefined,
  };
}

function entriesNamed(project: Project, file: SourceFile, symbol: string): Span[] {
  const table = project.table(file);
  const lines = project.lines(file);
  const found = [];
  for (let entry = 0, key = project.names.spelling(symbol); entry < table.count; entry++) {
    if (table.key(entry) === key)
      found.push({ start: table.keyStart(entry), end: lines.lineEnd(lines.lineAt(table.keyStart(entry))) });
  }
  return found;
}

/** Definitions of that name; failing those, top-level statements, and then blocks at any depth, by key, id or name. */
function blocksNamed(project: Project, file: SourceFile, symbol: string): Span[] {
  const { names } = project;
  const wanted = names.id(symbol);
  const definitions = file.kind === 'script' ? definitionsIn(project, file) : [];
  const named = definitions.filter(({ name }) => names.fold(name) === wanted);
  if (named.length > 0) return named;
  const tree = project.tree(file);
  const fields = ['id', 'name', 'key'].map((key) => names.id(key));
  const isNamed = (node: Node): boolean =>
    tree.key(node) === wanted ||
    fields
      .map((field) => tree.find(node, field, Kind.Leaf))
      .some((leaf) => leaf !== NO_NODE && tree.value(leaf) === wanted);
  const top = tree.children(ROOT).filter(isNamed);
  const found = top.length > 0 ? top : tree.descendants(ROOT).filter((node) => tree.hasBody(node) && isNamed(node));
  return found.map((node) => ({ start: tree.start(node), end: tree.end(node) }));
}
