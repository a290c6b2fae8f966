/** What one definition refers to, and which definitions refer to a name. */
import { addTo } from '../../base/add-to';
import { NO_NAME, type Name } from '../../base/names';
import { Reference } from '../../db/name-index';
import { Phase } from '../../db/summary';
import { definingFacts } from '../../model/definitions';
import { asEnclosing, type Enclosing } from '../../model/spot';
import type { SymbolId } from '../../model/symbol';
import type { Instance } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import type { Visit } from '../../resolve/walk';
import { Walker } from '../../resolve/walker';
import { FieldKind } from '../../schema/field';
import { Kind, ROOT, Slot, type Node, type Tree } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import type { SourceFile } from '../../vfs/source-file';
import type { Member } from '../lookup/members';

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
export function namedInstances(project: Project, file: SourceFile): Instance[] {
  const named = project.instances(file).filter(({ name }) => name !== NO_NAME);
  const judged = named.sort((a, b) => a.node - b.node || Number(b.validated) - Number(a.validated));
  return judged.filter(({ node }, i) => i === 0 || judged[i - 1].node !== node);
}

export function definitionsIn(project: Project, file: SourceFile): Definition[] {
  return namedInstances(project, file).map((instance) => asEnclosing(project, file, instance));
}

const namedNodesOfFiles = new WeakMap<Instance[], Set<Node>>();

function namedNodes(instances: Instance[]): Set<Node> {
  const nodes =
    namedNodesOfFiles.get(instances) ??
    new Set(instances.filter(({ name }) => name !== NO_NAME).map(({ node }) => node));
  namedNodesOfFiles.set(instances, nodes);
  return nodes;
}

export function read(project: Project, { file, instance }: Definition, among?: ReadonlySet<Name>): Reading {
  return new Reader(project, file, among).read(instance);
}

/** Reads the definitions of a file of any layer. With `among`, it keeps only the uses of those sets. */
export class Reader {
  private readonly tree: Tree;
  private readonly walker: Walker;
  private readonly callables: Name[];
  /** The nodes of the definition that is being read. */
  private first: Node = ROOT;
  private after: Node = ROOT;

  constructor(
    private readonly project: Project,
    private readonly file: SourceFile,
    private readonly among?: ReadonlySet<Name>,
  ) {
    const script = project.script(file);
    const definitions = namedNodes(project.instances(file));
    this.tree = script.tree;
    this.callables = project.rules.callables.map(({ id }) => id);
    this.walker = new Walker(project, script, project.matcher(Phase.Check), {
      record: true,
      enters: (node) => (this.isOwn(node) ? node === this.first || !definitions.has(node) : this.holdsIt(node)),
      takes: (node) => this.isOwn(node) || this.holdsIt(node),
    });
  }

  /** Leaves out the definitions nested in it. Uses are in the order written. */
  read(instance: Instance): Reading {
    const { project, tree } = this;
    this.first = instance.node;
    this.after = tree.after(instance.node);
    const visitAt = this.walk(instance);
    const visits = visitAt.filter((visit) => visit !== undefined);
    const { items: found, length } = this.walker.matcher.references;
    const uses: Use[] = [];
    const calls: Node[] = [];
    const isNamed = new Array<boolean>(visitAt.length);
    for (let i = 0; i < length; i += Reference.Width) {
      const node = found[i + Reference.Offset] >> 1;
      if (!this.isOwn(node)) continue;
      const inValue = (found[i + Reference.Offset] & 1) === 1;
      const set = found[i + Reference.Set];
      if (inValue) isNamed[this.placeOf(node)] = true;
      else if (tree.hasBody(node) && this.callables.includes(set)) calls.push(node);
      if (this.keeps(set))
        uses.push({ set, name: found[i + Reference.Name], node, inValue, visit: visitAt[this.placeOf(node)] });
    }
    this.walker.matcher.references.length = 0;
    for (const visit of visits) {
      const isUnnamed = tree.kind(visit.node) !== Kind.Block && !isNamed[this.placeOf(visit.node)];
      const use = isUnnamed && brokenUse(project, tree, visit);
      if (use && this.keeps(use.set)) uses.push(use);
    }
    if (calls.length > 0)
      for (const use of argumentUses(project, this.file, calls)) if (this.keeps(use.set)) uses.push(use);
    const isSorted = uses.every((use, i) => i === 0 || uses[i - 1].node <= use.node);
    return { tree, visits, uses: isSorted ? uses : uses.sort((a, b) => a.node - b.node) };
  }

  /** Gives a place to each statement of the definition, which is much quicker here than a map. */
  private walk(instance: Instance): (Visit | undefined)[] {
    const { project, walker } = this;
    const recorded = walker.visits as Visit[];
    walker.matcher.references.length = 0;
    walker.findings.length = 0;
    // A focus or a mission has no rules of its own: they are part of those of its tree.
    const host = isWalked(instance)
      ? instance
      : project.instances(this.file).find((each) => this.holdsIt(each.node) && isWalked(each));
    if (host) walker.instance(host);
    const visitAt = new Array<Visit | undefined>(this.placeOf(this.after));
    for (const visit of recorded.splice(0)) if (this.isOwn(visit.node)) visitAt[this.placeOf(visit.node)] = visit;
    return visitAt;
  }

  private isOwn(node: Node): boolean {
    return node >= this.first && node < this.after;
  }

  private holdsIt(node: Node): boolean {
    return node <= this.first && this.tree.after(node) >= this.after;
  }

  private placeOf(node: Node): number {
    return (node - this.first) / Slot.Width;
  }

  private keeps(set: Name): boolean {
    return this.among === undefined || this.among.has(set);
  }
}

const isWalked = ({ validated, type }: Instance): boolean => validated && type.rules.length > 0;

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
  for (const node of calls.flatMap((call) => tree.children(call))) {
    addTo(given, tree.valueSpelling(node), node);
    first = Math.min(first, script.offsetOf(node, true));
    last = Math.max(last, script.offsetOf(node, true));
  }
  const { references } = project.summary(file);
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
  for (const file of project.workspace.files)
    if (project.summary(file).references.length > 0) addMarked(project, file, marks, found);
  return found.filter((member) => keys.has(symbolKey(project, member)));
}

const enum Mark {
  Set = 1,
  Name = 2,
}

function addMarked(project: Project, file: SourceFile, marks: Uint8Array, found: Member[]): void {
  const { names } = project;
  const { references } = project.summary(file);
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
