/** Turns the walk of a file into the steps of its definitions. It also reads what no rule covers, by its words alone. */
import { Byte } from '../../base/byte';
import { NO_INTS } from '../../base/int-list';
import { NameMap } from '../../base/name-map';
import { NO_NAME, type Name } from '../../base/names';
import type { FactList } from '../../db/name-index';
import type { Script } from '../../expand/script';
import type { Instance } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import type { Visit, Visits } from '../../resolve/visits';
import { FieldKind } from '../../schema/field';
import { isKeyedByChain, type Overloads } from '../../schema/rule';
import { Flag, Kind, NO_NODE, ROOT, Slot, type Node, type Tree } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import { hasPlainArguments, pipedArguments } from './call-arguments';
import { type Callee, Callees } from './callees';
import { FlowFacts } from './facts';
import { parameterSteps } from './parameters';
import { Action, flowNamesOf, isCall, Mark, type Body, type FlowNames } from './steps';
import { flowWordsOf, Role, type FlowWord, type FlowWords } from './words';

/** Whether the rules need to be followed in a file: graphics and interface files hold no effects. */
export const hasFlow = ({ file }: Script): boolean => file.key.endsWith('.txt');

/** `references` are those of the walk, with sites in place of offsets. */
export function extractFlow(
  project: Project,
  script: Script,
  visits: Visits,
  references: Int32Array,
  facts: FactList,
): void {
  if (hasFlow(script)) new Extractor(project, script, visits, references, facts).run();
  else if (script.file.key.endsWith('.gui')) {
    const flow = flowNamesOf(project);
    const { bytes } = project.workspace.content(script.file);
    const text = bytes.includes('AddScope') ? bytes.toString('latin1') : '';
    for (const name of new Set(Array.from(text.matchAll(/AddScope\(\s*'(\w+)'/g), ([, name]) => name)))
      facts.add(flow.everSaved, flow.saved(project.names.id(name)), 0);
  }
}

class Extractor {
  private readonly tree: Tree;
  private readonly flow: FlowNames;
  private readonly words: FlowWords;
  /** By statement: 1 more than the place of its first visit. */
  private readonly places: Int32Array;
  private readonly callees: Callees;
  private readonly instances = new NameMap<Instance>();
  private readonly facts: FlowFacts;
  private readonly isReported: boolean;
  private body: Body;
  private kind = '';
  private nameNode = NO_NODE;
  private servesSeveralScopes = false;

  constructor(
    private readonly project: Project,
    private readonly script: Script,
    private readonly visits: Visits,
    references: Int32Array,
    facts: FactList,
  ) {
    const { file } = script;
    this.tree = script.tree;
    this.flow = flowNamesOf(project);
    this.words = flowWordsOf(project);
    this.facts = new FlowFacts(this.flow, facts);
    this.isReported = project.isReported(file);
    this.body = { key: NO_NAME, file, start: 0, root: NO_NAME, steps: [] };
    this.places = placesOf(visits, this.tree);
    this.callees = new Callees(project, this.words, this.tree, references);
    project.instances(file).forEach(this.addInstance, this);
  }

  run(): void {
    this.contents(ROOT, NO_NAME, Mark.Optional);
    if (this.body.steps.length > 0) this.facts.addBody(this.body, this.flow.key('file', NO_NAME, this.script.file));
  }

  private addInstance(instance: Instance): void {
    const { type, node, name } = instance;
    const isCallable = this.words.kindOf(type.set.id) !== '';
    if (isCallable || (!this.instances.get(node) && type.rules.length > 0)) this.instances.set(node, instance);
    if (isCallable && type.keyPrefix !== NO_NAME) this.callees.locals.add(this.project.names.fold(name));
  }

  private visitOf(node: Node): Visit | undefined {
    const place = this.places[(node / Slot.Width) | 0];
    return place === 0 ? undefined : this.visits.items[place - 1];
  }

  private definition({ type, node, name, nameNode }: Instance): void {
    const { script, flow, body: outer, nameNode: outerName } = this;
    const kind = (this.kind = this.words.kindOf(type.set.id));
    const root = flow.ofScopes(this.visitOf(node)?.inner?.current);
    const start = script.offsetOf(nameNode, nameNode !== node);
    this.body = { key: NO_NAME, file: script.file, start, root, steps: [] };
    this.nameNode = nameNode;
    this.servesSeveralScopes = false;
    this.contents(node, root || (kind ? flow.self : NO_NAME), Mark.None);
    if (kind.startsWith('script')) this.body.steps.push(...parameterSteps(this.project, script, node));
    if (kind === 'event' && this.isPolled(node)) this.add(Action.Poll, flow.self, NO_NAME, Mark.None, node, false);
    if (this.servesSeveralScopes) this.forgetBranches();
    if (kind || this.body.steps.length > 0) this.facts.addBody(this.body, this.keyOf(kind || type.name, name));
    this.body = outer;
    this.nameNode = outerName;
    this.kind = '';
  }

  /** The newer games poll no event, but mark those that their code fires as `orphan`. */
  private isPolled(event: Node): boolean {
    const { tree } = this;
    const { names, dialect } = this.project;
    const says = (key: string): boolean => {
      const leaf = tree.find(event, names.id(key), Kind.Leaf);
      return leaf !== NO_NODE && tree.value(leaf) === names.id('yes');
    };
    return dialect.vocabulary.pollsEvents === false ? says('orphan') : !says('is_triggered_only');
  }

  private forgetBranches(): void {
    const { body } = this;
    body.steps = body.steps.filter(({ action, marks }) => action !== Action.Need || !(marks & Mark.Optional));
    for (const step of body.steps) if (isCall(step.action) && step.marks & Mark.Optional) step.detail = NO_NAME;
  }

  /** `here` is the holder or scope that the statements run on. */
  private contents(parent: Node, here: Name, marks: Mark): void {
    const { tree } = this;
    for (let node = tree.first(parent), end = tree.after(parent); node < end; node = tree.after(node)) {
      if (tree.kind(node) > Kind.BareBlock || node === this.nameNode || tree.has(node, Flag.Prefix)) continue;
      const isNumber =
        tree.kind(node) === Kind.BareValue && this.project.words.is(tree.valueSpelling(node), Trait.Number);
      if (isNumber && !this.callees.of(node)) continue;
      const instance = this.kind === '' ? this.instances.get(node) : undefined;
      if (instance && (tree.hasBody(node) || this.words.kindOf(instance.type.set.id))) this.definition(instance);
      else this.statement(node, parent, here, tree.has(node, Flag.Conditional) ? Mark.Optional : marks);
    }
  }

  private statement(node: Node, parent: Node, here: Name, marks: Mark): void {
    const { tree, words, project } = this;
    const visit = this.visitOf(node);
    const rule = visit?.rule;
    const key = words.of(tree.key(node));
    const isBlock = tree.hasBody(node);
    const traits = project.words.traits(tree.value(node));
    const isWeak = (key.reads.length > 0 || isBlock) && tree.operator(node) === '?=';
    if (key.reads.length > 0) this.reads(key, node, false, isWeak, marks);
    if (rule && (key.holder !== NO_NAME || this.isHolder(here))) {
      const accepted = this.acceptedBy(visit);
      if (accepted) this.need(here, accepted.scopes, node, false, marks);
      else if (key.inputs && isKeyedByChain(rule))
        this.need(key.holder || here, this.flow.ofScopes(key.inputs), node, false, isWeak ? Mark.Optional : marks);
    }
    if (!isBlock && (traits & (Trait.Chained | Trait.Number)) === Trait.Chained) this.chain(node, parent, key, marks);
    if (key.role >= Role.Save) this.byRole(key.role, node, here, marks);
    const known = this.callees.of(node);
    if (!known && (key.isDynamic || traits & Trait.Dynamic)) this.dynamicCalls(node);
    const callees = known ?? this.callees.guess(node, rule);
    if (callees) this.calls(callees, node, parent, !known, here, marks);
    if (!isBlock) return key.namesFlag || rule?.value.set?.holdsFlags ? this.flag(node, visit) : undefined;
    const isPlain = key.role === Role.Transparent || key.role === Role.Fire || (key.isHolder && !isWeak);
    this.contents(node, this.inside(key, visit, here), isPlain ? marks : Mark.Optional);
  }

  private acceptedBy(visit: Visit | undefined): Overloads['accepted'] {
    const overloads = visit?.rule && visit.block?.literal(this.tree.key(visit.node));
    return overloads ? this.words.acceptedBy(overloads) : undefined;
  }

  /** For a leaf whose value has the marks of a chain. */
  private chain(node: Node, parent: Node, key: FlowWord, marks: Mark): void {
    const value = this.words.ofValue(this.tree.value(node));
    if (value.holder === NO_NAME && value.reads.length === 0) return;
    // What a callee does with an argument is not known here.
    const isTest = key.role === Role.Exists || this.callees.of(parent)?.some(isInKey) === true;
    this.reads(value, node, true, isTest, marks);
    if (isTest) return;
    const needed = value.isHolder ? this.acceptedBy(this.visitOf(node))?.targets : this.flow.ofScopes(value.inputs);
    this.need(value.holder, needed ?? NO_NAME, node, true, marks);
  }

  private inside(key: FlowWord, visit: Visit | undefined, here: Name): Name {
    if (!visit?.inner) return NO_NAME;
    // An iterator that seems to stay in its scope is one whose rule is incomplete.
    if (visit.inner === visit.context) return key.role === Role.Iterator || key.holder ? NO_NAME : here;
    return this.flow.ofScopes(visit.inner.current) || (key.isHolder ? key.holder : NO_NAME);
  }

  private reads({ reads }: FlowWord, node: Node, inValue: boolean, isTest: boolean, marks: Mark): void {
    for (let i = 0; i < reads.length; i++)
      this.add(isTest || reads[i].isTested ? Action.Test : Action.Read, reads[i].saved, NO_NAME, marks, node, inValue);
  }

  private need(holder: Name, scopes: Name, node: Node, inValue: boolean, marks: Mark): void {
    if (scopes !== NO_NAME && this.isHolder(holder)) this.add(Action.Need, holder, scopes, marks, node, inValue);
  }

  /** Whether its type depends on the caller. Where the scope is known, the walk has checked its uses already. */
  private isHolder(name: Name): boolean {
    const { flow } = this;
    if (name === NO_NAME) return false;
    return name === flow.root ? this.kind !== '' && !this.body.root : name === flow.self || flow.isSaved(name);
  }

  private byRole(role: Role, node: Node, here: Name, marks: Mark): void {
    const { tree, flow, project } = this;
    const child = (key: string): Node => tree.find(node, project.names.id(key), Kind.Leaf);
    if (role === Role.TypeTest) this.servesSeveralScopes = true;
    else if (role === Role.ExistsByName)
      this.add(Action.Test, flow.saved(tree.value(node)), NO_NAME, marks, node, true);
    else if (role === Role.Declaration) {
      const bare = tree.children(node).filter((each) => tree.kind(each) === Kind.BareValue);
      for (const each of [...bare, child('flag'), child('value')]) this.save(each, NO_NAME, marks);
    } else if (role === Role.Save || role === Role.TemporarySave) {
      // The other keys save what their block makes or finds.
      const savesThis = /^save_(temporary_scope|scope|(global_)?event_target)_as$/.test(tree.keyText(node));
      const isOwn = savesThis && this.visitOf(node)?.block?.groups.length;
      const loose = role === Role.TemporarySave ? Mark.Loose : Mark.None;
      this.save(tree.hasBody(node) ? child('name') : node, isOwn ? here : NO_NAME, marks | loose);
    }
  }

  private save(node: Node, what: Name, marks: Mark): void {
    if (node === NO_NODE) return;
    const { words } = this.project;
    const name = this.withoutTarget(node);
    if (words.is(name, Trait.Dynamic)) this.facts.add(this.flow.saved(name), this.flow.savedPatterns);
    else this.add(Action.Save, this.flow.saved(name), what, marks, node, true);
  }

  private calls(callees: Callee[], node: Node, parent: Node, isGuess: boolean, here: Name, marks: Mark): void {
    const { inheritScopes } = this.project.dialect.vocabulary;
    for (let i = 0; i < callees.length; i++) {
      const { kind } = callees[i];
      if (kind === 'event' || kind === 'on_action' || inheritScopes?.[kind] === 'copy')
        this.fire(callees[i], node, parent, isGuess ? NO_NAME : here, marks);
      else this.call(callees[i], node, isGuess ? undefined : this.visitOf(node), here, marks);
    }
  }

  private fire({ kind, name, inValue }: Callee, node: Node, parent: Node, here: Name, marks: Mark): void {
    const { tree, project, words } = this;
    const hasRole = (role: Role) => (each: Node) => words.of(tree.key(each)).role === role;
    const firing = [node, parent].find(hasRole(Role.Fire));
    const isListed =
      this.kind === 'on_action' && (tree.key(node) === NO_NAME || project.words.is(tree.key(node), Trait.Number));
    // In the older games, the effect that fires an event has a scope of its own in the rules.
    const isOnHere = isListed || (project.dialect.jomini && firing !== undefined);
    const isLater = firing === parent && tree.children(parent).some(hasRole(Role.Delay));
    this.add(
      Action.Fire,
      this.keyOf(kind, name),
      isOnHere ? here : NO_NAME,
      marks | (isLater ? Mark.Loose : 0),
      node,
      inValue,
    );
  }

  /** Without a `visit`, the call is a guess. */
  private call({ kind, name, inValue }: Callee, node: Node, visit: Visit | undefined, here: Name, marks: Mark): void {
    const { tree, flow } = this;
    const { names } = this.project;
    const isWhole = visit !== undefined && names.fold(name) === (inValue ? tree.value(node) : tree.key(node));
    // The fields of a built-in may work out their values in a scope of their own.
    const isOnHere =
      !inValue || this.kind === 'script_value' || visit?.block?.holdsEffects || visit?.block?.holdsTriggers;
    const piped =
      visit && kind === 'script_value' && inValue && this.isReported
        ? pipedArguments(flow, this.script, node)
        : undefined;
    const isJudged =
      piped !== undefined ||
      (isWhole && !inValue && kind !== 'script_value' && hasPlainArguments(this.project, tree, node));
    this.add(
      Action.Call,
      this.keyOf(kind, name),
      isWhole && isOnHere ? here : NO_NAME,
      marks | (isJudged ? 0 : Mark.Loose),
      node,
      inValue,
    );
    if (piped) this.body.steps.push(...piped);
    if (!this.isReported || !isJudged || piped) return;
    for (let child = tree.first(node), end = tree.after(node); child < end; child = tree.after(child))
      this.add(Action.Argument, flow.key('parameter', tree.key(child)), tree.keySpelling(child), marks, child, false);
  }

  /** A name with a parameter in it may call whatever fits it. */
  private dynamicCalls(node: Node): void {
    const { tree, flow } = this;
    const { words, names } = this.project;
    const key = tree.key(node);
    const value = tree.value(node);
    if (words.is(key, Trait.Dynamic)) this.facts.add(flow.key('pattern', key), flow.calledPatterns);
    if (words.is(value, Trait.Dynamic) && /^(id|\w*event\w*|on_action)$/.test(names.text(key)))
      this.facts.add(flow.key('pattern', value), flow.calledPatterns);
  }

  private flag(node: Node, visit: Visit | undefined): void {
    const { project, flow, tree } = this;
    const name = this.withoutTarget(node);
    const field = visit?.rule?.value;
    const isDynamic = project.words.is(name, Trait.Dynamic);
    if (field?.kind !== FieldKind.SetWrite) {
      if (isDynamic) this.facts.add(flow.key('pattern', name), flow.calledPatterns);
      else this.facts.add(flow.everRead, flow.key('flag', name));
    } else if (
      this.isReported &&
      visit?.block?.holdsEffects &&
      field.set?.holdsFlags &&
      !isDynamic &&
      name === tree.value(node)
    )
      this.add(Action.Set, flow.key('flag', name), NO_NAME, Mark.None, node, true);
  }

  /** A leaf's value up to its first `@`, folded. */
  private withoutTarget(node: Node): Name {
    const { names, words } = this.project;
    const value = this.tree.value(node);
    return words.is(value, Trait.HasAt) ? names.slice(value, 0, names.indexOf(value, Byte.At)) : value;
  }

  private keyOf(kind: string, name: Name): Name {
    const { locals } = this.callees;
    const isLocal = locals.size > 0 && locals.has(this.project.names.fold(name)) && kind.startsWith('scripted_');
    return this.flow.key(kind, name, isLocal ? this.script.file : undefined);
  }

  /** A step that is like an earlier one is kept only where it may get a diagnostic of its own. */
  private add(action: Action, subject: Name, detail: Name, marks: Mark, node: Node, inValue: boolean): void {
    const { steps } = this.body;
    if (!this.isReported || (action === Action.Need && !this.flow.isSaved(subject))) {
      for (let i = steps.length - 1, last = Math.max(0, i - RECENT_STEPS); i >= last; i--) {
        const step = steps[i];
        if (step.subject === subject && step.action === action && step.detail === detail && step.marks === marks)
          return;
      }
    }
    steps.push({ action, subject, detail, marks, offset: this.script.offsetOf(node, inValue) });
  }
}

/** Reused from file to file, so only the latest result of {@link placesOf} is valid. */
let places = NO_INTS;

function placesOf({ items, length }: Visits, tree: Tree): Int32Array {
  const count = tree.after(ROOT) / Slot.Width;
  if (count > places.length) places = new Int32Array(2 * count);
  else places.fill(0, 0, count);
  for (let i = length - 1; i >= 0; i--) places[(items[i].node / Slot.Width) | 0] = i + 1;
  return places;
}

const RECENT_STEPS = 64;
const isInKey = ({ inValue }: Callee): boolean => !inValue;
