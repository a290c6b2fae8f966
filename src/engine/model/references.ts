import { Reference } from '../db/name-index';
import type { Project } from '../resolve/project';
import type { Name } from '../base/names';
import { ROOT, Slot } from '../syntax/tree';
import type { SourceFile } from '../vfs/source-file';
import { argumentsFor } from './arguments';
import { constantPlaces, parametersIn } from './locals';
import { placesInExpansion } from './expansions';
import { inlineScriptAt, wordsOfStatement } from './spot';
import { bytesOfName, occurrenceAt, type Occurrence, type SymbolId } from './symbol';
import { hostsOf } from './walk';

export interface ReferenceSearch {
  /** By default, every file that is checked. */
  files?: readonly SourceFile[];
  limit?: number;
}

/** A reference as a file's check recorded it, which costs no reading of the file. */
export interface RecordedReference {
  file: SourceFile;
  /** Of the token that holds the name; for an expanded statement, of the `inline_script` call. */
  offset: number;
  spelling: Name;
}

export function checkedFiles(project: Project): SourceFile[] {
  return project.workspace.files.filter((file) => project.summary(file).loaded && project.isReported(file));
}

export function* recordedReferences(
  project: Project,
  { set, name }: SymbolId,
  files: readonly SourceFile[] = checkedFiles(project),
): Generator<RecordedReference> {
  for (const file of files) yield* recordedIn(project, file, set, name);
}

function recordedIn(project: Project, file: SourceFile, set: Name, name: Name): RecordedReference[] {
  const { names, sets } = project;
  const { references } = project.summary(file);
  const folded = names.fold(name);
  const found = [];
  for (let i = 0; i < references.length; i += Reference.Width) {
    if (references[i + Reference.Set] !== set) continue;
    const spelling = references[i + Reference.Name];
    if (set === sets.localisationKey ? spelling !== name : names.fold(spelling) !== folded) continue;
    found.push({ file, offset: references[i + Reference.Offset], spelling });
  }
  return found;
}

/** Where a symbol is used, each place once. Setting a flag or variable counts as a use; other definitions do not. */
export function referencesOf(project: Project, symbol: SymbolId, search: ReferenceSearch = {}): Occurrence[] {
  const { files = checkedFiles(project), limit = Infinity } = search;
  const found = new Map<number, Occurrence>();
  for (const place of usesOf(project, symbol, files)) {
    if (found.set(placeKey(place), place).size >= limit) break;
  }
  return [...found.values()];
}

/** Equal for equal starts. */
export const placeKey = ({ file, start }: Occurrence): number => file.id * 2 ** 31 + start;

/** Like {@link referencesOf}, but a place may come more than once. */
export function* usesOf(
  project: Project,
  symbol: SymbolId,
  files: readonly SourceFile[] = checkedFiles(project),
): Generator<Occurrence> {
  const { sets, names, workspace } = project;
  const { set, name, within } = symbol;
  const fragment = set === sets.file ? workspace.at(names.text(name)) : undefined;
  if (within && set === sets.parameter) {
    for (const each of parametersIn(project, within)) {
      if (each.name === names.fold(name)) yield { file: within.file, start: each.start, end: each.end };
    }
    yield* argumentsFor(project, symbol, within, files);
  } else if (set === sets.constant) yield* constantUses(project, symbol, files);
  else if (set === sets.named) yield* wordsLike(project, name, files);
  else if (fragment && project.isInlineScript(fragment)) yield* callsOf(project, fragment, files);
  else {
    // All that one call produces is recorded at that call, and one search finds it all.
    const searched = new Set<string>();
    for (const { file, offset, spelling } of recordedReferences(project, symbol, files)) {
      const written = occurrenceAt(project, file, offset, spelling);
      if (!written.indirect || set === sets.file) {
        yield written;
        continue;
      }
      const site = `${file.id} ${offset} ${spelling}`;
      if (searched.has(site)) continue;
      searched.add(site);
      const expanded = placesInExpansion(project, file, offset, spelling);
      yield* expanded.length > 0 ? expanded : [written];
    }
  }
}

function* constantUses(project: Project, symbol: SymbolId, files: readonly SourceFile[]): Generator<Occurrence> {
  const { name, within } = symbol;
  const isShadowed = (file: SourceFile): boolean =>
    !within && !project.holdsConstants(file) && project.constants.of(file).has(project.names.fold(name));
  for (const file of within ? [within.file] : scriptsWith(project, project.names.slice(name, 1), files)) {
    if (!isShadowed(file)) yield* constantPlaces(project, file, symbol).filter(({ defines }) => !defines);
  }
  const texts = within ? [] : files.filter(({ kind }) => kind === 'localisation');
  for (const { file, offset, spelling } of recordedReferences(project, symbol, texts)) {
    yield { file, start: offset + 1, end: offset + project.names.length(spelling) };
  }
}

/** The script files whose text holds a spelling. */
function* scriptsWith(project: Project, name: Name, files: readonly SourceFile[]): Generator<SourceFile> {
  const bytes = bytesOfName(project, name);
  for (const file of files)
    if (file.kind === 'script' && project.workspace.content(file).bytes.includes(bytes)) yield file;
}

/** Every key and value that is spelt so, whatever it means. */
export function* wordsLike(project: Project, name: Name, files: readonly SourceFile[]): Generator<Occurrence> {
  for (const file of scriptsWith(project, name, files)) {
    const tree = project.tree(file);
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
      if (tree.keySpelling(node) !== name && tree.valueSpelling(node) !== name) continue;
      for (const { spelling, start, end } of wordsOfStatement(tree, node))
        if (spelling === name) yield { file, start, end };
    }
  }
}

function* callsOf(project: Project, fragment: SourceFile, files: readonly SourceFile[]): Generator<Occurrence> {
  const hosts = new Set(hostsOf(project, fragment));
  const keys = ['inline_script', 'script'].map((key) => project.names.id(key));
  for (const file of files.filter((each) => hosts.has(each) || project.isInlineScript(each))) {
    const tree = project.tree(file);
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
      for (const word of keys.includes(tree.key(node)) ? wordsOfStatement(tree, node) : []) {
        if (inlineScriptAt(project, tree, word) === fragment)
          yield { file, start: word.start, end: word.end, indirect: true };
      }
    }
  }
}
