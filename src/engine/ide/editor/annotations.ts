/** What an editor draws over a file: semantic colours, inlay hints and links. */
import { Reference } from '../../db/name-index';
import type { Position, Range } from '../../base/types';
import type { Project } from '../../resolve/project';
import { ANY_SCOPE } from '../../schema/scopes';
import { keyOf } from '../../syntax/reading';
import { Kind, ROOT, Slot, type Node, type Span, type Tree } from '../../syntax/tree';
import type { SourceFile } from '../../vfs/source-file';
import { isProse, inlineScriptAt, readableFile, wordsOfStatement } from '../../model/spot';
import { tokenAt, type SymbolId } from '../../model/symbol';
import { textsOf } from '../../model/texts';
import { walkSpan } from '../../model/walk';
import { plainWords, shownKeys } from './titles';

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
    node = tree.end(node) < start ? tree.after(node) : node + Slot.Width;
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
  const [key] = shownKeys(project, symbol);
  const [found] = key === undefined ? [] : textsOf(project, key, 1);
  const characters = [...plainWords(project, found?.text.slice(0, 400) ?? '')];
  const title =
    characters.length > HINT_CHARACTERS
      ? `${characters
          .slice(0, HINT_CHARACTERS - 1)
          .join('')
          .trimEnd()}…`
      : characters.join('');
  return title.toLowerCase() === project.names.text(symbol.name).toLowerCase() ? undefined : title;
}

const MOST_LINKS = 2000;

/** Textures, sounds, inline scripts and the like. */
export function fileLinks(project: Project, asked: { file: string }): { range: Range; target: string }[] {
  const span = scriptSpan(project, asked);
  if (!span) return [];
  const { file } = span;
  const { references } = project.summary(file);
  const tree = project.tree(file);
  const found: (Span & { target: SourceFile | undefined })[] = [];
  const expansions = new Set(project.script(file).expansions.map(({ start }) => start));
  for (let i = 0; i < references.length && found.length < MOST_LINKS; i += Reference.Width) {
    if (references[i + Reference.Set] !== project.sets.file || expansions.has(references[i + Reference.Offset]))
      continue;
    const target = project.workspace.at(project.names.text(references[i + Reference.Name]));
    found.push({ ...tokenAt(project, file, references[i + Reference.Offset]), target });
  }
  const keys = project.inlineScripts ? ['inline_script', 'script'].map((key) => project.names.id(key)) : [];
  for (const node of keys.length > 0 ? nodesIn(tree, span) : []) {
    const word = tree.kind(node) === Kind.Leaf && keys.includes(tree.key(node)) && wordsOfStatement(tree, node)[1];
    if (word && found.length < MOST_LINKS) found.push({ ...word, target: inlineScriptAt(project, tree, word) });
  }
  return found.flatMap(({ start, end, target }) =>
    target ? [{ range: project.lines(file).range(start, end), target: target.absolute }] : [],
  );
}
