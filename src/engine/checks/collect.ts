/** The second phase: each instance's subtypes, and what the file adds to value sets. */
import type { FactList } from '../index/name-index';
import type { Script } from '../index/script';
import type { Project } from '../project';
import { FieldKind, type Field } from '../rules/field';
import type { NameSet } from '../rules/name-sets';
import type { Block, Rule, Subtypes } from '../rules/rule';
import { NO_NAME, type Name } from '../syntax/names';
import { Kind, ROOT, Slot, type Node, type Tree } from '../syntax/tree';
import { Char, Trait } from '../syntax/words';
import { Phase, type SourceFile } from '../workspace/source-file';
import { collectNamespaces } from './namespaces';
import { gatherGameFacts } from './game/check';
import { couldFit } from './plausibility';

export function collect(project: Project, file: SourceFile, facts: FactList): void {
  if (file.kind !== 'script' || project.isFragment(file)) return;
  const script = project.script(file);
  const collector = new Collector(project, script, facts);
  for (const instance of project.instances(file)) {
    const { type, name, node, nameNode } = instance;
    instance.subtypes = undefined;
    const subtypes = project.subtypes(script, instance);
    for (const subtype of name === NO_NAME ? [] : type.subtypes) {
      if (subtypes.names.includes(subtype.name))
        facts.add(subtype.set.id, name, script.offsetOf(nameNode, nameNode !== node));
    }
    const body = type.rules[0]?.body;
    if (body && script.tree.hasBody(node)) collector.instance(node, body, subtypes);
  }
  if (project.plan.closedWorld) collector.arguments();
  else if (file.layer.origin === 'workspace') collectNamespaces(project, script, facts);
  gatherGameFacts(project, script, 'collect', facts);
}

/** Follows every rule whose key fits, valid or not, but only into blocks that hold a key which writes. */
class Collector {
  private readonly tree: Tree;
  /** The nodes whose key is one of the rules' `writingKeys`, in order. */
  private readonly marked: Node[] = [];
  private readonly added = new Map<Name, Set<Name>>();
  private subtypes!: Subtypes;

  constructor(
    private readonly project: Project,
    private readonly script: Script,
    private readonly facts: FactList,
  ) {
    const tree = (this.tree = script.tree);
    const { writingKeys } = project.rules;
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
      if (writingKeys.has(tree.key(node))) this.marked.push(node);
    }
  }

  instance(node: Node, body: Block, subtypes: Subtypes): void {
    this.subtypes = subtypes;
    this.contents(node, [body.for(subtypes)]);
  }

  /** A parameter may end up as the name of a flag or variable, so the words passed in calls count as maybe set. */
  arguments(): void {
    const { tree, project } = this;
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
      if (tree.kind(node) !== Kind.Block || !project.rules.callables.some(({ id }) => project.has(id, tree.key(node))))
        continue;
      for (const child of tree.children(node)) this.add(project.sets.argument, tree.value(child), child, true);
    }
  }

  /** The first marked node at or after a node. */
  private nextMarked(node: Node): Node {
    const { marked } = this;
    let low = 0;
    for (let high = marked.length; low < high;) {
      const middle = (low + high) >> 1;
      if (marked[middle] < node) low = middle + 1;
      else high = middle;
    }
    return low < marked.length ? marked[low] : Infinity;
  }

  /** All overloads of a block are followed together, so each statement is met once. */
  private contents(parent: Node, blocks: Block[]): void {
    const { tree } = this;
    const visitsAll = blocks.some((block) => block.writes);
    let next = this.nextMarked(tree.first(parent));
    const end = tree.after(parent);
    for (let child = tree.first(parent); child < end && (visitsAll || next < end); child = tree.after(child)) {
      const holdsMarked = next < tree.after(child);
      if (holdsMarked || visitsAll) this.statement(child, blocks);
      if (holdsMarked) next = this.nextMarked(tree.after(child));
    }
  }

  private statement(node: Node, blocks: Block[]): void {
    const { tree, project } = this;
    const bodies: Block[] = [];
    for (const block of blocks) {
      for (const rule of this.candidates(node, block)) {
        this.write(rule.key, node, false);
        this.write(rule.value, node, true);
        const body = rule.body?.for(this.subtypes);
        if (body && !bodies.includes(body)) bodies.push(body);
      }
    }
    if (bodies.length === 0) return;
    const plausible = bodies.length > 1 ? bodies.filter((body) => couldFit(project, tree, node, body)) : bodies;
    this.contents(node, plausible.length > 0 ? plausible : bodies);
  }

  private candidates(node: Node, block: Block): readonly Rule[] {
    const { tree, project } = this;
    const kind = tree.kind(node);
    if (kind > Kind.Block)
      return kind === Kind.BareValue ? block.bareValues : kind === Kind.BareBlock ? block.bareBlocks : [];
    const shape = kind === Kind.Leaf ? 'leaves' : 'blocks';
    const named = block.literal(tree.key(node))?.[shape];
    if (named?.length) return named;
    const { firm, unchecked } = project.matcher(Phase.Collect).patterns(block, tree.keySpelling(node));
    return unchecked[shape].length === 0 ? firm[shape] : [...firm[shape], ...unchecked[shape]];
  }

  private write({ kind, set }: Field, node: Node, inValue: boolean): void {
    if (kind !== FieldKind.SetWrite) return;
    const { tree, project } = this;
    const { names, words, sets } = project;
    const word = inValue ? tree.valueSpelling(node) : tree.keySpelling(node);
    const { id } = set as NameSet;
    const name = project.matcher(Phase.Collect).membership.writtenName(set as NameSet, word);
    this.add(words.is(name, Trait.Dynamic) ? sets.wildcards(id) : id, name, node, inValue);
    // `met_@ROOT` is read back as `met_GER`.
    if (names.indexOf(word, Char.At) > 0)
      this.add(sets.wildcards(id), names.join(name, names.id('$target$')), node, inValue);
  }

  private add(set: Name, name: Name, node: Node, inValue: boolean): void {
    let added = this.added.get(set);
    if (!added) this.added.set(set, (added = new Set()));
    if (name === NO_NAME || added.has(name)) return;
    added.add(name);
    this.facts.add(set, name, this.script.offsetOf(node, inValue));
  }
}
