/** Definitions of the rules' types, in every layer. A lint that reads one depends on its file. */
import { NO_NAME } from '../base/names';
import { instancesNamed, type Instance, isNamedByValue } from '../resolve/instances';
import type { Project } from '../resolve/project';
import { ROOT, type Span } from '../syntax/tree';
import type { Place, SourceFile } from '../vfs/source-file';
import { declarationsOf, findDeclarations, type Declaration } from './declarations';
import { Statement } from './statement';
import { occurrenceAt, type SymbolId } from './symbol';

/** It spans its statement or, when an inline script produces it, the call. Its `set` is its type's. */
export interface Definition extends Place, SymbolId {
  /** Its name, as spelt. */
  id: string;
  /** Such as `event`. */
  type: string;
  /** Its fields: `definition.statement.valueAt('cost')`. */
  statement: Statement;
  /** The same object for the same definition, while its file stays as it is. */
  instance: Instance;
}

function spanOf(project: Project, file: SourceFile, { node }: Instance): Span {
  const script = project.script(file);
  return script.expansionOf(node) ?? { start: script.tree.start(node), end: script.tree.end(node) };
}

function asDefinition(project: Project, file: SourceFile, instance: Instance): Definition {
  project.fileAt(file.key);
  const { start, end } = spanOf(project, file, instance);
  const { name, type, node } = instance;
  const statement = new Statement(project.script(file), node);
  return {
    file,
    start,
    end,
    set: type.set.id,
    name,
    id: project.names.text(name),
    type: type.name,
    statement,
    instance,
  };
}

/** Undefined for what is no instance of a type, such as a flag. */
export function definitionFor(project: Project, { set, name, file, start }: Declaration): Definition | undefined {
  const type = project.rules.typeOfSet.get(set);
  if (!type) return undefined;
  const script = project.script(file);
  const instance = instancesNamed(project.instances(file), project.names, project.names.fold(name)).find(
    (each) => each.type === type && script.offsetOf(each.nameNode, isNamedByValue(each)) === start,
  );
  return instance && asDefinition(project, file, instance);
}

/** The one that the game uses or, where none wins, the highest layer's. `outcomeOf` tells which it is. */
export function definitionOf(project: Project, symbol: SymbolId): Definition | undefined {
  const [first] = project.rules.typeOfSet.has(symbol.set) ? declarationsOf(project, symbol) : [];
  return first && definitionFor(project, first);
}

/** Every copy of a definition, those that lose too, and then those in files that a higher layer hides. */
export function copiesOf(project: Project, symbol: SymbolId): Definition[] {
  const { names, workspace, rules } = project;
  const type = rules.typeOfSet.get(symbol.set);
  const name = names.fold(symbol.name);
  const declarations = declarationsOf(project, symbol);
  const spellings = [...new Set([symbol, ...declarations].map((each) => names.text(each.name)))];
  const mayHoldIt = (file: SourceFile): boolean =>
    project.claims(rules.typeClaims, file).some(({ owner }) => owner === type) &&
    (type?.perFile || spellings.some((spelling) => workspace.content(file).bytes.includes(spelling)));
  const hidden = workspace.files
    .filter((file) => !file.visible && file.exists && file.kind === 'script' && mayHoldIt(file))
    .flatMap((file) =>
      instancesNamed(project.instances(file), names, name)
        .filter((instance) => instance.type === type)
        .map((instance) => asDefinition(project, file, instance)),
    );
  return [...declarations.flatMap((each) => definitionFor(project, each) ?? []), ...hidden];
}

/** Of a type such as `event` or `event.country`, the mod's first. A name that is defined twice comes twice. */
export function definitionsOfType(project: Project, type: string, files?: readonly SourceFile[]): Definition[] {
  const sets = new Set([project.names.id(`<${type}>`)]);
  return findDeclarations(project, { sets, files }).flatMap((each) => definitionFor(project, each) ?? []);
}

/** In the order written. A statement comes once, though several types may claim it. */
export function definitionsIn(project: Project, file: SourceFile): Definition[] {
  return project
    .instances(file)
    .filter(({ name }) => name !== NO_NAME)
    .sort((a, b) => a.node - b.node || Number(b.validated) - Number(a.validated))
    .filter(({ node }, i, all) => i === 0 || all[i - 1].node !== node)
    .map((instance) => asDefinition(project, file, instance));
}

/** Outermost first, such as `ideas` and `country` for a national spirit. */
export function blocksAround({ statement }: Definition): Statement[] {
  return new Statement(statement.script, ROOT).pathTo(statement).slice(0, -1);
}

/** Where a definition's name is written. */
export function placeOfName(project: Project, { file, instance }: Definition): Place {
  const { name, nameNode } = instance;
  const offset = project.script(file).offsetOf(nameNode, isNamedByValue(instance));
  return nameNode === ROOT ? { file, start: 0, end: 0 } : occurrenceAt(project, file, offset, name);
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
export function enclosingDefinition(project: Project, file: SourceFile, offset: number): Definition | undefined {
  if (file.kind !== 'script' || isProse(project, file)) return undefined;
  let best: { instance: Instance; length: number } | undefined;
  for (const instance of pagesOf(project, file)[offset >> PAGE_BITS] ?? []) {
    const { start, end } = spanOf(project, file, instance);
    if (offset < start || offset > end) continue;
    const isBetter = !best || end - start < best.length || (end - start === best.length && !best.instance.validated);
    if (isBetter) best = { instance, length: end - start };
  }
  return best && asDefinition(project, file, best.instance);
}
