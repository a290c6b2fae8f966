import { Byte } from '../base/byte';
import { NO_NAME, type Name } from '../base/names';
import { objectList } from '../base/object-list';
import { quote } from '../base/quote';
import type { Database } from '../db/database';
import type { Memo } from '../db/dependency-tracker';
import { parseScript } from '../syntax/parser';
import { Flag, Kind, ROOT, Slot, Tree, type Node } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';
import { normalisePath } from '../vfs/path-keys';
import { ArgumentStack, type Bindings } from './arguments';
import { Assembly } from './assembly';
import { ExpansionBudget, OverLimit } from './budget';
import { ComputedWords } from './computed-words';
import type { Constants } from './constants';
import { ExpansionCache, type CachedExpansion } from './expansion-cache';
import { Script, type Expansion } from './script';
import { Template } from './template';

export const CALLS_ITSELF = 'calls itself';
/** A call that cannot be expanded becomes a marker with this flag, so that its block is known to be incomplete. */
const UNEXPANDED = Kind.SectionEnd | Flag.Substituted;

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
  private readonly targets = new Map<Name, Memo<SourceFile | undefined>>();
  private readonly templates = new Map<SourceFile, Template>();
  private readonly fragments = new Map<Name, Tree>();
  private readonly unescaped = new Map<Name, Name>();
  private readonly budget = new ExpansionBudget();
  private readonly given: ArgumentStack;
  private readonly computed: ComputedWords;
  private readonly call: Name;
  private readonly scriptKey: Name;
  private readonly output = new Assembly();
  private readonly memory = new ExpansionCache();
  /** Scripts that were called with no arguments and have not ended, so calling them again can never end. */
  private readonly open: SourceFile[] = [];
  private host: SourceFile = undefined!;
  private name: Name = NO_NAME;
  private problem?: string = undefined;

  private unchecked = 0;

  constructor(
    private readonly db: Database,
    constants: Constants,
    private readonly folder: string,
  ) {
    this.call = db.names.id('inline_script');
    this.scriptKey = db.names.id('script');
    this.given = new ArgumentStack(db.names, db.words, this.budget);
    this.computed = new ComputedWords(db, constants);
  }

  /** The script that a call names, by its logical path below the folder. */
  fileNamed(name: Name): SourceFile | undefined {
    const known = this.targets.get(name);
    return known ? this.db.tracker.recall(known) : this.find(name);
  }

  expand(file: SourceFile, tree: Tree): Script {
    const calls = this.callsIn(tree);
    if (calls.length === 0) return new Script(file, tree);
    const expansions = objectList<Expansion>();
    this.host = file;
    this.computed.forget();
    this.takeBack(ROOT, undefined, 0);
    this.open.length = 0;
    this.given.clear();
    this.budget.renew();
    this.copyOwn({ tree, source: file, bindings: undefined, place: undefined }, ROOT, calls, expansions);
    const statements = this.output.finish();
    this.memory.settle(file, statements);
    const expanded = new Tree(statements.nodes, tree.names, tree.problems);
    return new Script(file, expanded, expansions, statements.sources, this.unchecked);
  }

  private find(name: Name): SourceFile | undefined {
    const { db } = this;
    return db.tracker.memo(this.targets, name, () =>
      db.fileAt(`${this.folder}/${normalisePath(db.names.text(name))}.txt`),
    );
  }

  /** The outermost ones. */
  private callsIn(tree: Tree): Node[] {
    const calls: Node[] = [];
    for (let node = tree.first(ROOT), end = tree.after(ROOT); node < end;) {
      const isCall = this.isCall(tree, node);
      if (isCall) calls.push(node);
      node = isCall ? tree.after(node) : node + Slot.Width;
    }
    return calls;
  }

  private isCall(tree: Tree, node: Node): boolean {
    return tree.key(node) === this.call && tree.kind(node) <= Kind.Block;
  }

  /** A block of the host file that holds the next of its calls. Each call gives one expansion. */
  private copyOwn(frame: Frame, parent: Node, calls: readonly Node[], expansions: Expansion[]): void {
    const { tree, source } = frame;
    const { output } = this;
    const at = this.add(tree.nodes[parent], tree.keySpelling(parent), tree.valueSpelling(parent), frame, parent);
    const end = tree.after(parent);
    let copied = tree.first(parent);
    for (let child = copied; child < end && expansions.length < calls.length; child = tree.after(child)) {
      if (calls[expansions.length] >= tree.after(child)) continue;
      output.addFrom(tree, copied, child, source.id);
      copied = tree.after(child);
      if (calls[expansions.length] === child) expansions.push(this.expandWithinLimits(frame, child));
      else this.copyOwn(frame, child, calls, expansions);
    }
    output.addFrom(tree, copied, end, source.id);
    output.close(at);
  }

  /** False when an argument does not fit in a word. */
  private copy(frame: Frame, node: Node): boolean {
    const { tree, place, bindings } = frame;
    let flags = tree.nodes[node];
    this.budget.statement();
    const writtenKey = tree.keySpelling(node);
    const writtenValue = tree.valueSpelling(node);
    const key = this.given.substitute(writtenKey, bindings);
    const value = this.given.substitute(writtenValue, bindings);
    if (key !== writtenKey && !(flags & Flag.KeyQuoted) && !this.isWord(key)) return false;
    if (value !== writtenValue && !(flags & Flag.ValueQuoted) && !this.isWord(value)) return false;
    if (place || key !== writtenKey || value !== writtenValue) flags |= Flag.Substituted;
    const at = this.add(flags, key, value, frame, node);
    if (!tree.hasBody(node)) return true;
    this.budget.enterBlock();
    const fits = this.copyChildren(frame, node);
    this.budget.leaveBlock();
    this.output.close(at);
    return fits;
  }

  private add(flags: number, key: Name, value: Name, { tree, place, source }: Frame, node: Node): Node {
    return this.output.add(flags, key, value, place ? place.tree : tree, place ? place.node : node, source.id);
  }

  private copyChildren(frame: Frame, parent: Node): boolean {
    const { tree } = frame;
    for (let child = tree.first(parent), end = tree.after(parent); child < end; child = tree.after(child)) {
      if (this.isCall(tree, child)) this.expandCall(frame, child);
      else {
        const fragment = this.fragmentAt(frame, child);
        if (!(fragment ? this.copyFragment(fragment) : this.copy(frame, child))) return false;
      }
    }
    return true;
  }

  private copyFragment(fragment: Frame): boolean {
    this.budget.enterCall(fragment.source.path);
    const fits = fragment.tree.problems.length === 0 && this.copyChildren(fragment, ROOT);
    this.budget.leaveCall();
    return fits;
  }

  /** For a lone `$code$` whose argument is statements. */
  private fragmentAt(frame: Frame, node: Node): Frame | undefined {
    const { tree, source } = frame;
    if (tree.kind(node) !== Kind.BareValue || tree.has(node, Flag.ValueQuoted)) return undefined;
    const text = this.given.defer(tree.valueSpelling(node), frame.bindings);
    const bindings = this.given.deferred;
    if (text === tree.valueSpelling(node) || this.isWord(text)) return undefined;
    const { names } = this.db;
    let fragment = this.fragments.get(text);
    if (!fragment) {
      fragment = parseScript(names.pool.subarray(names.start(text), names.end(text)), names);
      this.fragments.set(text, fragment);
    }
    return { tree: fragment, source, bindings, place: frame.place ?? { tree, node } };
  }

  private isWord(name: Name): boolean {
    const traits = this.db.words.traits(name);
    return name !== NO_NAME && (!(traits & Trait.Structural) || (traits & Trait.Constant) !== 0);
  }

  /** A call in the host file itself. One that outgrows a limit is taken back whole. */
  private expandWithinLimits(frame: Frame, call: Node): Expansion {
    const { unchecked, output } = this;
    const first = output.end;
    this.problem = undefined;
    try {
      this.expandCall(frame, call);
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error;
      this.takeBack(first, `The inline scripts of this file ${error.message}; this call is not checked`, unchecked);
      this.open.length = 0;
      this.budget.unwind();
      this.given.clear();
      this.add(UNEXPANDED, NO_NAME, NO_NAME, frame, call);
    }
    const { tree } = frame;
    return { first, after: output.end, start: tree.start(call), end: tree.end(call), problem: this.problem };
  }

  private takeBack(from: Node, problem: string | undefined, unchecked: number): void {
    this.output.takeBack(from);
    this.memory.takeBack(from);
    this.problem = problem;
    this.unchecked = unchecked;
  }

  private expandCall(frame: Frame, call: Node): void {
    const { names, words } = this.db;
    const { given } = this;
    const from = given.top;
    this.name = given.substitute(frame.tree.valueSpelling(call), frame.bindings);
    this.readArguments(frame, call);
    const name = words.is(this.name, Trait.HasAt) ? this.computed.of(this.name, this.host) : this.name;
    const isKnown = !words.is(name, Trait.Dynamic);
    const target = isKnown ? this.fileNamed(name) : undefined;
    const isCyclic = from === given.top && this.open.includes(target as SourceFile);
    if (target && !isCyclic) this.runOnce(target, from);
    else {
      if (target || name === NO_NAME || (isKnown && this.db.plan.closedWorld))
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
        this.budget.enterCall(fragment.source.path);
        this.readArguments(fragment, ROOT);
        this.budget.leaveCall();
        continue;
      }
      const key = this.db.names.fold(this.given.substitute(tree.keySpelling(child), frame.bindings));
      if (key === this.scriptKey) this.name = this.given.substitute(tree.valueSpelling(child), frame.bindings);
      else this.pushArgument(key, tree.valueSpelling(child), tree.has(child, Flag.ValueQuoted), frame);
    }
  }

  private pushArgument(parameter: Name, word: Name, isQuoted: boolean, frame: Frame): void {
    const { names, words } = this.db;
    const { given } = this;
    const text = given.defer(word, frame.bindings);
    const bindings = given.deferred;
    const traits = words.traits(text);
    if (traits & Trait.Constant && traits & Trait.Dynamic && names.byteAt(text, 1) === Byte.OpenBracket) {
      given.push(parameter, this.computed.of(given.substitute(text, bindings), this.host), undefined);
    } else given.push(parameter, isQuoted && traits & Trait.HasBackslash ? this.unescape(text) : text, bindings);
  }

  /** Quoting hands a fragment down one level, so one level of escapes comes off. */
  private unescape(text: Name): Name {
    const { names } = this.db;
    let plain = this.unescaped.get(text);
    if (plain === undefined)
      this.unescaped.set(text, (plain = names.spelling(names.text(text).replace(/\\(["\\])/g, '$1'))));
    return plain;
  }

  /** Like {@link run}, but an earlier call with the same arguments serves again. */
  private runOnce(source: SourceFile, from: number): void {
    const { db, budget, computed, output, memory, problem, unchecked } = this;
    const tree = db.tree(source);
    if (tree.isEmpty) return;
    const call = this.given.spellOut(source.id, from);
    if (!call) return this.run(source, tree, from);
    const known = memory.find(call);
    if (known && this.repeat(known)) return;

    const first = output.end;
    const spent = budget.mark();
    const read = computed.mark();
    const lookups = db.tracker.begin();
    this.problem = undefined;
    try {
      this.run(source, tree, from);
    } catch (error) {
      db.tracker.end(lookups, undefined);
      throw error;
    }
    const found = {
      cost: budget.since(spent),
      unchecked: this.unchecked - unchecked,
      constants: computed.since(read),
    };
    const outcome = db.tracker.end(lookups, found);
    // A problem may be a cycle, which depends on the calls around this one.
    if (this.problem === undefined) memory.keep(call, outcome, this.host, first, output.end);
    this.problem = problem ?? this.problem;
  }

  private repeat({ call, outcome, host, in: statements, first, after }: CachedExpansion): boolean {
    const { cost, constants, unchecked } = outcome.value;
    if (!this.computed.readsTheSame(constants, this.host) || !this.budget.spendAgain(cost)) return false;
    this.db.tracker.recall(outcome);
    this.unchecked += unchecked;
    const { output } = this;
    const at = output.end;
    output.addAgain(statements, first, after);
    // The tree that it came from is about to be replaced.
    if (statements && host === this.host) this.memory.keep(call, outcome, host, at, output.end);
    return true;
  }

  private run(source: SourceFile, tree: Tree, from: number): void {
    const { db, given, problem, unchecked } = this;
    const to = given.top;
    const first = this.output.end;
    this.budget.enterCall(source.path);
    if (from === to) this.open.push(source);
    const isPlain = tree.problems.length === 0 && !tree.hasSections;
    if (
      !isPlain ||
      !this.copyChildren({ tree, source, bindings: { from, to, next: undefined }, place: undefined }, ROOT)
    ) {
      this.takeBack(first, problem, unchecked);
      let template = this.templates.get(source);
      if (!template)
        this.templates.set(source, (template = new Template(db.workspace.content(source).bytes, db.names)));
      const values = given.toMap(from, to);
      this.budget.spend(template.size(values));
      const filled = template.fill(values);
      this.copyChildren({ tree: filled, source, bindings: undefined, place: undefined }, ROOT);
    }
    if (from === to) this.open.pop();
    this.budget.leaveCall();
  }

  private refusal(name: string, target: SourceFile | undefined): string {
    if (name === '') return 'This inline_script call names no script';
    if (!target) return `There is no inline script ${quote(name)} in ${this.folder}`;
    return `The inline script ${quote(name)} ${CALLS_ITSELF}`;
  }
}
