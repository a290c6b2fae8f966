/** What one definition refers to, and which definitions refer to a name. */
import { Walker, type Visit } from '../../checks/walker';
import type { Instance } from '../../index/instances';
import { Reference } from '../../index/name-index';
import type { Project } from '../../project';
import { FieldKind } from '../../rules/field';
import { NO_NAME, type Name, type Names } from '../../syntax/names';
import { Kind, Slot, type Node, type Tree } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import { Phase, type SourceFile } from '../../workspace/source-file';
import { uniqueBy } from '../lookup/answer';
import type { Member } from '../lookup/members';
import { definingFacts } from '../symbols/definitions';
import { checkedFiles } from '../symbols/references';
import { asEnclosing, type Enclosing } from '../symbols/spot';
import type { SymbolId } from '../symbols/symbol';

export type Definition = Enclosing;

export interface Use extends SymbolId {
  /** In the script of the definition's file. */
  node: Node;
  inValue: boolean;
  visit?: Visit;
}

export interface Reading {
  tree: Tree;
  visits: Visit[];
  uses: Use[];
}

export const symbolKey = ({ names }: Project, { set, name }: SymbolId): number => set * 2 ** 26 + names.fold(name);

export function definitionAt(project: Project, { set, name, file, start }: Member): Definition | undefined {
  const script = project.script(file);
  const type = project.rules.typeOfSet.get(set);
  const instance = project
    .instances(file)
    .find(
      (each) =>
        each.type === type &&
        each.name === name &&
        script.offsetOf(each.nameNode, each.nameNode !== each.node) === start,
    );
  return instance && asEnclosing(project, file, instance);
}

/** The one that the game uses. */
export function definitionOf(project: Project, symbol: SymbolId): Definition | undefined {
  const [fact] = definingFacts(project, symbol);
  return fact && definitionAt(project, { set: symbol.set, name: fact.spelling, file: fact.file, start: fact.start });
}

/** One for each named statement, though several types may claim it. */
export function definitionsIn(project: Project, file: SourceFile): Definition[] {
  const named = project.instances(file).filter(({ name }) => name !== NO_NAME);
  const judged = named.sort((a, b) => a.node - b.node || Number(b.validated) - Number(a.validated));
  return uniqueBy(judged, ({ node }) => node).map((instance) => asEnclosing(project, file, instance));
}

const namedNodesOfFiles = new WeakMap<Instance[], Set<Node>>();

function namedNodes(instances: Instance[]): Set<Node> {
  const nodes =
    namedNodesOfFiles.get(instances) ??
    new Set(instances.filter(({ name }) => name !== NO_NAME).map(({ node }) => node));
  namedNodesOfFiles.set(instances, nodes);
  return nodes;
}

/**
 * Walks a definition of any layer, leaving out the definitions nested in it. Uses are in the order written.
 * With `among`, only the uses of those sets are kept.
 */
export function read(project: Project, { file, instance }: Definition, among?: ReadonlySet<Name>): Reading {
  const script = project.script(file);
  const { tree } = script;
  const end = tree.after(instance.node);
  const definitions = namedNodes(project.instances(file));
  const matcher = project.matcher(Phase.Check);
  matcher.references.length = 0;
  const isOwn = (node: Node): boolean => node >= instance.node && node < end;
  const holdsIt = (node: Node): boolean => node <= instance.node && tree.after(node) >= end;
  const isWalked = ({ validated, type }: Instance): boolean => validated && type.rules.length > 0;
  const enters = (node: Node): boolean =>
    isOwn(node) ? node === instance.node || !definitions.has(node) : holdsIt(node);
  const takes = (node: Node): boolean => isOwn(node) || holdsIt(node);
  const walker = new Walker(project, script, matcher, { record: true, enters, takes });
  // A focus or a mission has no rules of its own: they are part of those of its tree.
  const host = isWalked(instance)
    ? instance
    : project.instances(file).find((each) => holdsIt(each.node) && isWalked(each));
  if (host) walker.instance(host);
  // Arrays with a place for each of its statements, which are much quicker than maps here.
  const placeOf = (node: Node): number => (node - instance.node) / Slot.Width;
  const visitAt = new Array<Visit | undefined>(placeOf(end));
  const isNamed = new Uint8Array(placeOf(end));
  for (const visit of walker.visits ?? []) if (isOwn(visit.node)) visitAt[placeOf(visit.node)] = visit;
  const visits = visitAt.filter((visit) => visit !== undefined);
  const found = matcher.references.cut();
  const uses: Use[] = [];
  const calls: Node[] = [];
  const callables = project.rules.callables.map(({ id }) => id);
  const isKept = (set: Name): boolean => among === undefined || among.has(set);
  for (let i = 0; i < found.length; i += Reference.Width) {
    const node = found[i + Reference.Offset] >> 1;
    if (!isOwn(node)) continue;
    const inValue = (found[i + Reference.Offset] & 1) === 1;
    const set = found[i + Reference.Set];
    if (inValue) isNamed[placeOf(node)] = 1;
    else if (callables.includes(set)) calls.push(node);
    if (isKept(set)) uses.push({ set, name: found[i + Reference.Name], node, inValue, visit: visitAt[placeOf(node)] });
  }
  for (const visit of visits) {
    const use =
      tree.kind(visit.node) !== Kind.Block && !isNamed[placeOf(visit.node)] && brokenUse(project, tree, visit);
    if (use && isKept(use.set)) uses.push(use);
  }
  for (const use of argumentUses(project, file, calls)) if (isKept(use.set)) uses.push(use);
  return { tree, visits, uses: uses.sort((a, b) => a.node - b.node) };
}

/** The walk records no reference to a name that is missing, or of the wrong subtype. A graph should show it. */
function brokenUse({ words }: Project, tree: Tree, visit: Visit): Use | undefined {
  const { node, rule } = visit;
  const set = rule?.value.kind === FieldKind.Member ? rule.value.set : undefined;
  const name = tree.valueSpelling(node);
  if (set?.kind !== 'type' || !set.fromScript || name === NO_NAME) return undefined;
  return words.is(name, Trait.Dynamic | Trait.Constant)
    ? undefined
    : { set: (set.base ?? set).id, name, node, inValue: true, visit };
}

/** What the arguments of calls turn out to name. Only the file's check knows that. */
function argumentUses(project: Project, file: SourceFile, calls: Node[]): Use[] {
  const script = project.script(file);
  const { tree } = script;
  const given = new Map<Name, Node[]>();
  let [first, last] = [Infinity, 0];
  for (const node of calls.filter((call) => tree.hasBody(call)).flatMap((call) => tree.children(call))) {
    const name = tree.valueSpelling(node);
    (given.get(name) ?? given.set(name, []).get(name))?.push(node);
    first = Math.min(first, script.offsetOf(node, true));
    last = Math.max(last, script.offsetOf(node, true));
  }
  const { references } = file;
  return (given.size > 0 ? referencesBetween(references, first, last) : []).flatMap((i) => {
    const name = references[i + Reference.Name];
    const node = given.get(name)?.find((each) => script.offsetOf(each, true) === references[i + Reference.Offset]);
    return node === undefined ? [] : [{ set: references[i + Reference.Set], name, node, inValue: true }];
  });
}

function referencesBetween(references: Int32Array, first: number, last: number): number[] {
  const found = [];
  for (let i = 0; i < references.length; i += Reference.Width) {
    const offset = references[i + Reference.Offset];
    if (offset >= first && offset <= last) found.push(i);
  }
  return found;
}

/** The statements from a child of `top` down to `node`. */
export function pathTo(tree: Tree, top: Node, node: Node): Node[] {
  const path: Node[] = [];
  for (let child = tree.first(top); child <= node;) {
    if (tree.after(child) <= node) child = tree.after(child);
    else {
      path.push(child);
      child = tree.first(child);
    }
  }
  return path;
}

/** The keys that lead to a use, as `option > country_event`. The name itself and an `id` say nothing, and are left out. */
export function labelOf(tree: Tree, top: Node, { node, inValue }: Use): string {
  const keys = pathTo(tree, top, node).map((step) => tree.keyText(step));
  if (!inValue) keys.pop();
  const telling = keys.filter((key, depth) => key !== '' && (depth === 0 || key !== 'id'));
  return (telling.length > 2 ? [telling[0], telling[telling.length - 1]] : telling).join(' > ');
}

/** Every recorded reference to one of the symbols, in one pass over the checked files. */
export function referencesTo(project: Project, symbols: readonly SymbolId[]): Member[] {
  const { names } = project;
  const keys = new Set(symbols.map((symbol) => symbolKey(project, symbol)));
  const marks = new Uint8Array(names.count);
  for (const { set, name } of symbols) {
    marks[set] |= Mark.Set;
    marks[names.fold(name)] |= Mark.Name;
  }
  const found: Member[] = [];
  for (const file of checkedFiles(project)) addMarked(names, file, marks, found);
  return found.filter((member) => keys.has(symbolKey(project, member)));
}

const enum Mark {
  Set = 1,
  Name = 2,
}

function addMarked(names: Names, file: SourceFile, marks: Uint8Array, found: Member[]): void {
  const { references } = file;
  for (let i = 0; i < references.length; i += Reference.Width) {
    const set = references[i + Reference.Set];
    if ((marks[set] & Mark.Set) === 0) continue;
    const name = references[i + Reference.Name];
    if (marks[names.fold(name)] & Mark.Name) found.push({ set, name, file, start: references[i + Reference.Offset] });
  }
}

/** It sets a flag, variable or event target, and does not read one. */
export function isWrite({ visit, inValue }: Use): boolean {
  return (inValue ? visit?.rule?.value : visit?.rule?.key)?.kind === FieldKind.SetWrite;
}
