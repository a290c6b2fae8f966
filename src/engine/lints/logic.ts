/** Checks on how triggers and effects are put together, beneath the blocks that the walk found them in. */
import type { Name } from '../base/names';
import { quote } from '../base/quote';
import { Reference } from '../db/name-index';
import type { Code } from '../resolve/catalogue';
import { finding, type Finding } from '../resolve/finding';
import type { Project } from '../resolve/project';
import { wordsOf } from '../syntax/reading';
import { Flag, Kind, NO_NODE, type Node, type Tree } from '../syntax/tree';
import type { GameScript } from './game-script';

const enum Role {
  Other,
  If,
  ElseIf,
  Else,
  And,
  Or,
  Nor,
  Not,
  /** It counts its children, or chooses among them. */
  Counter,
  Renaming,
}

interface Merge {
  into: string;
  /** The keys that must be nested in the block, in order. */
  path: Name[];
}

interface Keys {
  /** By folded name. Later names have none. */
  roles: Uint8Array;
  merges: Map<Name, Merge[]>;
  limit: Name;
  value: Name;
  mergeTargets: Name[];
}

const ROLES: [Role, string][] = [
  [Role.If, 'if'],
  [Role.ElseIf, 'else_if'],
  [Role.Else, 'else'],
  [Role.And, 'and'],
  [Role.Or, 'or'],
  [Role.Nor, 'nor'],
  [Role.Not, 'not'],
  [Role.Counter, 'count_triggers calc_true_if switch inverted_switch'],
  [Role.Renaming, 'set_empire_name set_planet_name'],
];
/** Advice on style is alike each time, and must not use up a file's share of diagnostics. */
export const MAX_ADVICE = 10;
const keysOfProjects = new WeakMap<Project, Keys>();

function readKeys({ names, rules, dialect }: Project): Keys {
  const ids = ROLES.map(([, words]) => words.split(' ').map((word) => names.id(word)));
  const roles = new Uint8Array(Math.max(...ids.flat()) + 1);
  ROLES.forEach(([role], i) => ids[i].forEach((id) => (roles[id] = role)));
  const merges = new Map<Name, Merge[]>();
  for (const { file, node } of dialect.gameChecks.includes('listMerges')
    ? rules.section('list_merge_optimisations')
    : []) {
    for (const entry of file.tree.children(node)) {
      const [head, ...path] = wordsOf(file.tree, entry).map((word) => names.id(word));
      if (path.length > 0) merges.set(head, [...(merges.get(head) ?? []), { into: file.tree.keyText(entry), path }]);
    }
  }
  const mergeTargets = ['root', 'from', 'fromfrom'].map((word) => names.id(word));
  return { roles, merges, limit: names.id('limit'), value: names.id('value'), mergeTargets };
}

/** `references` are those of the walk, with sites in place of offsets. */
export function checkLogic(game: GameScript, references: Int32Array, findings: Finding[]): void {
  const { triggerBlock, effectBlock } = game.project.sets;
  const blocks: Node[] = [];
  const effects = new Set<Node>();
  for (let i = 0; i < references.length; i += Reference.Width) {
    const set = references[i + Reference.Set];
    if (set === triggerBlock || set === effectBlock) blocks.push(references[i + Reference.Offset] >> 1);
    if (set === effectBlock) effects.add(references[i + Reference.Offset] >> 1);
  }
  if (blocks.length === 0) return;
  const logic = new Logic(game, effects, findings);
  let covered = 0;
  for (const block of Int32Array.from(blocks).sort()) {
    if (block < covered) continue;
    logic.inside(block, Role.Other, false);
    covered = game.tree.after(block);
  }
}

class Logic {
  private readonly tree: Tree;
  private readonly keys: Keys;
  private readonly advice = new Map<Code, number>();
  private readonly checksBranches: boolean;
  private readonly checksNot: boolean;
  private readonly checksNesting: boolean;
  private readonly checksRenaming: boolean;

  constructor(
    private readonly game: GameScript,
    private readonly effects: ReadonlySet<Node>,
    private readonly findings: Finding[],
  ) {
    const { project } = game;
    const { gameChecks } = project.dialect;
    this.tree = game.tree;
    this.keys = keysOfProjects.get(project) ?? readKeys(project);
    keysOfProjects.set(project, this.keys);
    this.checksBranches = gameChecks.includes('branchOrder');
    this.checksNot = gameChecks.includes('ambiguousNot');
    this.checksNesting = gameChecks.includes('redundantLogic');
    this.checksRenaming = gameChecks.includes('renaming');
  }

  inside(parent: Node, parentRole: Role, wasInEffects: boolean): void {
    const { tree } = this;
    const { merges } = this.keys;
    const inEffects = wasInEffects || ((this.checksBranches || this.checksRenaming) && this.effects.has(parent));
    let previous = Role.Other;
    let stray = NO_NODE;
    for (let node = tree.first(parent), end = tree.after(parent); node < end; node = tree.after(node)) {
      if (!tree.hasBody(node)) continue;
      const role = this.roleOf(node);
      if (role === Role.Other) {
        if (merges.size > 0 && merges.has(tree.key(node))) this.merge(node);
      } else if (role <= Role.Else) {
        if (role !== Role.If && previous !== Role.If && previous !== Role.ElseIf && stray === NO_NODE) stray = node;
        if (role !== Role.Else) this.branch(node, end);
      } else this.operator(node, role, parent, parentRole, inEffects);
      previous = role;
      this.inside(node, role, inEffects);
    }
    if (stray !== NO_NODE && inEffects && this.checksBranches) this.strayBranch(parent, parentRole, stray);
  }

  private roleOf(node: Node): Role {
    const { roles } = this.keys;
    const key = this.tree.key(node);
    return key < roles.length ? roles[key] : Role.Other;
  }

  /** An empty branch before an `else` is a way to say "unless". */
  private branch(node: Node, parentEnd: Node): void {
    const { tree } = this;
    const next = tree.after(node);
    for (let child = tree.first(node); child < next; child = tree.after(child)) {
      if (tree.key(child) !== this.keys.limit) return;
    }
    const nextRole = next < parentEnd ? this.roleOf(next) : Role.Other;
    if (nextRole === Role.Else || nextRole === Role.ElseIf || this.game.mayHoldMore(node)) return;
    this.advise('CW121', node, `This ${quote(tree.keyText(node))} does nothing: it holds no more than its limit`);
  }

  private strayBranch(parent: Node, parentRole: Role, stray: Node): void {
    const { tree } = this;
    const children = tree.children(parent);
    const roles = children.map((child) => this.roleOf(child));
    const isNestedElse = parentRole === Role.If && roles.includes(Role.Else) && !roles.includes(Role.If);
    if (isNestedElse || children.some((child) => tree.has(child, Flag.Conditional))) return;
    if (this.game.mayHoldMore(parent)) return;
    const message = `An ${quote(tree.keyText(stray))} in this block does not follow an "if" or "else_if"`;
    this.findings.push(finding('CW238', parent, 'key', () => message));
  }

  private operator(node: Node, role: Role, parent: Node, parentRole: Role, inEffects: boolean): void {
    const { tree } = this;
    if (role === Role.Renaming && inEffects && this.checksRenaming) {
      this.advise('CW253', node, `${quote(tree.keyText(node))} is an old form: use "set_name"`);
    } else if (role === Role.Not && this.checksNot) {
      const first = tree.first(node);
      const hasSeveral = first < tree.after(node) && tree.after(first) < tree.after(node);
      if (!hasSeveral || tree.children(node).some((child) => tree.has(child, Flag.Conditional))) return;
      this.advise('CW223', node, '"NOT" with several triggers is true when none is. Say which you mean: NOR or NAND');
    } else if (this.checksNesting && this.isRedundant(role, parentRole)) {
      // Beside a `value`, these words are arithmetic.
      if (tree.find(parent, this.keys.value, Kind.Leaf) !== NO_NODE) return;
      const message = `This ${quote(tree.keyText(node))} changes nothing: the block around it already means the same`;
      this.advise('CW251', node, message);
    }
  }

  /** `NOT` over several triggers means `NOR`, but where that draws its own note, `NOT = { OR }` is the clear form. */
  private isRedundant(role: Role, parentRole: Role): boolean {
    const meansAny = parentRole === Role.Or || parentRole === Role.Nor;
    if (role === Role.Or) return meansAny || (parentRole === Role.Not && !this.checksNot);
    return role === Role.And && !meansAny && parentRole !== Role.Not && parentRole !== Role.Counter;
  }

  private merge(node: Node): void {
    const merge = this.keys.merges.get(this.tree.key(node))?.find(({ path }) => this.contains(node, path, 0));
    if (merge) this.advise('CW269', node, `${quote(merge.into)} does the same, and looks at fewer candidates`);
  }

  private contains(parent: Node, path: Name[], level: number): boolean {
    const { tree } = this;
    for (let node = tree.first(parent), end = tree.after(parent); node < end; node = tree.after(node)) {
      if (tree.key(node) !== path[level]) continue;
      const isIt =
        level < path.length - 1
          ? this.contains(node, path, level + 1)
          : level > 0 || tree.hasBody(node) || this.keys.mergeTargets.includes(tree.value(node));
      if (isIt) return true;
    }
    return false;
  }

  /** What an inline script produces is shaped for many callers, so its style is not this file's business. */
  private advise(code: Code, node: Node, message: string): void {
    const given = this.advice.get(code) ?? 0;
    if (given >= MAX_ADVICE || this.game.script.expansionOf(node)) return;
    this.advice.set(code, given + 1);
    this.findings.push(finding(code, node, 'key', () => message));
  }
}
