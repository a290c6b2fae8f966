/** A few short, varied, real uses of a word: the game's first, since what it does is known to work. */
import { groupBy, uniqueBy } from '../../base/collections';
import { mix } from '../../base/hash';
import type { Name } from '../../base/names';
import { findDeclarations, loadedFiles } from '../../model/declarations';
import { definitionFor, enclosingDefinition } from '../../model/definitions';
import { referencesIn } from '../../model/references';
import type { Project } from '../../resolve/project';
import { ROOT, type Node, type Tree } from '../../syntax/tree';
import type { Place, SourceFile } from '../../vfs/source-file';
import { clip, isMiss, miss, nearestNames, whereIs, type Miss, type Where } from '../answer';
import { openWorldNote, typeNamed } from '../lookup/members';
import { entriesOf } from '../rulebook/entries';
import { typicalFirst, type Shaped } from './typical';

export interface Example extends Where {
  /** The definition that it stands in. */
  container?: string;
  /** The keys of the blocks around it, outermost first, such as `ideas > country`. */
  inside?: string;
  /** Without comments, blank lines and the indentation that its lines share. */
  text: string;
}

export interface ExampleSearch {
  /** A type, the key of a statement, or a value. */
  name: string;
  /** Only inside definitions of this type. */
  type?: string;
  limit: number;
}

/** Uses of one shape have the same keys inside, or the same sort of value. */
type Candidate = Place & Shaped & { shape: string; namesDefinition?: boolean };

const ENOUGH_FILES = 40;
const MOST_CANDIDATES = 400;
const SHORT_BYTES = 700;
const MOST_CHARACTERS = 1500;
const EMPTY_BLOCK = /\n\s*\w+\s*=\s*\{\s*\}(?=\n)/g;

export function findExamples(project: Project, { name, type, limit }: ExampleSearch): Example[] | Miss {
  const within = type === undefined ? undefined : typeNamed(project, type);
  if (within && isMiss(within)) return within;
  const files = filesToSample(project, name).filter(
    (file) => !within || project.claims(project.rules.typeClaims, file).some(({ owner }) => owner === within.type),
  );
  const asType = within || isCommand(project, name) ? undefined : typeNamed(project, name);
  const set = asType && !isMiss(asType) ? asType.set : undefined;
  const find = (file: SourceFile): Candidate[] =>
    set !== undefined
      ? instancesIn(project, file, set)
      : usesIn(project, file, name).filter(
          ({ start }) => !within || enclosingDefinition(project, file, start)?.instance.type === within.type,
        );

  const examples: Example[] = [];
  for (const layer of groupBy(files, (file) => file.layer.origin).values()) {
    if (examples.length >= limit) break;
    for (const candidate of (set === undefined ? varied : typicalFirst)(sample(project, layer, find))) {
      const example = shown(project, candidate);
      if (!examples.some(({ text }) => text === example.text) && examples.push(example) >= limit) break;
    }
  }
  if (examples.length > 0) return examples;
  const known = [...commandNames(project), ...project.rules.types.map((each) => each.name)];
  const message = `No loaded script uses "${name}"${type ? ` in a ${type}` : ''}.${openWorldNote(project)}`;
  return known.includes(name)
    ? miss('examples_not_found', `${message} query_rules or query_cwt_schema gives its syntax.`)
    : miss('examples_not_found', message, nearestNames(name, known));
}

const commandNames = (project: Project): string[] =>
  [...entriesOf(project, 'effect'), ...entriesOf(project, 'trigger')].map(({ lower }) => lower);

const isCommand = (project: Project, name: string): boolean => commandNames(project).includes(name.toLowerCase());

/** The lowest layer first. Within one, a fixed shuffle, so that the sample is not all from one folder. */
function filesToSample(project: Project, name: string): SourceFile[] {
  // The uses of a scripted effect or trigger are on record, so no other file need be read.
  const id = project.names.id(name);
  const isCallable = project.rules.callables.some((set) => project.has(set.id, id));
  const callers = isCallable ? project.referrers(id).filter(({ kind, visible }) => kind === 'script' && visible) : [];
  const shuffled = (file: SourceFile): number => Buffer.from(file.key).reduce((hash, byte) => mix(hash, byte), 1);
  return (callers.length > 0 ? callers : loadedFiles(project))
    .map((file) => ({ file, order: shuffled(file) }))
    .sort((a, b) => a.file.rank - b.file.rank || a.order - b.order)
    .map(({ file }) => file);
}

function sample(project: Project, files: SourceFile[], find: (file: SourceFile) => Candidate[]): Candidate[] {
  const found: Candidate[][] = [];
  for (const file of files) {
    const own = project.borrowing(file, () => withoutErrors(project, file, find(file)));
    if (own.length > 0 && found.push(uniqueBy(own, ({ shape }) => shape)) >= ENOUGH_FILES) break;
  }
  // From all over each file, since neighbours are alike.
  const perFile = MOST_CANDIDATES / found.length;
  return found.flatMap((own) => own.filter((_, i) => i % Math.ceil(own.length / perFile) === 0));
}

function withoutErrors(project: Project, file: SourceFile, candidates: Candidate[]): Candidate[] {
  const errors = project.summary(file).reported.filter((each) => each.severity === 'error' && !each.in);
  const offsets = candidates.length > 0 ? errors.map(({ range }) => project.lines(file).offset(range.start)) : [];
  return candidates.filter(({ start, end }) => !offsets.some((offset) => start <= offset && offset < end));
}

function shapeOf(tree: Tree, node: Node): Pick<Candidate, 'shape' | 'keys'> {
  if (tree.hasBody(node)) {
    const keys = [...new Set(tree.children(node).map((child) => tree.key(child)))].sort();
    return { shape: `{${keys}}`, keys };
  }
  const form = /^-?(?=[\d.]+$)|^(yes|no)$|^@|^\w+:/.exec(tree.valueText(node))?.[0] ?? 'word';
  return { shape: `${tree.key(node)} ${tree.operator(node)} ${form}`, keys: [] };
}

function instancesIn(project: Project, file: SourceFile, set: number): Candidate[] {
  return findDeclarations(project, { sets: new Set([set]), files: [file] }).flatMap((declaration) => {
    const definition = definitionFor(project, declaration);
    if (!definition) return [];
    const { script, node } = definition.statement;
    return { file, start: definition.start, end: definition.end, ...shapeOf(script.tree, node) };
  });
}

/** The statements with this key or value. */
function usesIn(project: Project, file: SourceFile, name: string): Candidate[] {
  const { bytes } = project.workspace.content(file);
  if (![...new Set([name, name.toLowerCase()])].some((spelling) => bytes.includes(spelling))) return [];
  const tree = project.tree(file);
  const wanted = project.names.id(name);
  const isDefined = (set: Name, id: Name): boolean =>
    project.rules.typeOfSet.has(set) && project.index.has(set, project.names.fold(id));
  const resolved = referencesIn(project, file, isDefined).map(({ start }) => start);
  return tree
    .descendants(ROOT)
    .filter((node) => tree.key(node) === wanted || tree.value(node) === wanted)
    .map((node) => ({
      file,
      start: tree.start(node),
      end: tree.end(node),
      ...shapeOf(tree, node),
      namesDefinition: resolved.some((start) => tree.start(node) <= start && start < tree.end(node)),
    }));
}

/** One of each shape before a second of any, the commonest shapes first. Long ones come last. */
function varied(candidates: Candidate[]): Candidate[] {
  const length = ({ start, end }: Candidate): number => end - start;
  // Among values of one shape, the shortest may well be a slip that names nothing.
  const isSure = (each: Candidate): number => Number(each.keys.length === 0 && each.namesDefinition === true);
  const shortest = candidates.toSorted((a, b) => isSure(b) - isSure(a) || length(a) - length(b));
  const short = shortest.filter((each) => length(each) <= SHORT_BYTES && each.shape !== '{}');
  const shapes = [...groupBy(short, ({ shape }) => shape).values()].sort((a, b) => b.length - a.length);
  const dealt = shapes.flatMap((group) => group.map((candidate, turn) => ({ candidate, turn })));
  return [...new Set([...dealt.sort((a, b) => a.turn - b.turn).map(({ candidate }) => candidate), ...shortest])];
}

function shown(project: Project, place: Place): Example {
  const { file, start, end } = place;
  const lines = project.lines(file);
  const indent = /^\s*/.exec(lines.lineText(lines.lineAt(start)))?.[0] ?? '';
  const text = lines
    .text(start, end)
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/^((?:[^"#]|"[^"]*")*)#.*/, '$1').trimEnd())
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line))
    .filter(Boolean)
    .join('\n');
  const container = enclosingDefinition(project, file, start);
  const tree = project.tree(file);
  const around = tree
    .pathAt(start)
    .filter((node) => tree.start(node) < start)
    .map((node) => tree.keyText(node));
  return {
    ...whereIs(project, place),
    container: container && container.start !== start ? `${container.type} ${container.id}` : undefined,
    inside: around.join(' > ') || undefined,
    text: clip(text.length > MOST_CHARACTERS ? text.replace(EMPTY_BLOCK, '') : text, MOST_CHARACTERS),
  };
}
