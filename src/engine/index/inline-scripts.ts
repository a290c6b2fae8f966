import type { Project } from '../project';
import { IntList } from '../syntax/int-list';
import { evaluateMaths } from '../syntax/maths';
import { NO_NAME, type Name } from '../syntax/names';
import { Flag, Kind, ROOT, Slot, Tree, type Node } from '../syntax/tree';
import { Char, Trait } from '../syntax/words';
import type { SourceFile } from '../workspace/source-file';
import { normalisePath } from '../workspace/workspace';
import { Script, type Paste } from './script';
import { Template } from './template';
import type { Remembered } from './trail';

export const MAX_INLINE_DEPTH = 64;
/** Statements that the inline scripts of one file may expand to. */
export const MAX_EXPANDED_STATEMENTS = 2_000_000;
export const MAX_INLINE_CALLS = 500_000;

/** A call that cannot be expanded becomes a marker with this flag, so that its block is known to be incomplete. */
const UNEXPANDED = Kind.SectionEnd | Flag.Substituted;

interface Target {
  file: SourceFile;
  template: Template;
  /** The tree of a template without parameters. */
  fixed?: Tree;
}

/** Replaces `inline_script` calls with the scripts that they name. */
export class InlineScripts {
  private readonly targets = new Map<Name, Remembered<Target | undefined>>();
  private readonly call: Name;
  private readonly scriptKey: Name;
  private readonly nodes = new IntList();
  private readonly sources = new IntList();
  private readonly open: SourceFile[] = [];
  private host!: SourceFile;
  private problem?: string;
  private calls = 0;
  private unchecked = 0;

  constructor(
    private readonly project: Project,
    private readonly folder: string,
  ) {
    this.call = project.names.id('inline_script');
    this.scriptKey = project.names.id('script');
  }

  /** The script that a call names, by its logical path below the folder. */
  fileNamed(name: Name): SourceFile | undefined {
    return this.target(name)?.file;
  }

  expand(file: SourceFile, tree: Tree): Script {
    if (!this.hasCalls(tree)) return new Script(file, tree);
    const pastes: Paste[] = [];
    this.host = file;
    this.nodes.length = this.sources.length = this.open.length = this.calls = this.unchecked = 0;
    this.copy(tree, ROOT, file, pastes);
    const expanded = new Tree(this.nodes.cut(), tree.names, tree.problems);
    return new Script(file, expanded, pastes, this.sources.cut(), this.unchecked);
  }

  private hasCalls(tree: Tree): boolean {
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
      if (tree.key(node) === this.call) return true;
    }
    return false;
  }

  /** `pastes` is given only for the host file's own statements. */
  private copy(tree: Tree, node: Node, source: SourceFile, pastes?: Paste[]): void {
    const { nodes } = this;
    const at = nodes.length;
    for (let slot = 0; slot < Slot.Width; slot++) nodes.push(tree.nodes[node + slot]);
    this.sources.push(source.id);
    if (tree.hasBody(node)) this.copyChildren(tree, node, source, pastes);
    nodes.items[at + Slot.After] = nodes.length;
  }

  private copyChildren(tree: Tree, parent: Node, source: SourceFile, pastes?: Paste[]): void {
    for (let child = tree.first(parent), end = tree.after(parent); child < end; child = tree.after(child)) {
      if (tree.key(child) !== this.call || tree.kind(child) > Kind.Block) this.copy(tree, child, source, pastes);
      else if (!pastes) this.paste(tree, child, source);
      else {
        const first = this.nodes.length;
        this.problem = undefined;
        this.paste(tree, child, source);
        const { problem } = this;
        pastes.push({ first, after: this.nodes.length, start: tree.start(child), end: tree.end(child), problem });
      }
    }
  }

  private paste(tree: Tree, call: Node, source: SourceFile): void {
    const { names, words } = this.project;
    const given = new Map<Name, Name>();
    let name = tree.kind(call) === Kind.Leaf ? tree.valueSpelling(call) : NO_NAME;
    for (let child = tree.first(call), end = tree.after(call); child < end; child = tree.after(child)) {
      if (tree.kind(child) !== Kind.Leaf) continue;
      if (tree.key(child) === this.scriptKey) name = tree.valueSpelling(child);
      else if (!given.has(tree.key(child))) given.set(tree.key(child), this.argument(tree, child));
    }
    if (names.indexOf(name, Char.At) >= 0) name = this.computed(name);
    if (words.is(name, Trait.Dynamic)) return this.leaveOut(tree, call, source);

    const target = this.target(name);
    const refusal = this.refusal(name, target);
    if (!target || refusal) {
      if (target || name === NO_NAME || this.project.plan.closedWorld) this.problem ??= refusal;
      else this.unchecked++;
      return this.leaveOut(tree, call, source);
    }
    this.calls++;
    const body = target.fixed ?? target.template.fill(given);
    this.open.push(target.file);
    this.copyChildren(body, ROOT, target.file);
    this.open.pop();
  }

  private refusal(name: Name, target: Target | undefined): string | undefined {
    const quoted = (): string => `"${this.project.names.text(name)}"`;
    if (name === NO_NAME) return 'This inline_script call names no script';
    if (!target) return `There is no inline script ${quoted()} in ${this.folder}`;
    const isTooLarge = this.sources.length > MAX_EXPANDED_STATEMENTS || this.calls > MAX_INLINE_CALLS;
    if (isTooLarge) return `The inline scripts of this file expand beyond the limit; ${quoted()} is not checked`;
    if (target.fixed && this.open.includes(target.file)) return `The inline script ${quoted()} calls itself`;
    if (this.open.length < MAX_INLINE_DEPTH) return undefined;
    // One runaway call is enough to know. Its siblings would each run as deep.
    this.calls += MAX_INLINE_CALLS / 100;
    return `Inline scripts call each other more than ${MAX_INLINE_DEPTH} deep, at ${quoted()}`;
  }

  private leaveOut(tree: Tree, call: Node, source: SourceFile): void {
    const { nodes } = this;
    const start = tree.start(call);
    for (const value of [UNEXPANDED, NO_NAME, NO_NAME, start, start, start, nodes.length + Slot.Width])
      nodes.push(value);
    this.sources.push(source.id);
  }

  private argument(tree: Tree, leaf: Node): Name {
    const { names } = this.project;
    const value = tree.valueSpelling(leaf);
    if (tree.has(leaf, Flag.ValueQuoted)) {
      // Quoting hands a fragment down one level, so one level of escapes comes off.
      return names.indexOf(value, Char.Backslash) < 0
        ? value
        : names.spelling(names.text(value).replace(/\\(["\\])/g, '$1'));
    }
    return names.byteAt(value, 0) === Char.At && names.indexOf(value, Char.OpenBracket) > 0
      ? this.computed(value)
      : value;
  }

  /** A word with its constants and maths worked out, as in `switch_@[ level - 1 ]`. */
  private computed(name: Name): Name {
    const { names } = this.project;
    const text = names.text(name).replace(/@\\?\[.*\]|@\w+/s, (expression) => {
      const maths = expression.endsWith(']') ? expression : `@[${expression}]`;
      return String(this.evaluate(maths, 0) ?? '$unknown$');
    });
    return names.spelling(text);
  }

  private evaluate(maths: string, depth: number): number | undefined {
    if (depth > MAX_INLINE_DEPTH) return undefined;
    // An argument may itself be maths, which then stands inside another expression.
    const flat = maths.replace(/(?<!^)@\\?\[/g, '(').replace(/\](?!$)/g, ')');
    return evaluateMaths(flat, (constant) => {
      const value = this.project.constants.valueOf(`@${constant}`, this.host);
      return value === undefined ? undefined : this.evaluate(value.endsWith(']') ? value : `@[${value}]`, depth + 8);
    });
  }

  private target(name: Name): Target | undefined {
    const { project } = this;
    const known = this.targets.get(name);
    if (known) return project.trail.recall(known);
    return project.trail.memo(this.targets, name, () => {
      const file = project.fileAt(`${this.folder}/${normalisePath(project.names.text(name))}.txt`);
      if (!file) return undefined;
      const template = new Template(project.workspace.content(file).bytes, project.names);
      const isFixed = template.placeholders.length === 0 && !project.workspace.content(file).bytes.includes('[[');
      return { file, template, fixed: isFixed ? project.tree(file) : undefined };
    });
  }
}
