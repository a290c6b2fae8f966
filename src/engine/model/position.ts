/** What is at an offset of a file. */
import { compare } from '../base/compare';
import type { Name } from '../base/names';
import type { Position } from '../base/types';
import type { Project } from '../resolve/project';
import { findMentions } from '../resolve/rule-files/mentions';
import type { Visit } from '../resolve/visits';
import type { ScopeContext } from '../schema/scopes';
import { parseScript } from '../syntax/parser';
import { Flag, type Node, type Span } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';
import { argumentMention } from './arguments';
import { declarationsIn } from './declarations';
import { isProse } from './definitions';
import { guiMentions, isDataGui } from './gui';
import { inlineCallAt } from './inline-calls';
import { localMention } from './locals';
import { isNavigable, occurrenceAt, placesOfName, symbolSet, type SymbolId } from './symbol';
import { textMentions } from './texts';
import { walkSpan, type SpanWalk } from './walk';
import { type Word, wordsOfStatement } from './words';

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

export interface SymbolAtPosition {
  file: SourceFile;
  offset: number;
  /** Every symbol whose name is at the offset, the likeliest first. */
  mentions: Mention[];
  /** The scopes in force at the offset. Only script files fill in this field and those below it. */
  context: ScopeContext;
  /** The blocks of the file as written whose braces hold the offset, outermost first. */
  blocks: Node[];
  /** The rules and scopes inside the innermost of them. */
  inside?: Pick<Visit, 'body' | 'inner'>;
  word?: Word;
  /** How the walk understood the word's statement. */
  visit?: Visit;
  walk?: SpanWalk;
}

/** Scope words also fit rules that take any name, but name nothing. */
const SCOPE_WORD = /^(this|root|(from|prev)+)$/i;
const READABLE: readonly string[] = ['script', 'localisation', 'rules'];

/** A script, localisation or rule file of any layer, overridden or not. */
export function readableFile({ workspace }: Project, path: string): SourceFile | undefined {
  const file = workspace.find(path);
  return file?.exists && READABLE.includes(file.kind) ? file : undefined;
}

export function symbolAtPosition(
  project: Project,
  { file: path, position }: FilePosition,
): SymbolAtPosition | undefined {
  const file = readableFile(project, path);
  return file && symbolAtOffset(project, file, project.lines(file).offset(position));
}

export function symbolAtOffset(project: Project, file: SourceFile, offset: number): SymbolAtPosition {
  const here: SymbolAtPosition = { file, offset, mentions: [], context: project.rules.anyContext, blocks: [] };
  const isHere = ({ start, end }: Span): boolean => start <= offset && offset <= end;
  if (file.kind === 'localisation') {
    const entry = project.table(file).entryAt(offset);
    return entry < 0 ? here : { ...here, mentions: textMentions(project, file, entry).filter(isHere) };
  }
  if (isProse(project, file)) return { ...here, mentions: guessesInLine(project, file, offset) };
  const tree = project.tree(file);
  const path = tree.pathAt(offset);
  const holdsOffset = (node: Node): boolean =>
    tree.hasBody(node) && tree.valueStart(node) < offset && (offset < tree.end(node) || tree.has(node, Flag.Unclosed));
  here.blocks = path.filter(holdsOffset);
  here.word = path
    .slice(-1)
    .flatMap((node) => wordsOfStatement(tree, node))
    .find(isHere);
  if (file.kind !== 'script') return { ...here, mentions: ruleMentions(project, file, offset) };

  const walk = (here.walk = walkSpan(project, file, { start: offset, end: offset }));
  here.inside = here.blocks.length > 0 ? walk.visitOf(here.blocks[here.blocks.length - 1]) : walk.top;
  const contexts = here.blocks.map((node) => walk.visitOf(node)?.inner);
  here.context = contexts.findLast((context) => context) ?? walk.top?.inner ?? here.context;
  const inGui = isDataGui(project, file) ? guiMentions(project, file, offset) : [];
  if (!here.word) return { ...here, mentions: inGui };
  here.visit = walk.visitOf(here.word.node);
  const local = localMention(project, file, here.word, offset) ?? argumentMention(project, here, here.word);
  const known = local ? [local] : [...inGui, ...mentionsIn(project, file, walk, here.word).filter(isHere)];
  const isBuiltIn = !here.word.inValue && here.visit?.block?.literal(tree.key(here.word.node));
  here.mentions = known.length > 0 || isBuiltIn ? known : guesses(project, here.word);
  return here;
}

/** The likeliest meaning of the word at a position. One word can define an instance of several types. */
export function likeliestSymbols(here: SymbolAtPosition | undefined): SymbolId[] {
  const [first] = here?.mentions ?? [];
  const alike = here?.mentions.filter(
    ({ role, start, end }) => role === first.role && start === first.start && end === first.end,
  );
  return alike?.map(({ symbol }) => symbol) ?? [];
}

/** What the rules say that a word defines or refers to. */
function mentionsIn(project: Project, file: SourceFile, walk: SpanWalk, word: Word): Mention[] {
  const { sets } = project;
  const tree = project.tree(file);
  const { start, end, node, inValue } = word;
  const place = (symbol: SymbolId, role: Mention['role']): Mention[] => {
    if (!isNavigable(project, symbol.set) || SCOPE_WORD.test(project.names.text(symbol.name))) return [];
    const spans =
      symbol.set === sets.file ? [{ start, end }] : placesOfName(project, { file, start, end }, symbol.name);
    return spans.map((span) => ({ symbol, role, start: span.start, end: span.end }));
  };
  const calls = inValue ? tree.pathAt(start).map((each) => inlineCallAt(project, file, each)) : [];
  const template = calls.find((call) => call?.nameNode === node)?.template;
  if (template) return place({ set: sets.file, name: project.names.id(template.key) }, 'reference');
  const tokenStart = inValue ? tree.valueStart(node) : tree.start(node);
  const defined = declarationsIn(project, file).filter(
    (each) =>
      each.start === tokenStart &&
      symbolSet(project, each.set) === each.set &&
      project.rules.sets.find(each.set)?.kind !== 'value',
  );
  return [
    ...defined.flatMap(({ set, name }) => place({ set, name }, 'definition')),
    ...walk.referencesOf(node, inValue).flatMap((symbol) => place(symbol, 'reference')),
  ];
}

/** Finds symbols by name alone. This serves for arguments, for files that no rule covers, and for projects without rules. */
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
  // The index's own order depends on which file was read last. By label, `<types>` come before enums and values.
  return [...known]
    .filter((set) => isNavigable(project, set))
    .sort((a, b) => isText(a) - isText(b) || compare(names.text(a), names.text(b)))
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

/** The declarations and mentions of a rule file that are near an offset. */
function ruleMentions(project: Project, file: SourceFile, offset: number): Mention[] {
  const { names, sets } = project;
  const found: Mention[] = [];
  for (const { set, name, start: at } of declarationsIn(project, file)) {
    if (at > offset || offset > at + names.length(name)) continue;
    const { start, end } = occurrenceAt(project, file, at, name);
    found.push({ symbol: { set, name }, role: 'definition', start, end });
  }
  for (const { kind, name, start, end } of findMentions(project.tree(file))) {
    if (start > offset || offset > end) continue;
    found.push({ symbol: { set: sets.ruleFiles[kind], name: names.spelling(name) }, role: 'reference', start, end });
  }
  // In `alias[effect:x]`, the group lies inside the alias.
  return found.sort((a, b) => a.end - a.start - (b.end - b.start));
}
