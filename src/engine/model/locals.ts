/** `@constants` and `$PARAMETERS$`. They are read from the text, since the rules know nothing of them. */
import { Byte } from '../base/byte';
import type { Name } from '../base/names';
import { findPlaceholders } from '../expand/template';
import type { Project } from '../resolve/project';
import { Kind, ROOT, Slot, type Span } from '../syntax/tree';
import type { SourceFile, Place } from '../vfs/source-file';
import type { Mention } from './position';
import type { SymbolId } from './symbol';
import { type Word, wordsOfStatement } from './words';

interface Named extends Span {
  name: Name;
}

/** The constants in a word. Inside `@[ maths ]` they have no `@`, so no span includes it. */
function constantsIn({ names }: Project, { spelling, start }: Word): Named[] {
  if (names.byteAt(spelling, 0) !== Byte.At) return [];
  const bytes = names.pool.toString('latin1', names.start(spelling), names.end(spelling));
  const pattern = bytes.includes('[') ? /(?<![\w$.|])[a-z_]\w*(?![\w$|])/gi : /(?<=^@)[^$]+$/g;
  return Array.from(bytes.matchAll(pattern), ({ index, 0: { length } }) => ({
    name: names.join(names.id('@'), names.slice(spelling, index, index + length)),
    start: start + index,
    end: start + index + length,
  }));
}

/** The text in which a parameter means one thing: an inline script as a whole, or else the top-level statement. */
export function parameterScope(project: Project, file: SourceFile, offset: number): Place {
  const tree = project.tree(file);
  const node = (project.isInlineScript(file) ? undefined : tree.pathAt(offset)[0]) ?? ROOT;
  return { file, start: tree.start(node), end: tree.end(node) };
}

/** Every `$NAME$` and `[[NAME]` in a span, with spans that hold the name alone. Names are folded. */
export function parametersIn(project: Project, { file, start, end }: Place): Named[] {
  const { names } = project;
  const tree = project.tree(file);
  const found = findPlaceholders(project.workspace.content(file).bytes, names, { start, end }).map(
    ({ parameter, start }) => ({ name: parameter, start: start + 1, end: start + 1 + names.length(parameter) }),
  );
  const first = tree.pathAt(start)[0] ?? tree.first(ROOT);
  for (let node = first; node < tree.after(ROOT) && tree.start(node) < end; node += Slot.Width) {
    if (tree.kind(node) !== Kind.SectionStart) continue;
    const [word] = wordsOfStatement(tree, node);
    found.push({ name: tree.value(node), start: word.start, end: word.end });
  }
  return found.sort((a, b) => a.start - b.start);
}

/** The parameters in a span, each once and as it is first spelt. */
export function parameterNames(project: Project, within: Place): string[] {
  const found = new Map<Name, string>();
  for (const { name, start, end } of parametersIn(project, within)) {
    if (!found.has(name)) found.set(name, project.lines(within.file).text(start, end));
  }
  return [...found.values()];
}

export function localMention(project: Project, file: SourceFile, word: Word, offset: number): Mention | undefined {
  const { names, sets, constants } = project;
  const isHere = ({ start, end }: Span): boolean => start - 1 <= offset && offset <= end;
  const mayHoldParameter =
    names.indexOf(word.spelling, Byte.Dollar) >= 0 || project.tree(file).kind(word.node) === Kind.SectionStart;
  if (mayHoldParameter) {
    const within = parameterScope(project, file, offset);
    const parameter = parametersIn(project, within).find(isHere);
    if (parameter) {
      const { start, end } = parameter;
      const name = names.intern(project.workspace.content(file).bytes, start, end);
      return { symbol: { set: sets.parameter, name, within }, role: 'reference', start, end };
    }
  }
  const constant = constantsIn(project, word).find(isHere);
  if (!constant) return undefined;
  const { name, start, end } = constant;
  const isOwn = !project.holdsConstants(file) && constants.of(file).has(names.fold(name));
  const within = isOwn ? { file, start: 0, end: project.tree(file).end(ROOT) } : undefined;
  const role = !word.inValue && project.tree(file).kind(word.node) === Kind.Leaf ? 'definition' : 'reference';
  return { symbol: { set: sets.constant, name, within }, role, start, end };
}

/** A constant's definitions and uses in one file. */
export function constantPlaces(
  project: Project,
  file: SourceFile,
  { name }: SymbolId,
): (Place & { defines: boolean })[] {
  const { names } = project;
  const tree = project.tree(file);
  const found = [];
  for (const node of tree.descendants(ROOT)) {
    if (names.byteAt(tree.key(node), 0) !== Byte.At && names.byteAt(tree.value(node), 0) !== Byte.At) continue;
    for (const word of wordsOfStatement(tree, node)) {
      const defines = !word.inValue && tree.kind(node) === Kind.Leaf;
      for (const each of constantsIn(project, word)) {
        if (names.fold(each.name) === names.fold(name)) found.push({ file, start: each.start, end: each.end, defines });
      }
    }
  }
  return found;
}
