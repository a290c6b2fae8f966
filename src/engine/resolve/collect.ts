/** The second phase: each instance's subtypes, and what the file adds to value sets. */
import { Byte } from '../base/byte';
import { firstFrom } from '../base/collections';
import { NameMap } from '../base/name-map';
import { withUnnamedParameters } from '../base/name-pattern';
import { NO_NAME, type Name } from '../base/names';
import { objectList } from '../base/object-list';
import type { FactList } from '../db/name-index';
import { Phase } from '../db/summary';
import type { Script } from '../expand/script';
import { FieldKind } from '../schema/field';
import type { NameSet } from '../schema/name-sets';
import type { Block, Overloads, Rule, Subtypes } from '../schema/rule';
import { Kind, ROOT, Slot, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';
import type { Instance } from './instances';
import { Match } from './match';
import type { Matcher } from './matcher';
import { collectNamespaces } from './namespaces';
import { couldFit } from './plausibility';
import type { Project } from './project';

export function collect(project: Project, file: SourceFile, facts: FactList): void {
  if (file.kind !== 'script' || project.isInlineScript(file)) return;
  const script = project.script(file);
  let collector: Collector | undefined;
  const instances = project.instances(file);
  if (script.tree.isEmpty && instances.length === 0) return;
  for (let i = 0; i < instances.length; i++) {
    const instance = instances[i];
    const { type, name, node } = instance;
    instance.subtypes = undefined;
    const subtypes = project.subtypes(script, instance);
    if (name !== NO_NAME && subtypes.names.length > 0) addSubtypes(script, instance, subtypes, facts);
    const body = type.rules.length > 0 ? type.rules[0].body : undefined;
    if (body && script.tree.hasBody(node))
      (collector ??= new Collector(project, script, facts)).instance(node, body, subtypes);
  }
  if (instances[0]?.type.name === 'scripted_effect') collector?.flagsOfAnyScope();
  if (project.plan.closedWorld) collector?.arguments();
  else if (file.layer.origin === 'workspace') collectNamespaces(project, script, facts);
}

function addSubtypes(
  script: Script,
  { type, name, node, nameNode }: Instance,
  { names }: Subtypes,
  facts: FactList,
): void {
  const offset = script.offsetOf(nameNode, nameNode !== node || type.namedByValue);
  for (let i = 0; i < type.subtypes.length; i++) {
    if (names.includes(type.subtypes[i].name)) facts.add(type.subtypes[i].set.id, name, offset);
  }
}

/** Follows every rule whose key fits, valid or not, but only into blocks that hold a key which writes. */
class Collector {
  private readonly tree: Tree;
  /** The nodes whose key is one of the rules' `writingKeys`, in order, and then the end of the file. */
  private readonly marked: Node[];
  private readonly added = new Map<Name, Set<Name>>();
  private readonly bodies = objectList<Block>();
  private readonly matcher: Matcher;
  private subtypes: Subtypes;

  constructor(
    private readonly project: Project,
    private readonly script: Script,
    private readonly facts: FactList,
  ) {
    const tree = (this.tree = script.tree);
    this.matcher = project.matcher(Phase.Collect);
    this.subtypes = project.rules.noSubtypes;
    this.marked = tree.nodesKeyedIn(project.rules.writingKeys, ROOT);
    this.marked.push(tree.after(ROOT));
  }

  instance(node: Node, body: Block, subtypes: Subtypes): void {
    this.subtypes = subtypes;
    this.bodies.push(body.for(subtypes));
    this.contents(node, 0);
  }

  /** A parameter may end up as the name of a flag or variable, so the words passed in calls count as maybe set. */
  arguments(): void {
    const { tree, project } = this;
    const [effects, triggers] = project.rules.callables;
    const isCall = new NameMap<boolean>();
    for (let node = tree.first(ROOT), top = node, end = tree.after(ROOT); node < end; node += Slot.Width) {
      // A block at the top of a file is a definition, not a call.
      if (node === top) {
        top = tree.after(node);
        continue;
      }
      if (tree.kind(node) !== Kind.Block) continue;
      const key = tree.key(node);
      if (!(isCall.get(key) ?? isCall.set(key, project.has(effects.id, key) || project.has(triggers.id, key))))
        continue;
      for (const child of tree.children(node)) this.add(project.sets.argument, tree.value(child), child, true);
    }
  }

  /** `set_$scope$_flag = x` fits no rule, and may set a flag of any kind. */
  flagsOfAnyScope(): void {
    const { tree, project } = this;
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
      if (tree.kind(node) !== Kind.Leaf || !project.words.is(tree.key(node), Trait.Dynamic)) continue;
      if (!/^(set|add)_.*_flag$/i.test(tree.keyText(node))) continue;
      for (const set of project.rules.sets.all())
        if (set.kind === 'value' && set.name.endsWith('_flag')) this.write(set, node, true);
    }
  }

  /** All overloads of a block are followed together, so each statement is met once. They are `bodies` from `first` on. */
  private contents(parent: Node, first: number): void {
    const { tree, bodies } = this;
    let visitsAll = false;
    for (let i = first; i < bodies.length; i++) visitsAll ||= bodies[i].writes;
    let next = firstFrom(this.marked, tree.first(parent));
    const end = tree.after(parent);
    for (let child = tree.first(parent); child < end && (visitsAll || next < end); child = tree.after(child)) {
      const holdsMarked = next < tree.after(child);
      if (holdsMarked || visitsAll) this.statement(child, first);
      if (holdsMarked) next = firstFrom(this.marked, tree.after(child));
    }
    while (bodies.length > first) bodies.pop();
  }

  private statement(node: Node, first: number): void {
    const { tree, project, bodies } = this;
    const inner = bodies.length;
    const kind = tree.kind(node);
    for (let i = first; i < inner; i++) {
      const block = bodies[i];
      if (kind === Kind.BareValue || kind === Kind.BareBlock)
        this.follow(node, kind === Kind.BareValue ? block.bareValues : block.bareBlocks, inner);
      else if (kind <= Kind.Block && !this.followShape(node, block.literal(tree.key(node)), inner)) {
        if (kind === Kind.Block) {
          const { firm, unchecked } = this.matcher.patterns(block, tree.keySpelling(node));
          this.followShape(node, firm, inner);
          this.followShape(node, unchecked, inner);
        } else if (block.writes) this.leafByPattern(node, block);
      }
    }
    if (bodies.length > inner + 1) {
      let kept = inner;
      for (let i = inner; i < bodies.length; i++)
        if (couldFit(project, tree, node, bodies[i])) bodies[kept++] = bodies[i];
      while (kept > inner && bodies.length > kept) bodies.pop();
    }
    if (bodies.length > inner) this.contents(node, inner);
  }

  /** Of the patterns that a leaf may fit, only the few that write matter. */
  private leafByPattern(node: Node, { patternTables }: Block): void {
    const key = this.tree.keySpelling(node);
    for (let table = 0; table < patternTables.length; table++) {
      const rules = patternTables[table].writingLeaves;
      for (let i = 0; i < rules.length; i++) {
        if (this.matcher.matchKey(rules[i].key, key) !== Match.No) this.writeBy(rules[i], node);
      }
    }
  }

  private followShape(node: Node, overloads: Overloads | null, inner: number): boolean {
    return (
      overloads !== null &&
      this.follow(node, this.tree.kind(node) === Kind.Leaf ? overloads.leaves : overloads.blocks, inner)
    );
  }

  private follow(node: Node, rules: readonly Rule[], inner: number): boolean {
    for (let i = 0; i < rules.length; i++) {
      this.writeBy(rules[i], node);
      const variant = rules[i].body?.for(this.subtypes);
      if (variant && !this.bodies.includes(variant, inner)) this.bodies.push(variant);
    }
    return rules.length > 0;
  }

  private writeBy({ key, value }: Rule, node: Node): void {
    if (key.kind === FieldKind.SetWrite) this.write(key.set as NameSet, node, false);
    if (value.kind === FieldKind.SetWrite) this.write(value.set as NameSet, node, true);
  }

  private write(set: NameSet, node: Node, inValue: boolean): void {
    const { tree, project } = this;
    const { names, words } = project;
    const word = inValue ? tree.valueSpelling(node) : tree.keySpelling(node);
    const { id } = set;
    const name = this.matcher.membership.writtenName(set, word);
    if (words.is(name, Trait.Dynamic)) this.addWildcard(id, names.text(name), node, inValue);
    else this.add(id, name, node, inValue);
    // `met_@ROOT` is read back as `met_GER`.
    if (names.indexOf(word, Byte.At) > 0) this.addWildcard(id, `${names.text(name)}$target$`, node, inValue);
  }

  /** Every file that misses a name depends on the patterns, so one that the game already has must not look new. */
  private addWildcard(set: Name, text: string, node: Node, inValue: boolean): void {
    const { names, sets } = this.project;
    this.add(sets.wildcards(set), names.id(withUnnamedParameters(text)), node, inValue);
  }

  private add(set: Name, name: Name, node: Node, inValue: boolean): void {
    let added = this.added.get(set);
    if (!added) this.added.set(set, (added = new Set()));
    if (name === NO_NAME || added.has(name)) return;
    added.add(name);
    this.facts.add(set, name, this.script.offsetOf(node, inValue));
  }
}
