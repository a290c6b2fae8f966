/** Checks a scripted effect or trigger again with the arguments of a call put in. */
import type { Name } from '../base/names';
import type { Memo } from '../db/dependency-tracker';
import { Reference } from '../db/name-index';
import { Phase } from '../db/summary';
import { Script } from '../expand/script';
import { Template } from '../expand/template';
import type { NameSet } from '../schema/name-sets';
import { Flag, Kind, ROOT, type Node, type Tree } from '../syntax/tree';
import { Trait } from '../syntax/words';
import { copyOfInstance, type Instance } from './instances';
import type { Matcher } from './matcher';
import { isUnexpected, type Mismatch } from './mismatch';
import type { Project } from './project';
import { siteOf } from './walk';
import { Walker } from './walker';

/** A mismatch in a scripted effect or trigger, whose `script` has a call's arguments put in. */
interface Fault {
  script: Script;
  mismatch: Mismatch;
}

export interface CallFaults {
  faulty: { call: Node; faults: Fault[] }[];
  /** The first call that was not followed, since the file's calls expand to too much. */
  stoppedAt?: Node;
}

interface Referred {
  set: Name;
  name: Name;
}

interface Outcome {
  faults: Fault[];
  /** What the arguments turn out to refer to. */
  references: Referred[];
  /** The bytes of script that were read for it, whether just now or for an earlier call. */
  cost: number;
}

interface Call {
  set: NameSet;
  node: Node;
}

const MAX_CALL_DEPTH = 4;
const MAX_CALL_BYTES = 2 ** 20;
export const MAX_FILE_BYTES = 64 * 2 ** 20;
const NOTHING: Outcome = { faults: [], references: [], cost: 0 };
const templates = new WeakMap<Instance, Template>();
const memories = new WeakMap<Matcher, Map<string, Memo<Outcome>>>();

/** `references` are those of the walk of `script`. Those that arguments make are added to the matcher's list. */
export function resolveCalls(project: Project, script: Script, references: Int32Array): CallFaults {
  const { tree } = script;
  const faulty: CallFaults['faulty'] = [];
  const matcher = project.matcher(Phase.Check);
  const counted = new Set<Outcome>();
  let cost = 0;
  for (const call of callsIn(project, tree, references)) {
    if (cost > MAX_FILE_BYTES) return { faulty, stoppedAt: call.node };
    const outcome = outcomeOf(project, tree, call, 0);
    if (!counted.has(outcome)) cost += outcome.cost;
    counted.add(outcome);
    referThroughArguments(matcher, tree, call.node, outcome.references);
    if (outcome.faults.length > 0) faulty.push({ call: call.node, faults: outcome.faults });
  }
  return { faulty };
}

function referThroughArguments(matcher: Matcher, tree: Tree, call: Node, references: readonly Referred[]): void {
  const end = tree.after(call);
  for (let i = 0; i < references.length; i++) {
    const { set, name } = references[i];
    let argument = tree.first(call);
    while (argument < end && tree.valueSpelling(argument) !== name) argument = tree.after(argument);
    if (argument === end) continue;
    matcher.site = siteOf(argument, true);
    matcher.refer(set, name);
  }
}

export function callsIn({ rules }: Project, tree: Tree, references: Int32Array): Call[] {
  const [effects, triggers] = rules.callables;
  const calls: Call[] = [];
  for (let i = 0; i < references.length; i += Reference.Width) {
    const set = references[i + Reference.Set];
    const site = references[i + Reference.Offset];
    if ((set !== effects.id && set !== triggers.id) || site & 1 || tree.kind(site >> 1) !== Kind.Block) continue;
    calls.push({ set: set === effects.id ? effects : triggers, node: site >> 1 });
  }
  return calls;
}

function outcomeOf(project: Project, tree: Tree, { set, node }: Call, depth: number): Outcome {
  const name = tree.key(node);
  if (!project.has(set.id, name)) return NOTHING;
  let key = `${set.id} ${name} ${depth}`;
  let knowsAny = false;
  for (let child = tree.first(node), end = tree.after(node); child < end; child = tree.after(child)) {
    if (tree.kind(child) !== Kind.Leaf) continue;
    key += ` ${tree.key(child)}=${tree.valueSpelling(child)}`;
    knowsAny ||= !project.words.is(tree.valueSpelling(child), Trait.Dynamic);
  }
  if (!knowsAny) return NOTHING;
  const matcher = project.matcher(Phase.Check);
  let memory = memories.get(matcher);
  if (!memory) memories.set(matcher, (memory = new Map()));
  return project.tracker.memo(memory, key, () => expand(project, set, name, argumentsOf(tree, node), depth));
}

function argumentsOf(tree: Tree, call: Node): Map<Name, Name> {
  const given = new Map<Name, Name>();
  for (let child = tree.first(call), end = tree.after(call); child < end; child = tree.after(child)) {
    if (tree.kind(child) === Kind.Leaf) given.set(tree.key(child), tree.valueSpelling(child));
  }
  return given;
}

function expand(project: Project, set: NameSet, name: Name, given: Map<Name, Name>, depth: number): Outcome {
  const definition = project.definition(set, name);
  if (!definition || definition.script.expansionOf(definition.instance.node)) return NOTHING;
  const { file, tree: original } = definition.script;
  if (project.dialect.jomini) {
    // The rules trail these games, and learning does not see what the game's own parameters stand for.
    project.fileAt(file.key);
    if (file.layer.origin !== 'workspace' || project.workspace.stack(file.key).length > 1) return NOTHING;
  }
  const { node } = definition.instance;
  const span = { start: original.start(node), end: original.end(node) };
  const { bytes } = project.workspace.content(file);
  const template = templates.get(definition.instance) ?? new Template(bytes, project.names, span);
  templates.set(definition.instance, template);
  const cost = template.size(given);
  if (template.placeholders.length === 0 || cost > MAX_CALL_BYTES) return NOTHING;
  const filled = template.fill(given);
  if (filled.problems.length > 0) return { ...NOTHING, cost };

  const script = new Script(file, filled);
  const matcher = project.matcher(Phase.Check);
  const mark = matcher.references.length;
  const walker = new Walker(project, script, matcher);
  walker.instance(copyOfInstance(definition.instance, filled.first(ROOT), project.rules.noSubtypes));
  const references = matcher.references.cut(mark);
  const inlineCall = project.names.id('inline_script');
  // An unknown key that the definition itself spells out is its own fault, whatever value it is given.
  const isOwnKey = (at: Node): boolean =>
    project.names.intern(bytes, filled.start(at), Math.min(filled.keyEnd(at), span.end)) === filled.keySpelling(at);
  const isFromArgument = (mismatch: Mismatch): boolean => {
    const at = mismatch.node;
    if (!filled.has(at, Flag.Substituted) || filled.key(at) === inlineCall) return false;
    return !(isUnexpected(mismatch) && filled.kind(at) === Kind.Leaf && isOwnKey(at));
  };
  const outcome: Outcome = {
    faults: walker.findings.filter(isFromArgument).map((mismatch) => ({ script, mismatch })),
    references: [],
    cost,
  };
  for (let i = 0; i < references.length; i += Reference.Width) {
    if (filled.has(references[i + Reference.Offset] >> 1, Flag.Substituted)) {
      outcome.references.push({ set: references[i + Reference.Set], name: references[i + Reference.Name] });
    }
  }
  for (const call of depth < MAX_CALL_DEPTH ? callsIn(project, filled, references) : []) {
    if (outcome.cost > MAX_CALL_BYTES) break;
    if (!filled.children(call.node).some((child) => filled.has(child, Flag.Substituted))) continue;
    const inner = outcomeOf(project, filled, call, depth + 1);
    outcome.cost += inner.cost;
    outcome.faults.push(...inner.faults.slice(0, 10));
    outcome.references.push(...inner.references.slice(0, 100));
  }
  // The faults lie at offsets in that file, so any change to it must be noticed.
  if (outcome.faults.length > 0) project.fileAt(file.key);
  return outcome;
}
