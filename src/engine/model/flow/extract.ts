/** Turns the walk of a file into the steps of its definitions. It also reads what no rule covers, by its words alone. */
import { NameMap } from '../../base/name-map';
import { NO_NAME, type Name } from '../../base/names';
import { Reference, type FactList } from '../../db/name-index';
import type { Script } from '../../expand/script';
import type { Instance } from '../../resolve/instances';
import type { Project } from '../../resolve/project';
import type { Visit } from '../../resolve/walk';
import { FieldKind } from '../../schema/field';
import { Flag, Kind, NO_NODE, ROOT, Slot, type Node, type Tree } from '../../syntax/tree';
import { Trait } from '../../syntax/words';
import { parameterSteps } from './parameters';
import {
  Action,
  flowNamesOf,
  INTERACTION,
  isCall,
  Mark,
  writeBody,
  type Body,
  type FlowNames,
  type Step,
} from './steps';
import { flowWordsOf, Role, type FlowWord, type FlowWords } from './words';

interface Callee {
  kind: string;
  name: Name;
  inValue: boolean;
}

/** Whether the rules need to be followed in a file: graphics and interface files hold no effects. */
export const hasFlow = ({ file }: Script): boolean => file.key.endsWith('.txt');

/** `references` are those of the walk, with sites in place of offsets. */
export function extractFlow(
  project: Project,
  script: Script,
  visits: Visit[],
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
  private readonly callees = new NameMap<Callee[]>();
  private readonly instances = new NameMap<Instance>();
  /** The scripted effects and triggers that only this file sees. */
  private readonly locals = new Set<Name>();
  private readonly repeats = new Map<Name, number>();
  private readonly indexed = new Map<Name, Set<Name>>();
  private readonly isReported: boolean;
  private body: Body;
  private kind = '';
  private nameNode = NO_NODE;
  private servesSeveralScopes = false;

  constructor(
    private readonly project: Project,
    private readonly script: Script,
    private readonly visits: Visit[],
    references: Int32Array,
    private readonly facts: FactList,
  ) {
    const { file } = script;
    this.tree = script.tree;
    this.flow = flowNamesOf(project);
    this.words = flowWordsOf(project);
    this.isReported = project.isReported(file);
    this.body = { key: NO_NAME, file, start: 0, root: NO_NAME, steps: [] };
    this.places = placesOf(visits, this.tree);
    this.findCallees(references);
    project.instances(file).forEach(this.addInstance, this);
  }

  run(): void {
    this.contents(ROOT, NO_NAME, Mark.Optional);
    if (this.body.steps.length > 0) this.finish(this.flow.key('file', NO_NAME, this.script.file));
  }

  private findCallees(references: Int32Array): void {
    for (let i = 0; i < references.length; i += Reference.Width) {
      const kind = this.words.kindOf(references[i + Reference.Set]);
      const site = references[i + Reference.Offset];
      if (!kind) continue;
      const callees = this.callees.get(site >> 1) ?? this.callees.set(site >> 1, []);
      callees.push({ kind, name: references[i + Reference.Name], inValue: (site & 1) === 1 });
    }
  }

  private addInstance(instance: Instance): void {
    const { type, node, name } = instance;
    const isCallable = this.words.kindOf(type.set.id) !== '';
    if (isCallable || (!this.instances.get(node) && type.rules.length > 0)) this.instances.set(node, instance);
    if (isCallable && type.keyPrefix !== NO_NAME) this.locals.add(this.project.names.fold(name));
  }

  private visitOf(node: Node): Visit | undefined {
    const place = this.places[(node / Slot.Width) | 0];
    return place === 0 ? undefined : this.visits[place - 1];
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
    if (kind || this.body.steps.length > 0) this.finish(this.keyOf(kind || type.name, name));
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

  /** Most definitions have no steps, and so need no key. */
  private finish(key: Name): void {
    const { body, flow, facts } = this;
    body.key = key;
    const repeat = this.repeats.get(body.key) ?? 0;
    this.repeats.set(body.key, repeat + 1);
    writeBody(facts, body, repeat);
    const isGame = body.file.layer.origin === 'vanilla';
    for (const { action, subject } of body.steps) {
      if (isCall(action)) this.index(body.key, flow.callersOf(subject));
      else if (action === Action.Save) this.index(flow.everSaved, subject);
      else if (isGame && (action === Action.Read || action === Action.Test)) this.index(flow.readByGame, subject);
    }
    if (!isGame || !body.file.key.includes(INTERACTION)) return;
    for (const { action, subject } of body.steps)
      if (action === Action.Read || action === Action.Test) this.index(flow.readByInteractions, subject);
  }

  /** `here` is the holder or scope that the statements run on. */
  private contents(parent: Node, here: Name, marks: Mark): void {
    const { tree } = this;
    for (let node = tree.first(parent), end = tree.after(parent); node < end; node = tree.after(node)) {
      if (tree.kind(node) > Kind.BareBlock || node === this.nameNode || tree.has(node, Flag.Prefix)) continue;
      const isNumber =
        tree.kind(node) === Kind.BareValue && this.project.words.is(tree.valueSpelling(node), Trait.Number);
      if (isNumber && !this.callees.get(node)) continue;
      const instance = this.kind === '' ? this.instances.get(node) : undefined;
      if (instance && (tree.hasBody(node) || this.words.kindOf(instance.type.set.id))) this.definition(instance);
      else this.statement(node, parent, here, tree.has(node, Flag.Conditional) ? Mark.Optional : marks);
    }
  }

  private statement(node: Node, parent: Node, here: Name, marks: Mark): void {
    const { tree, words, project } = this;
    const visit = this.visitOf(node);
    const key = words.of(tree.key(node));
    const isBlock = tree.hasBody(node);
    const overloads = visit?.rule && visit.block?.literal(tree.key(node));
    const accepted = overloads ? words.acceptedBy(overloads) : undefined;
    const isWeak = (key.reads.length > 0 || isBlock) && tree.operator(node) === '?=';
    if (key.reads.length > 0) this.reads(key, node, false, isWeak, marks);
    if (accepted) this.need(here, accepted.scopes, node, false, marks);
    else if (key.inputs && visit?.rule && isChain(visit.rule.key.kind))
      this.need(key.holder || here, this.flow.ofScopes(key.inputs), node, false, isWeak ? Mark.Optional : marks);
    const value =
      !isBlock && project.words.is(tree.value(node), Trait.Chained) ? words.of(tree.value(node)) : undefined;
    if (value && (value.holder !== NO_NAME || value.reads.length > 0)) {
      // What a callee does with an argument is not known here.
      const isTest = key.role === Role.Exists || this.callees.get(parent)?.some(isInKey) === true;
      this.reads(value, node, true, isTest, marks);
      const needed = value.isHolder ? (accepted?.targets ?? NO_NAME) : this.flow.ofScopes(value.inputs);
      if (!isTest) this.need(value.holder, needed, node, true, marks);
    }
    if (key.role >= Role.Save) this.byRole(key.role, node, here, marks);
    this.calls(node, parent, visit, here, marks);
    if (!isBlock) return key.namesFlag || visit?.rule?.value.set?.holdsFlags ? this.flag(node, visit) : undefined;
    const isPlain = key.role === Role.Transparent || key.role === Role.Fire || (key.isHolder && !isWeak);
    this.contents(node, this.inside(key, visit, here), isPlain ? marks : Mark.Optional);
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

  /** Where the scope is known, the walk has compared the two already. */
  private need(holder: Name, scopes: Name, node: Node, inValue: boolean, marks: Mark): void {
    const { flow } = this;
    if (scopes === NO_NAME || holder === NO_NAME) return;
    if (holder === flow.self || flow.isSaved(holder) || (holder === flow.root && this.kind && !this.body.root))
      this.add(Action.Need, holder, scopes, marks, node, inValue);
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
    const { names, words } = this.project;
    const name = names.id(this.tree.valueText(node).replace(/@.*/, ''));
    if (words.is(name, Trait.Dynamic)) this.index(this.flow.saved(name), this.flow.savedPatterns);
    else this.add(Action.Save, this.flow.saved(name), what, marks, node, true);
  }

  private calls(node: Node, parent: Node, visit: Visit | undefined, here: Name, marks: Mark): void {
    const known = this.callees.get(node);
    const callees = known ?? this.guessCallees(node, visit);
    if (!callees) return;
    const { inheritScopes } = this.project.dialect.vocabulary;
    for (const callee of callees) {
      const { kind } = callee;
      if (kind === 'event' || kind === 'on_action' || inheritScopes?.[kind] === 'copy')
        this.fire(callee, node, parent, known ? here : NO_NAME, marks);
      else this.call(callee, node, known && visit, here, marks);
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
    const { names, words } = this.project;
    const isWhole = visit !== undefined && names.fold(name) === (inValue ? tree.value(node) : tree.key(node));
    // The fields of a built-in may work out their values in a scope of their own.
    const isOnHere =
      !inValue || this.kind === 'script_value' || visit?.block?.holdsEffects || visit?.block?.holdsTriggers;
    const given = tree.children(node);
    const isPlain = (child: Node): boolean =>
      tree.kind(child) === Kind.Leaf && !words.is(tree.key(child), Trait.Dynamic);
    const hasArguments = tree.hasBody(node) ? given.every(isPlain) : /^(yes|no)$/.test(names.text(tree.value(node)));
    const piped = visit && kind === 'script_value' ? this.pipedArguments(node, inValue) : undefined;
    const isJudged = piped !== undefined || (isWhole && !inValue && kind !== 'script_value' && hasArguments);
    this.add(
      Action.Call,
      this.keyOf(kind, name),
      isWhole && isOnHere ? here : NO_NAME,
      marks | (isJudged ? 0 : Mark.Loose),
      node,
      inValue,
    );
    if (piped) this.body.steps.push(...piped);
    for (const child of this.isReported && isJudged && !piped ? given : [])
      this.add(Action.Argument, flow.key('parameter', tree.key(child)), tree.keySpelling(child), marks, child, false);
  }

  /** Those of `value:name|A|1|B|2|`, where the file itself spells them out. */
  private pipedArguments(node: Node, inValue: boolean): Step[] | undefined {
    const { tree, script } = this;
    const text = inValue && this.isReported ? tree.valueText(node) : '';
    if (!/^value:\w+(\|\w+\|[^|$]+)+\|?$/.test(text) || script.expansionOf(node) || tree.has(node, Flag.ValueQuoted))
      return undefined;
    return Array.from(text.matchAll(/\|(\w+)\|[^|]+/g), ({ 1: word, index }) => {
      const detail = this.project.names.spelling(word);
      const offset = script.offsetOf(node, true) + index + 1;
      return { action: Action.Argument, subject: this.flow.key('parameter', detail), detail, marks: Mark.None, offset };
    });
  }

  /** Where the rules make nothing of a word, it still calls what has its name. */
  private guessCallees(node: Node, visit: Visit | undefined): Callee[] | undefined {
    const { tree, project, flow } = this;
    const { words, rules, names } = project;
    const key = tree.key(node);
    const value = tree.value(node);
    if (words.is(key, Trait.Dynamic)) this.index(flow.key('pattern', key), flow.calledPatterns);
    if (words.is(value, Trait.Dynamic) && /^(id|\w*event\w*|on_action)$/.test(names.text(key)))
      this.index(flow.key('pattern', value), flow.calledPatterns);
    const rule = visit?.rule;
    if (rule && rule.key.kind !== FieldKind.Scalar && (tree.hasBody(node) || rule.value.kind !== FieldKind.Scalar))
      return undefined;
    const found: Callee[] = [];
    for (const { name: kind } of rules.callables) this.guess(kind, key, false, found);
    if (words.is(value, Trait.Chained)) this.guess('event', value, true, found);
    else {
      this.guess('on_action', value, true, found);
      for (const { name: kind } of rules.callables) this.guess(kind, value, true, found);
    }
    return found;
  }

  private guess(kind: string, name: Name, inValue: boolean, found: Callee[]): void {
    const { project } = this;
    if (name === NO_NAME || project.words.is(name, Trait.Number)) return;
    if (project.has(this.words.setOf(kind), name) || (kind === 'scripted_effect' && this.locals.has(name)))
      found.push({ kind, name, inValue });
  }

  private flag(node: Node, visit: Visit | undefined): void {
    const { project, flow, tree } = this;
    const text = tree.valueText(node);
    const name = project.names.id(text.replace(/@.*/, ''));
    const field = visit?.rule?.value;
    const isDynamic = project.words.is(name, Trait.Dynamic);
    if (field?.kind !== FieldKind.SetWrite) {
      if (isDynamic) this.index(flow.key('pattern', name), flow.calledPatterns);
      else this.index(flow.everRead, flow.key('flag', name));
    } else if (
      this.isReported &&
      visit?.block?.holdsEffects &&
      field.set?.holdsFlags &&
      !isDynamic &&
      !text.includes('@')
    )
      this.add(Action.Set, flow.key('flag', name), NO_NAME, Mark.None, node, true);
  }

  private keyOf(kind: string, name: Name): Name {
    const isLocal = kind.startsWith('scripted_') && this.locals.has(this.project.names.fold(name));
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

  private index(set: Name, name: Name): void {
    let known = this.indexed.get(set);
    if (!known) this.indexed.set(set, (known = new Set()));
    if (!known.has(name)) this.facts.add(set, name, 0);
    known.add(name);
  }
}

function placesOf(visits: readonly Visit[], tree: Tree): Int32Array {
  const places = new Int32Array(tree.after(ROOT) / Slot.Width);
  for (let i = visits.length - 1; i >= 0; i--) places[(visits[i].node / Slot.Width) | 0] = i + 1;
  return places;
}

const RECENT_STEPS = 64;
const isInKey = ({ inValue }: Callee): boolean => !inValue;
const isChain = (kind: FieldKind): boolean => kind === FieldKind.Scope || kind === FieldKind.Value;
