import type { Project } from '../project';
import { IntList } from '../syntax/int-list';
import { NO_NAME, type Name } from '../syntax/names';
import { MAX_DEPTH, MAX_STATEMENTS, parseScript } from '../syntax/parser';
import { quote } from '../syntax/quote';
import { Flag, Kind, ROOT, Slot, Tree, type Node } from '../syntax/tree';
import { Char, Trait } from '../syntax/words';
import type { SourceFile } from '../workspace/source-file';
import { normalisePath } from '../workspace/workspace';
import { Allowance, OverLimit } from './allowance';
import { ArgumentStack, type Bindings } from './arguments';
import { ComputedWords } from './computed-words';
import { Script, type Paste } from './script';
import { Template } from './template';
import type { Remembered } from './trail';

/** Mods count by recursion, a few calls to each step. A fragment that is handed in as an argument counts as a call. */
export const MAX_INLINE_DEPTH = 1000;
/** For one file. */
export const MAX_INLINE_CALLS = 500_000;

/** A call that cannot be expanded becomes a marker with this flag, so that its block is known to be incomplete. */
const UNEXPANDED = Kind.SectionEnd | Flag.Substituted;

const count = (number: number): string => number.toLocaleString('en');

/** Statements being copied, with the arguments that apply to them. */
interface Frame {
  tree: Tree;
  source: SourceFile;
  bindings: Bindings | undefined;
  /** For statements that came as an argument: the placeholder that they replace, which is their place in `source`. */
  place?: { tree: Tree; node: Node };
}

/**
 * Replaces `inline_script` calls with the scripts that they name. Substitution is textual in the game, but heavy mods
 * make 100,000 calls, so words are substituted in the parsed script. Only an argument that would change the
 * structure around it sends its script through the parser again.
 */
export class InlineScripts {
  private readonly targets = new Map<Name, Remembered<SourceFile | undefined>>();
  private readonly templates = new Map<SourceFile, Template>();
  private readonly fragments = new Map<Name, Tree>();
  private readonly unescaped = new Map<Name, Name>();
  private readonly allowance = new Allowance();
  private readonly given: ArgumentStack;
  private readonly computed: ComputedWords;
  private readonly call: Name;
  private readonly scriptKey: Name;
  private readonly nodes = new IntList();
  private readonly sources = new IntList();
  /** Scripts that were called with no arguments and have not ended, so calling them again can never end. */
  private readonly open: SourceFile[] = [];
  private host!: SourceFile;
  private name: Name = NO_NAME;
  private problem?: string = undefined;
  private depth = 0;
  private nesting = 0;
  private calls = 0;
  /** Those that were taken back count too. */
  private statements = 0;
  private unchecked = 0;

  constructor(
    private readonly project: Project,
    private readonly folder: string,
  ) {
    this.call = project.names.id('inline_script');
    this.scriptKey = project.names.id('script');
    this.given = new ArgumentStack(project.names, project.words, this.allowance);
    this.computed = new ComputedWords(project);
  }

  /** The script that a call names, by its logical path below the folder. */
  fileNamed(name: Name): SourceFile | undefined {
    const known = this.targets.get(name);
    return known ? this.project.trail.recall(known) : this.find(name);
  }

  expand(file: SourceFile, tree: Tree): Script {
    if (!this.hasCalls(tree)) return new Script(file, tree);
    const pastes: Paste[] = [];
    this.host = file;
    this.computed.forget();
    this.nodes.length = this.sources.length = this.open.length = 0;
    this.depth = this.nesting = this.calls = this.statements = this.unchecked = 0;
    this.given.clear();
    this.allowance.renew();
    this.copy({ tree, source: file, bindings: undefined, place: undefined }, ROOT, pastes);
    const expanded = new Tree(this.nodes.cut(), tree.names, tree.problems);
    return new Script(file, expanded, pastes, this.sources.cut(), this.unchecked);
  }

  private find(name: Name): SourceFile | undefined {
    const { project } = this;
    return project.trail.memo(this.targets, name, () =>
      project.fileAt(`${this.folder}/${normalisePath(project.names.text(name))}.txt`),
    );
  }

  private hasCalls(tree: Tree): boolean {
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end; node += Slot.Width) {
      if (tree.key(node) === this.call) return true;
    }
    return false;
  }

  /** False when an argument does not fit in a word. `pastes` is given only for the host file's own statements. */
  private copy(frame: Frame, node: Node, pastes?: Paste[]): boolean {
    const { tree, place } = frame;
    let flags = tree.nodes[node];
    let key = tree.keySpelling(node);
    let value = tree.valueSpelling(node);
    if (!pastes) {
      if (++this.statements > MAX_STATEMENTS) throw new OverLimit(`make more than ${count(MAX_STATEMENTS)} statements`);
      key = this.given.substitute(key, frame.bindings);
      value = this.given.substitute(value, frame.bindings);
      if (key !== tree.keySpelling(node) && !(flags & Flag.KeyQuoted) && !this.isWord(key)) return false;
      if (value !== tree.valueSpelling(node) && !(flags & Flag.ValueQuoted) && !this.isWord(value)) return false;
      if (place || key !== tree.keySpelling(node) || value !== tree.valueSpelling(node)) flags |= Flag.Substituted;
    }
    const at = this.add(flags, key, value, frame, node);
    if (!tree.hasBody(node)) return true;
    if (!pastes && ++this.nesting > MAX_DEPTH) throw new OverLimit(`nest blocks more than ${MAX_DEPTH} deep`);
    const fits = this.copyChildren(frame, node, pastes);
    if (!pastes) this.nesting--;
    this.nodes.items[at + Slot.After] = this.nodes.length;
    return fits;
  }

  private add(flags: number, key: Name, value: Name, { tree, place, source }: Frame, node: Node): Node {
    const at = this.nodes.extend(Slot.Width);
    const { items } = this.nodes;
    const positions = place ? place.tree : tree;
    const positioned = place ? place.node : node;
    items[at + Slot.Flags] = flags;
    items[at + Slot.Key] = key;
    items[at + Slot.Value] = value;
    items[at + Slot.Start] = positions.start(positioned);
    items[at + Slot.ValueStart] = positions.valueStart(positioned);
    items[at + Slot.End] = positions.end(positioned);
    items[at + Slot.After] = at + Slot.Width;
    this.sources.push(source.id);
    return at;
  }

  private copyChildren(frame: Frame, parent: Node, pastes?: Paste[]): boolean {
    const { tree } = frame;
    for (let child = tree.first(parent), end = tree.after(parent); child < end; child = tree.after(child)) {
      if (tree.key(child) === this.call && tree.kind(child) <= Kind.Block) {
        const first = this.nodes.length;
        if (pastes) this.pasteWithinLimits(frame, child);
        else this.paste(frame, child);
        pastes?.push({
          first,
          after: this.nodes.length,
          start: tree.start(child),
          end: tree.end(child),
          problem: this.problem,
        });
        continue;
      }
      const fragment = pastes ? undefined : this.fragmentAt(frame, child);
      if (!(fragment ? this.copyFragment(fragment) : this.copy(frame, child, pastes))) return false;
    }
    return true;
  }

  private copyFragment(fragment: Frame): boolean {
    this.enter(fragment.source);
    const fits = fragment.tree.problems.length === 0 && this.copyChildren(fragment, ROOT);
    this.depth--;
    return fits;
  }

  private enter({ path }: SourceFile): void {
    if (++this.depth > MAX_INLINE_DEPTH)
      throw new OverLimit(`call each other more than ${count(MAX_INLINE_DEPTH)} deep, in ${path}`);
    if (++this.calls > MAX_INLINE_CALLS) throw new OverLimit(`make more than ${count(MAX_INLINE_CALLS)} calls`);
  }

  /** For a lone `$code$` whose argument is statements. */
  private fragmentAt(frame: Frame, node: Node): Frame | undefined {
    const { tree, source } = frame;
    if (tree.kind(node) !== Kind.BareValue || tree.has(node, Flag.ValueQuoted)) return undefined;
    const text = this.given.defer(tree.valueSpelling(node), frame.bindings);
    const bindings = this.given.deferred;
    if (text === tree.valueSpelling(node) || this.isWord(text)) return undefined;
    const { names } = this.project;
    let fragment = this.fragments.get(text);
    if (!fragment) {
      fragment = parseScript(names.pool.subarray(names.start(text), names.end(text)), names);
      this.fragments.set(text, fragment);
    }
    return { tree: fragment, source, bindings, place: frame.place ?? { tree, node } };
  }

  private isWord(name: Name): boolean {
    const traits = this.project.words.traits(name);
    return name !== NO_NAME && (!(traits & Trait.Structural) || (traits & Trait.Constant) !== 0);
  }

  /** A call in the host file itself. One that outgrows a limit is taken back whole. */
  private pasteWithinLimits(frame: Frame, call: Node): void {
    const { unchecked } = this;
    const size = this.sources.length;
    this.problem = undefined;
    try {
      this.paste(frame, call);
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error;
      this.takeBack(size, `The inline scripts of this file ${error.message}; this call is not checked`, unchecked);
      this.open.length = this.depth = this.nesting = 0;
      this.given.clear();
      this.add(UNEXPANDED, NO_NAME, NO_NAME, frame, call);
    }
  }

  private takeBack(size: number, problem: string | undefined, unchecked: number): void {
    this.sources.length = size;
    this.nodes.length = size * Slot.Width;
    this.problem = problem;
    this.unchecked = unchecked;
  }

  private paste(frame: Frame, call: Node): void {
    const { names, words } = this.project;
    const { given } = this;
    const from = given.top;
    this.name = given.substitute(frame.tree.valueSpelling(call), frame.bindings);
    this.readArguments(frame, call);
    const name = words.is(this.name, Trait.HasAt) ? this.computed.of(this.name, this.host) : this.name;
    const isKnown = !words.is(name, Trait.Dynamic);
    const target = isKnown ? this.fileNamed(name) : undefined;
    const isCyclic = from === given.top && this.open.includes(target as SourceFile);
    if (target && !isCyclic) this.run(target, from);
    else {
      if (target || name === NO_NAME || (isKnown && this.project.plan.closedWorld))
        this.problem ??= this.refusal(names.text(name), target);
      else if (isKnown) this.unchecked++;
      this.add(UNEXPANDED, NO_NAME, NO_NAME, frame, call);
    }
    given.top = from;
  }

  private readArguments(frame: Frame, parent: Node): void {
    const { tree } = frame;
    for (let child = tree.first(parent), end = tree.after(parent); child < end; child = tree.after(child)) {
      if (tree.kind(child) !== Kind.Leaf) {
        const fragment = this.fragmentAt(frame, child);
        if (!fragment) continue;
        this.enter(fragment.source);
        this.readArguments(fragment, ROOT);
        this.depth--;
        continue;
      }
      const key = this.project.names.fold(this.given.substitute(tree.keySpelling(child), frame.bindings));
      if (key === this.scriptKey) this.name = this.given.substitute(tree.valueSpelling(child), frame.bindings);
      else this.pushArgument(key, tree.valueSpelling(child), tree.has(child, Flag.ValueQuoted), frame);
    }
  }

  private pushArgument(parameter: Name, word: Name, isQuoted: boolean, frame: Frame): void {
    const { names, words } = this.project;
    const { given } = this;
    const text = given.defer(word, frame.bindings);
    const bindings = given.deferred;
    const traits = words.traits(text);
    if (traits & Trait.Constant && traits & Trait.Dynamic && names.byteAt(text, 1) === Char.OpenBracket) {
      given.push(parameter, this.computed.of(given.substitute(text, bindings), this.host), undefined);
    } else given.push(parameter, isQuoted && traits & Trait.HasBackslash ? this.unescape(text) : text, bindings);
  }

  /** Quoting hands a fragment down one level, so one level of escapes comes off. */
  private unescape(text: Name): Name {
    const { names } = this.project;
    let plain = this.unescaped.get(text);
    if (plain === undefined)
      this.unescaped.set(text, (plain = names.spelling(names.text(text).replace(/\\(["\\])/g, '$1'))));
    return plain;
  }

  private run(source: SourceFile, from: number): void {
    const { project, sources, given, problem, unchecked } = this;
    const to = given.top;
    const tree = project.tree(source);
    if (tree.after(ROOT) === tree.first(ROOT)) return;
    const size = sources.length;
    this.enter(source);
    if (from === to) this.open.push(source);
    const isPlain = tree.problems.length === 0 && !tree.hasSections;
    if (
      !isPlain ||
      !this.copyChildren({ tree, source, bindings: { from, to, next: undefined }, place: undefined }, ROOT)
    ) {
      this.takeBack(size, problem, unchecked);
      let template = this.templates.get(source);
      if (!template)
        this.templates.set(source, (template = new Template(project.workspace.content(source).bytes, project.names)));
      const values = given.toMap(from, to);
      this.allowance.spend(template.size(values));
      const filled = template.fill(values);
      this.copyChildren({ tree: filled, source, bindings: undefined, place: undefined }, ROOT);
    }
    if (from === to) this.open.pop();
    this.depth--;
  }

  private refusal(name: string, target: SourceFile | undefined): string {
    if (name === '') return 'This inline_script call names no script';
    if (!target) return `There is no inline script ${quote(name)} in ${this.folder}`;
    return `The inline script ${quote(name)} calls itself`;
  }
}
