/** What an editor draws over a file: semantic colours, inlay hints and links. */
import type { Position, Range } from '../../base/types';
import { isProse } from '../../model/definitions';
import { inlineCallsIn } from '../../model/inline-calls';
import { readableFile } from '../../model/position';
import { referencesIn } from '../../model/references';
import { tokenAt, type SymbolId } from '../../model/symbol';
import { plainText, shownKeys } from '../../model/texts';
import { walkSpan } from '../../model/walk';
import { wordsOfStatement } from '../../model/words';
import type { Project } from '../../resolve/project';
import { ANY_SCOPE } from '../../schema/scopes';
import { keyOf } from '../../syntax/reading';
import { ROOT, type Node, type Span, type Tree } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';

export interface FileRange {
  file: string;
  /** By default, the whole file. */
  range?: Range;
}

export function scriptSpan(
  project: Project,
  { file: path, range }: FileRange,
): (Span & { file: SourceFile }) | undefined {
  const file = readableFile(project, path);
  if (file?.kind !== 'script' || isProse(project, file)) return undefined;
  const lines = project.lines(file);
  return {
    file,
    start: range ? lines.offset(range.start) : 0,
    end: range ? lines.offset(range.end) : lines.bytes.length,
  };
}

/** The statements that start in a span, in order. */
export function nodesIn(tree: Tree, { start, end }: Span): Node[] {
  const nodes = [];
  for (let node = tree.first(ROOT); node < tree.after(ROOT) && tree.start(node) <= end;) {
    if (tree.start(node) >= start) nodes.push(node);
    node = tree.end(node) < start ? tree.after(node) : tree.first(node);
  }
  return nodes;
}

export interface InlayHint {
  position: Position;
  label: string;
  kind: 'text' | 'scope';
}

const MOST_HINTS = 500;
const HINT_CHARACTERS = 40;

export function inlayHints(project: Project, asked: FileRange & { texts: boolean; scopes: boolean }): InlayHint[] {
  const span = scriptSpan(project, asked);
  if (!span) return [];
  const tree = project.tree(span.file);
  const lines = project.lines(span.file);
  const walk = walkSpan(project, span.file, span);
  const titles = new Map<string, string | undefined>();
  const titleOnce = (symbol: SymbolId): string | undefined => {
    const key = `${symbol.set} ${symbol.name}`;
    if (!titles.has(key)) titles.set(key, titleOf(project, symbol));
    return titles.get(key);
  };
  const hints: InlayHint[] = [];
  for (const node of nodesIn(tree, span)) {
    const { context, inner } = walk.visitOf(node) ?? {};
    if (asked.scopes && inner && inner !== context && inner.current !== ANY_SCOPE) {
      const label = project.rules.scopes.name(inner.current);
      const goesWithoutSaying = `_${keyOf(tree, node)}_`.replace(/_event_$/, '_').endsWith(`_${label}_`);
      if (!goesWithoutSaying) hints.push({ position: lines.position(tree.valueStart(node) + 1), label, kind: 'scope' });
    }
    const isWhole = ({ name }: SymbolId): boolean => name === tree.valueSpelling(node);
    const label = asked.texts && walk.referencesOf(node, true).filter(isWhole).map(titleOnce).find(Boolean);
    if (label) hints.push({ position: lines.position(tree.end(node)), label: `“${label}”`, kind: 'text' });
    if (hints.length >= MOST_HINTS) break;
  }
  return hints;
}

function titleOf(project: Project, symbol: SymbolId): string | undefined {
  const characters = [...(plainText(project, shownKeys(project, symbol).slice(0, 1)) ?? '')];
  const shortened = characters.slice(0, HINT_CHARACTERS - 1).join('');
  const title = characters.length > HINT_CHARACTERS ? `${shortened.trimEnd()}…` : characters.join('');
  return title.toLowerCase() === project.names.text(symbol.name).toLowerCase() ? undefined : title;
}

const MOST_LINKS = 2000;

/** Textures, sounds, inline scripts and the like. */
export function fileLinks(project: Project, asked: { file: string }): { range: Range; target: string }[] {
  const span = scriptSpan(project, asked);
  if (!span) return [];
  const { file } = span;
  const expansions = new Set(project.script(file).expansions.map(({ start }) => start));
  const paths = referencesIn(project, file, (set, _, start) => set === project.sets.file && !expansions.has(start));
  const found = [
    ...paths.map(({ name, start }) => ({
      ...tokenAt(project, file, start),
      target: project.workspace.at(project.names.text(name)),
    })),
    ...inlineCallsIn(project, file).flatMap(({ nameNode, template }) =>
      template ? { ...wordsOfStatement(project.tree(file), nameNode)[1], target: template } : [],
    ),
  ].slice(0, MOST_LINKS);
  return found.flatMap(({ start, end, target }) =>
    target ? [{ range: project.lines(file).range(start, end), target: target.absolute }] : [],
  );
}
