/** What is at an offset of a file. */
import { NO_NAME, type Name } from '../base/names';
import type { Position } from '../base/types';
import { Fact } from '../db/name-index';
import { Phase } from '../db/summary';
import type { Instance } from '../resolve/instances';
import type { Project } from '../resolve/project';
import type { Visit } from '../resolve/walk';
import type { ScopeContext } from '../schema/scopes';
import { parseScript } from '../syntax/parser';
import { Flag, Kind, ROOT, type Node, type Span, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile, Place } from '../vfs/source-file';
import { argumentMention } from './arguments';
import { localMention } from './locals';
import { ruleMentions } from './rule-files';
import { isNavigable, occurrenceAt, placesOfName, symbolSet, type SymbolId } from './symbol';
import { textMentions } from './texts';
import { walkSpan, type Walk } from './walk';

export interface FilePosition {
  file: string;
  position: Position;
}

/** A symbol, where one file writes it. */
export interface Mention extends Span {
  symbol: SymbolId;
  /** `guess`: the rules make nothing of the word, but something of that name exists. */
  role: 'definition' | 'reference' | 'guess';
}

/** A statement's key or value, without quotes. The node is one of `project.tree(file)`. */
export interface Word extends Span {
  node: Node;
  inValue: boolean;
  spelling: Name;
}

export interface Spot {
  file: SourceFile;
  offset: number;
  /** Every symbol whose name is at the offset, the likeliest first. */
  mentions: Mention[];
  /** The scopes in force at the offset. This and the rest tell something only in script. */
  context: ScopeContext;
  /** The blocks of the file as written whose braces hold the offset, outermost first. */
  blocks: Node[];
  /** The rules and scopes inside the innermost of them. */
  inside?: Pick<Visit, 'body' | 'inner'>;
  word?: Word;
  /** How the walk understood the word's statement. */
  visit?: Visit;
  walk?: Walk;
}

/** They also fit rules that take any name. */
const SCOPE_WORD = /^(this|root|(from|prev)+)$/i;
const READABLE: readonly string[] = ['script', 'localisation', 'rules'];

/** A script, localisation or rule file of any layer, overridden or not. */
export function readableFile({ workspace }: Project, path: string): SourceFile | undefined {
  const file = workspace.find(path);
  return file?.exists && READABLE.includes(file.kind) ? file : undefined;
}

/**
 * Rows of data or prose, which no rule claims and which hold no statement. Such a file can have megabytes of words
 * that occur nowhere else, so it is never parsed as a whole.
 */
export function isProse(project: Project, file: SourceFile): boolean {
  if (file.kind !== 'script' || project.summary(file).loaded || project.loads(file)) return false;
  const { bytes } = project.workspace.content(file);
  return ![...'={'].some((mark) => bytes.includes(mark));
}

export function spotAtPosition(project: Project, { file: path, position }: FilePosition): Spot | undefined {
  const file = readableFile(project, path);
  return file && spotAt(project, file, project.lines(file).offset(position));
}

export function spotAt(project: Project, file: SourceFile, offset: number): Spot {
  const spot: Spot = { file, offset, mentions: [], context: project.rules.anyContext, blocks: [] };
  const isHere = ({ start, end }: Span): boolean => start <= offset && offset <= end;
  if (file.kind === 'localisation') {
    const entry = project.table(file).entryAt(offset);
    return entry < 0 ? spot : { ...spot, mentions: textMentions(project, file, entry).filter(isHere) };
  }
  if (isProse(project, file)) return { ...spot, mentions: guessesInLine(project, file, offset) };
  const tree = project.tree(file);
  const path = tree.pathAt(offset);
  const holdsOffset = (node: Node): boolean =>
    tree.hasBody(node) && tree.valueStart(node) < offset && (offset < tree.end(node) || tree.has(node, Flag.Unclosed));
  spot.blocks = path.filter(holdsOffset);
  spot.word = path
    .slice(-1)
    .flatMap((node) => wordsOfStatement(tree, node))
    .find(isHere);
  if (file.kind !== 'script') return { ...spot, mentions: ruleMentions(project, file, offset) };

  const walk = (spot.walk = walkSpan(project, file, { start: offset, end: offset }));
  spot.inside = spot.blocks.length > 0 ? walk.visitOf(spot.blocks[spot.blocks.length - 1]) : walk.top;
  const contexts = spot.blocks.map((node) => walk.visitOf(node)?.inner);
  spot.context = contexts.findLast((context) => context) ?? walk.top?.inner ?? spot.context;
  if (!spot.word) return spot;
  spot.visit = walk.visitOf(spot.word.node);
  const local = localMention(project, file, spot.word, offset) ?? argumentMention(project, spot, spot.word);
  const known = local ? [local] : mentionsIn(project, file, walk, spot.word).filter(isHere);
  const isBuiltIn = !spot.word.inValue && spot.visit?.block?.literal(tree.key(spot.word.node));
  spot.mentions = known.length > 0 || isBuiltIn ? known : guesses(project, spot.word);
  return spot;
}

/** The symbols that the likeliest reading of a spot gives. One word can define an instance of several types. */
export function symbolsAt(spot: Spot | undefined): SymbolId[] {
  const [first] = spot?.mentions ?? [];
  const alike = spot?.mentions.filter(
    ({ role, start, end }) => role === first.role && start === first.start && end === first.end,
  );
  return alike?.map(({ symbol }) => symbol) ?? [];
}

export const hasWordForValue = (tree: Tree, node: Node): boolean =>
  (tree.kind(node) === Kind.Leaf || tree.kind(node) === Kind.BareValue) && !tree.has(node, Flag.ValueMissing);

export function wordsOfStatement(tree: Tree, node: Node): Word[] {
  const kind = tree.kind(node);
  const word = (inValue: boolean, from: number, spelling: Name): Word => {
    const start = from + Number(tree.has(node, inValue ? Flag.ValueQuoted : Flag.KeyQuoted));
    return { node, inValue, spelling, start, end: start + tree.names.length(spelling) };
  };
  const words: Word[] = [];
  if (kind <= Kind.Block) words.push(word(false, tree.start(node), tree.keySpelling(node)));
  if (kind === Kind.SectionStart) {
    words.push(word(true, tree.end(node) - 1 - tree.names.length(tree.value(node)), tree.valueSpelling(node)));
  } else if (hasWordForValue(tree, node)) {
    words.push(word(true, tree.valueStart(node), tree.valueSpelling(node)));
  }
  return words;
}

/** What the rules say that a word defines or refers to. */
function mentionsIn(project: Project, file: SourceFile, walk: Walk, word: Word): Mention[] {
  const { sets } = project;
  const tree = project.tree(file);
  const { start, end, node, inValue } = word;
  const place = (symbol: SymbolId, role: Mention['role']): Mention[] => {
    if (!isNavigable(project, symbol.set) || SCOPE_WORD.test(project.names.text(symbol.name))) return [];
    const spans =
      symbol.set === sets.file ? [{ start, end }] : placesOfName(project, { file, start, end }, symbol.name);
    return spans.map((span) => ({ symbol, role, start: span.start, end: span.end }));
  };
  const expanded = inlineScriptAt(project, tree, word);
  if (expanded) return place({ set: sets.file, name: project.names.id(expanded.key) }, 'reference');
  const tokenStart = inValue ? tree.valueStart(node) : tree.start(node);
  const defined: SymbolId[] = [];
  const facts = project.summary(file).facts[Phase.Define];
  for (let i = 0; i < facts.length; i += Fact.Width) {
    if (facts[i + Fact.Offset] === tokenStart) defined.push({ set: facts[i + Fact.Set], name: facts[i + Fact.Name] });
  }
  return [
    ...defined.flatMap((symbol) => place(symbol, 'definition')),
    ...walk.referencesOf(node, inValue).flatMap((symbol) => place(symbol, 'reference')),
  ];
}

/** The inline script that a word names. */
export function inlineScriptAt(
  project: Project,
  tree: Tree,
  { node, inValue, spelling }: Word,
): SourceFile | undefined {
  const { names, inlineScripts } = project;
  if (!inValue || !inlineScripts) return undefined;
  const call = names.id('inline_script');
  const isName =
    tree.key(node) === call ||
    (tree.key(node) === names.id('script') && tree.key(tree.pathAt(tree.start(node)).at(-2) ?? ROOT) === call);
  return isName ? inlineScripts.fileNamed(spelling) : undefined;
}

/** By name alone: for arguments, for files that no rule covers, and for projects without rules. */
function guesses(project: Project, { spelling, start, end }: Word): Mention[] {
  const { names, index, sets, words } = project;
  if (
    words.is(spelling, Trait.Number) ||
    /^(yes|no)$/i.test(names.text(spelling)) ||
    SCOPE_WORD.test(names.text(spelling))
  )
    return [];
  const known = new Set(index.about(names.fold(spelling)).map(({ set }) => symbolSet(project, set)));
  if (project.rules.types.length === 0) known.add(sets.named);
  const isText = (set: Name): number => Number(set === sets.localisationKey);
  return [...known]
    .filter((set) => isNavigable(project, set))
    .sort((a, b) => isText(a) - isText(b))
    .map((set) => ({ symbol: { set, name: spelling }, role: 'guess', start, end }));
}

function guessesInLine(project: Project, file: SourceFile, offset: number): Mention[] {
  const lines = project.lines(file);
  const line = lines.lineAt(offset);
  const from = lines.lineStart(line);
  const tree = parseScript(lines.bytes.subarray(from, lines.lineEnd(line)), project.names, 'script');
  return tree
    .pathAt(offset - from)
    .flatMap((node) => wordsOfStatement(tree, node))
    .map((word) => ({ ...word, start: from + word.start, end: from + word.end }))
    .filter(({ start, end }) => start <= offset && offset <= end)
    .flatMap((word) => guesses(project, word));
}

/** A definition as its file writes it. For one that an inline script produces, the span is the call's. */
export interface Enclosing extends Place {
  instance: Instance;
  symbol: SymbolId;
}

function spanOf(project: Project, file: SourceFile, { node }: Instance): Span {
  const script = project.script(file);
  return script.expansionOf(node) ?? { start: script.tree.start(node), end: script.tree.end(node) };
}

export function asEnclosing(project: Project, file: SourceFile, instance: Instance): Enclosing {
  const { start, end } = spanOf(project, file, instance);
  return { file, start, end, instance, symbol: { set: instance.type.set.id, name: instance.name } };
}

/** Where a definition's name is. */
export function nameOf(project: Project, { file, instance: { name, node, nameNode } }: Enclosing): Place {
  const offset = project.script(file).offsetOf(nameNode, nameNode !== node);
  return nameNode === ROOT ? { file, start: 0, end: 0 } : occurrenceAt(project, file, offset, name);
}

/** A file can hold 15,000 definitions, and one query asks about thousands of offsets in it. */
const pagesOfFiles = new WeakMap<Instance[], Instance[][]>();
const PAGE_BITS = 12;

/** For each stretch of a file, the named definitions that reach into it. */
function pagesOf(project: Project, file: SourceFile): Instance[][] {
  const instances = project.instances(file);
  let pages = pagesOfFiles.get(instances);
  if (pages) return pages;
  pagesOfFiles.set(instances, (pages = []));
  for (const instance of instances.filter(({ name }) => name !== NO_NAME)) {
    const { start, end } = spanOf(project, file, instance);
    for (let page = start >> PAGE_BITS; page <= end >> PAGE_BITS; page++) (pages[page] ??= []).push(instance);
  }
  return pages;
}

/** The innermost named definition that holds an offset. */
export function enclosingDefinition(project: Project, file: SourceFile, offset: number): Enclosing | undefined {
  let best: { instance: Instance; length: number } | undefined;
  for (const instance of file.kind === 'script' && !isProse(project, file)
    ? (pagesOf(project, file)[offset >> PAGE_BITS] ?? [])
    : []) {
    const { start, end } = spanOf(project, file, instance);
    if (offset < start || offset > end) continue;
    const isBetter = !best || end - start < best.length || (end - start === best.length && !best.instance.validated);
    if (isBetter) best = { instance, length: end - start };
  }
  return best && asEnclosing(project, file, best.instance);
}
