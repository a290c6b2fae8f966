/** Walks the game's script with the rules as they stand, and sorts what does not fit by the rule that it would change. */
import { addTo } from '../base/add-to';
import { firstFrom } from '../base/collections';
import type { IntList } from '../base/int-list';
import type { Name } from '../base/names';
import { Reference } from '../db/name-index';
import { Phase } from '../db/summary';
import type { Script } from '../expand/script';
import type { Reason, Site } from '../resolve/mismatch';
import type { Project } from '../resolve/project';
import { copyOfVisit, type Visit } from '../resolve/visits';
import { Walker } from '../resolve/walker';
import type { Field } from '../schema/field';
import type { Rule } from '../schema/rule';
import { ANY_SCOPE, type Scope } from '../schema/scopes';
import type { TypeDefinition } from '../schema/types';
import { type Node, type Tree, ROOT, Slot } from '../syntax/tree';
import { Trait, type Words } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';
import { Nesting } from './nesting';
import { type Example, type Sample, sampleAt } from './samples';

const MAX_LOOSE_WORDS = 200;
const STATEMENTS_PER_STEP = 10_000;

const PLACEHOLDER = { kind: 'placeholder' } as const;

/** A statement that no rule fits, with the rules around it. A game has hundreds of thousands, so it holds no visits. */
export interface Misfit extends Sample, Pick<Visit, 'block' | 'rule'> {
  reason: Reason | typeof PLACEHOLDER;
  at: Site['at'];
  /** The scope in which it stands, as far as the rules know. */
  scope: Scope;
  /** The rule of the block that it stands in. */
  owner: Rule | undefined;
  /** If its scope is wrong: the block whose rule decides that. The misfits in one block share the object. */
  scopeSetter: Visit | undefined;
}

/** By the name of a scope: the scripted effects and triggers, folded, that the game calls in it. */
export type CallingScopes = Map<string, Set<Name>>;

type Finding = Pick<Misfit, 'node' | 'at' | 'reason'>;

export class Evidence {
  readonly misfits: Misfit[] = [];
  /** The definitions of each type that has no body. */
  readonly undescribed = new Map<TypeDefinition, Sample[]>();
  /** The rules that some statement was taken for. */
  readonly used: Rule[] = [];
  /** The words that stand where a rule takes any, each with one statement. */
  readonly looseWords = new Map<Rule, Map<Name, Example>>();
  /** The saved scopes that script reads or saves. */
  readonly savedScopes = new Set<Name>();

  private readonly nesting: Nesting;
  private readonly anyWord: Field;
  private readonly eventTargets: Name;

  constructor(
    private readonly project: Project,
    private readonly callingScopes: CallingScopes,
  ) {
    this.nesting = new Nesting(project.visits);
    this.anyWord = project.rules.fields.parse('scalar');
    this.eventTargets = project.rules.sets.get('value', 'event_target').id;
  }

  /**
   * Examines a file, or only these statements of it. Returns the statements that may hide more misfits
   * until they have a rule: blocks, and chains, of which one step is learned at a time.
   */
  *examine(file: SourceFile, only?: readonly Node[]): Generator<void, Node[]> {
    const { project } = this;
    const script = project.script(file);
    const { tree } = script;
    const enters = only && touching(tree, only);
    const instances = project.instances(file).filter(({ node, validated }) => validated && (!enters || enters(node)));
    if (project.instances(file).every(({ type }) => type.rules.length === 0)) {
      const blocks = instances.filter(({ type, node }) => type === instances[0].type && tree.hasBody(node));
      for (const { type, node } of blocks) addTo(this.undescribed, type, sampleAt(script, node, ROOT));
      return blocks.map(({ node }) => node);
    }
    const unsettled: Node[] = [];
    const matcher = project.matcher(Phase.Check);
    const { visits } = project;
    const walker = new Walker(project, script, matcher, { visits, skipsNumbers: true, enters });
    let pausedAt = ROOT;
    for (const instance of instances) {
      if (instance.node - pausedAt > STATEMENTS_PER_STEP * Slot.Width) yield void (pausedAt = instance.node);
      visits.length = walker.findings.length = matcher.references.length = 0;
      walker.instance(instance);
      const found: Finding[] = walker.findings.filter(({ reason }) => reason.kind !== 'missingFile');
      this.noteVisits(script, found);
      this.noteSavedScopes(matcher.references);
      if (found.length === 0) continue;
      for (const each of found) if (mayHideMore(project, tree, each)) unsettled.push(each.node);
      this.nesting.update(tree.after(instance.node));
      this.noteMisfits(script, found);
    }
    return unsettled;
  }

  /** Adds to `found` the statements that only a placeholder takes. */
  private noteVisits(script: Script, found: Finding[]): void {
    const { items, length } = this.project.visits;
    for (let i = 0; i < length; i++) {
      const { rule, node, context } = items[i];
      if (!rule) continue;
      if (rule.hasPatternKey && context.current !== ANY_SCOPE)
        this.noteCall(rule, script.tree.key(node), context.current);
      if (rule.uses++ === 0) this.used.push(rule);
      if (rule.isPlaceholder) found.push({ node, at: 'key', reason: PLACEHOLDER });
      else if (rule.value === this.anyWord) this.noteLooseWord(rule, script, node);
    }
  }

  private noteCall({ key: { set } }: Rule, callee: Name, scope: Scope): void {
    const { callables, scopes } = this.project.rules;
    if (!set || !callables.includes(set)) return;
    const name = scopes.name(scope);
    this.callingScopes.set(name, (this.callingScopes.get(name) ?? new Set<Name>()).add(callee));
  }

  private noteSavedScopes({ items, length }: IntList): void {
    for (let i = 0; i < length; i += Reference.Width)
      if (items[i + Reference.Set] === this.eventTargets) this.savedScopes.add(items[i + Reference.Name]);
  }

  private noteMisfits(script: Script, found: readonly Finding[]): void {
    const { nesting } = this;
    const { tree } = script;
    const setters = new Map<Visit, Visit>();
    for (const { node, at, reason } of found) {
      const visit = nesting.visitOf(node);
      if (!visit || namesDefinition(tree, node, at, visit)) continue;
      const setter = isAboutScope(reason) ? scopeSetterOf(tree, nesting, visit) : undefined;
      if (setter && !setters.has(setter)) setters.set(setter, copyOfVisit(setter));
      const around = nesting.around(visit);
      this.misfits.push({
        script,
        node,
        parent: around?.node ?? ROOT,
        kind: tree.kind(node),
        key: tree.key(node),
        value: tree.valueSpelling(node),
        at,
        reason,
        block: visit.block,
        rule: visit.rule,
        scope: visit.context.current,
        owner: around?.rule,
        scopeSetter: setter && setters.get(setter),
      });
    }
  }

  private noteLooseWord(rule: Rule, script: Script, node: Node): void {
    let words = this.looseWords.get(rule);
    if (!words) this.looseWords.set(rule, (words = new Map()));
    const word = script.tree.value(node);
    if (words.size < MAX_LOOSE_WORDS && !words.has(word)) words.set(word, { script, node });
  }
}

function mayHideMore({ words }: Project, tree: Tree, { node, reason }: Finding): boolean {
  if (reason.kind === 'unsetVariable') return false;
  return tree.hasBody(node)
    ? !('limits' in reason)
    : isChain(words, tree.key(node)) || isChain(words, tree.value(node));
}

const isChain = (words: Words, word: Name): boolean => words.is(word, Trait.Chained) && !words.is(word, Trait.Number);

/** A test of whether a block holds one of some statements, or lies in one. */
function touching(tree: Tree, statements: readonly Node[]): (node: Node) => boolean {
  const sorted = Int32Array.from(statements).sort();
  const inside = new Uint8Array(tree.after(ROOT) / Slot.Width + 1);
  for (const node of statements) inside.fill(1, node / Slot.Width, tree.after(node) / Slot.Width);
  return (node) => inside[node / Slot.Width] === 1 || firstFrom(sorted, node) < tree.after(node);
}

/** A country's tag, or by its spelling a call of a scripted effect or trigger, that this copy of the game lacks. */
function namesDefinition(tree: Tree, node: Node, at: Site['at'], { block, rule }: Visit): boolean {
  const { names } = tree;
  const word = at === 'key' ? tree.keySpelling(node) : tree.valueSpelling(node);
  if (names.length(word) === 3 && /^(?!AND$|NO[TR]$)[A-Z][A-Z\d]{2}$/.test(names.text(word)))
    return block?.groups.length !== 0 || at === 'value';
  if (rule || at !== 'key' || !(block?.holdsTriggers || block?.holdsEffects)) return false;
  if (/^\d+$/.test(names.text(word))) return true;
  if (!/[A-Z]\w*_|_\w*[A-Z]|_effect$|_trigger$/.test(names.text(word))) return false;
  const [first] = tree.children(node);
  return first === undefined ? /^(yes|no)$/.test(tree.valueText(node)) : /^[A-Z_]+$/.test(tree.keyText(first));
}

const isAboutScope = ({ kind }: Misfit['reason']): boolean => kind === 'wrongScope' || kind === 'misplacedLink';

/** The block whose rule decides the scope of a statement: the nearest that names one, or else the outermost of script. */
function scopeSetterOf(tree: Tree, nesting: Nesting, statement: Visit): Visit | undefined {
  let outermost: Visit | undefined;
  let isFromRoot = false;
  for (let visit = nesting.around(statement); visit && nesting.around(visit); visit = nesting.around(visit)) {
    const { rule, context, inner, body, node } = visit;
    if (body?.groups.length) outermost = visit;
    if (inner === context || isFromRoot) continue;
    if (!rule?.hasPatternKey) return visit;
    if (!/^(root|from|prev)/i.test(tree.keyText(node))) return undefined;
    isFromRoot = true;
  }
  return outermost;
}
