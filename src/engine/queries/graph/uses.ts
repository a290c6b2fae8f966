/** What one definition refers to, and which definitions refer to a name. */
import { Walker, type Visit } from '../../checks/walker';
import type { Instance } from '../../index/instances';
import { Reference } from '../../index/name-index';
import type { Project } from '../../project';
import { FieldKind } from '../../rules/field';
import { NO_NAME } from '../../syntax/names';
import { Kind, type Node, type Tree } from '../../syntax/tree';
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

/** Walks a definition of any layer, leaving out the definitions nested in it. Uses are in the order written. */
export function read(project: Project, { file, instance }: Definition): Reading {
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
  const walker = new Walker(project, script, matcher, { record: true, enters });
  // A focus or a mission has no rules of its own: they are part of those of its tree.
  const host = isWalked(instance)
    ? instance
    : project.instances(file).find((each) => holdsIt(each.node) && isWalked(each));
  if (host) walker.instance(host);
  const visits = (walker.visits ?? []).filter(({ node }) => isOwn(node)).sort((a, b) => a.node - b.node);
  const visitOf = new Map(visits.map((visit) => [visit.node, visit]));
  const found = matcher.references.cut();
  const uses: Use[] = [];
  for (let i = 0; i < found.length; i += Reference.Width) {
    const site = found[i + Reference.Offset];
    const [set, name, node] = [found[i + Reference.Set], found[i + Reference.Name], site >> 1];
    if (isOwn(node)) uses.push({ set, name, node, inValue: (site & 1) === 1, visit: visitOf.get(node) });
  }
  const named = new Set(uses.flatMap(({ node, inValue }) => (inValue ? [node] : [])));
  const unnamed = visits.filter(({ node }) => tree.kind(node) !== Kind.Block && !named.has(node));
  uses.push(...unnamed.flatMap((visit) => brokenUse(project, tree, visit)), ...argumentUses(project, file, uses));
  return { tree, visits, uses: uses.sort((a, b) => a.node - b.node) };
}

/** The walk records no reference to a name that is missing, or of the wrong subtype. A graph should show it. */
function brokenUse({ words }: Project, tree: Tree, visit: Visit): Use[] {
  const { node, rule } = visit;
  const set = rule?.value.kind === FieldKind.Member ? rule.value.set : undefined;
  const name = tree.valueSpelling(node);
  if (set?.kind !== 'type' || !set.fromScript || name === NO_NAME) return [];
  return words.is(name, Trait.Dynamic | Trait.Constant)
    ? []
    : [{ set: (set.base ?? set).id, name, node, inValue: true, visit }];
}

/** What the arguments of calls turn out to name. Only the file's check knows that. */
function argumentUses(project: Project, file: SourceFile, uses: Use[]): Use[] {
  const script = project.script(file);
  const { tree } = script;
  const calls = uses.filter(({ set, inValue }) => !inValue && project.rules.callables.some(({ id }) => id === set));
  const given = calls.flatMap(({ node }) => tree.children(node));
  const offsets = given.map((node) => script.offsetOf(node, true));
  const [first, last] = [
    offsets.reduce((a, b) => Math.min(a, b), Infinity),
    offsets.reduce((a, b) => Math.max(a, b), 0),
  ];
  const { references } = file;
  const found: Use[] = [];
  for (let i = 0; given.length > 0 && i < references.length; i += Reference.Width) {
    const offset = references[i + Reference.Offset];
    if (offset < first || offset > last) continue;
    const name = references[i + Reference.Name];
    const node = given.find((each, at) => offsets[at] === offset && tree.valueSpelling(each) === name);
    if (node !== undefined) found.push({ set: references[i + Reference.Set], name, node, inValue: true });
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
  const isNamed = new Uint8Array(names.count);
  for (const { name } of symbols) isNamed[names.fold(name)] = 1;
  const found: Member[] = [];
  for (const file of checkedFiles(project)) {
    const { references } = file;
    for (let i = 0; i < references.length; i += Reference.Width) {
      const name = references[i + Reference.Name];
      if (!isNamed[names.fold(name)]) continue;
      const member = { set: references[i + Reference.Set], name, file, start: references[i + Reference.Offset] };
      if (keys.has(symbolKey(project, member))) found.push(member);
    }
  }
  return found;
}

/** It sets a flag, variable or event target, and does not read one. */
export function isWrite({ visit, inValue }: Use): boolean {
  return (inValue ? visit?.rule?.value : visit?.rule?.key)?.kind === FieldKind.SetWrite;
}
