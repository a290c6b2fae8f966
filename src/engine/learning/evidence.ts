/** Walks the game's script with the rules as they stand, and sorts what does not fit by the rule that it would change. */
import { addTo } from '../base/add-to';
import { firstFrom } from '../base/collections';
import type { Name } from '../base/names';
import { Reference } from '../db/name-index';
import { Phase } from '../db/summary';
import type { Script } from '../expand/script';
import type { Reason, Site } from '../resolve/mismatch';
import type { Project } from '../resolve/project';
import { copyOfVisit, type Visit, type Visits } from '../resolve/visits';
import { Walker } from '../resolve/walker';
import type { Rule } from '../schema/rule';
import { ANY_SCOPE } from '../schema/scopes';
import type { TypeDefinition } from '../schema/types';
import { type Node, type Tree, ROOT, Slot } from '../syntax/tree';
import { Trait } from '../syntax/words';
import type { SourceFile } from '../vfs/source-file';
import type { Sample } from './samples';

const MAX_LOOSE_WORDS = 200;

/** A statement that no rule fits, with the rules around it. */
export interface Misfit extends Sample {
  reason: Reason | { kind: 'placeholder' };
  at: Site['at'];
  visit: Visit;
  /** The visits of the blocks around it, innermost first. */
  around: Around | undefined;
}

export interface Around {
  visit: Visit;
  outer: Around | undefined;
}

export class Evidence {
  readonly misfits: Misfit[] = [];
  /** The definitions of each type that has no body. */
  readonly undescribed = new Map<TypeDefinition, Sample[]>();
  /** The rules that some statement was taken for. */
  readonly used: Rule[] = [];
  /** The words that stand where a rule takes any, each with one statement. */
  readonly looseWords = new Map<Rule, Map<Name, Sample>>();
  /** The saved scopes that script reads or saves. */
  readonly savedScopes = new Set<Name>();

  constructor(private readonly project: Project) {}

  /**
   * Examines a file, or only these statements of it. Returns the statements that may hide more misfits
   * until they have a rule: blocks, and chains, of which one step is learned at a time.
   */
  examine(file: SourceFile, only?: readonly Node[]): Node[] {
    const { project, used } = this;
    const script = project.script(file);
    const { tree } = script;
    const enters = only && touching(tree, only);
    const instances = project.instances(file).filter(({ node, validated }) => validated && (!enters || enters(node)));
    if (project.instances(file).every(({ type }) => type.rules.length === 0)) {
      const blocks = instances.filter(({ type, node }) => type === instances[0].type && tree.hasBody(node));
      for (const { type, node } of blocks) addTo(this.undescribed, type, { script, node, scope: ANY_SCOPE });
      return blocks.map(({ node }) => node);
    }
    const unsettled: Node[] = [];
    const isChain = (word: Name): boolean =>
      project.words.is(word, Trait.Chained) && !project.words.is(word, Trait.Number);
    const matcher = project.matcher(Phase.Check);
    const { visits } = project;
    const walker = new Walker(project, script, matcher, { visits, skipsNumbers: true, enters });
    const savedScopes = project.rules.sets.get('value', 'event_target').id;
    const anyWord = project.rules.fields.parse('scalar');
    for (const instance of instances) {
      visits.length = walker.findings.length = matcher.references.length = 0;
      walker.instance(instance);
      const found: Pick<Misfit, 'node' | 'at' | 'reason'>[] = walker.findings.filter(
        ({ reason }) => reason.kind !== 'missingFile',
      );
      for (let i = 0; i < visits.length; i++) {
        const { rule, node } = visits.items[i];
        if (rule && rule.uses++ === 0) used.push(rule);
        if (rule?.isPlaceholder) found.push({ node, at: 'key', reason: { kind: 'placeholder' } });
        else if (rule?.value === anyWord) this.noteLooseWord(rule, script, node);
      }
      const { items, length } = matcher.references;
      for (let i = 0; i < length; i += Reference.Width)
        if (items[i + Reference.Set] === savedScopes) this.savedScopes.add(items[i + Reference.Name]);
      if (found.length === 0) continue;
      const places = nest(
        tree,
        visits,
        found.map(({ node }) => node),
      );
      for (const { node, at, reason } of found) {
        const place = places.get(node);
        const mayHideMore = tree.hasBody(node)
          ? !('limits' in reason)
          : isChain(tree.key(node)) || isChain(tree.value(node));
        if (mayHideMore && reason.kind !== 'unsetVariable') unsettled.push(node);
        if (!place || namesDefinition(tree, node, at, place.visit)) continue;
        const { visit, outer: around } = place;
        this.misfits.push({ script, node, scope: visit.context.current, at, reason, visit, around });
      }
    }
    return unsettled;
  }

  private noteLooseWord(rule: Rule, script: Script, node: Node): void {
    let words = this.looseWords.get(rule);
    if (!words) this.looseWords.set(rule, (words = new Map()));
    const word = script.tree.value(node);
    if (words.size < MAX_LOOSE_WORDS && !words.has(word)) words.set(word, { script, node, scope: ANY_SCOPE });
  }
}

/** A test of whether a block holds one of some statements, or lies in one. */
function touching(tree: Tree, statements: readonly Node[]): (node: Node) => boolean {
  const sorted = Int32Array.from(statements).sort();
  const inside = new Uint8Array(tree.after(ROOT) / Slot.Width + 1);
  for (const node of statements) inside.fill(1, node / Slot.Width, tree.after(node) / Slot.Width);
  return (node) => inside[node / Slot.Width] === 1 || firstFrom(sorted, node) < tree.after(node);
}

/** A country's tag, or by its spelling a call of a scripted effect or trigger, that this copy of the game lacks. */
function namesDefinition(tree: Tree, node: Node, at: Site['at'], { block, rule }: Visit): boolean {
  const word = at === 'key' ? tree.keyText(node) : tree.valueText(node);
  if (/^(?!AND$|NO[TR]$)[A-Z][A-Z\d]{2}$/.test(word)) return block?.groups.length !== 0 || at === 'value';
  if (rule || at !== 'key' || !(block?.holdsTriggers || block?.holdsEffects)) return false;
  const [first] = tree.children(node);
  const isCall = first === undefined ? /^(yes|no)$/.test(tree.valueText(node)) : /^[A-Z_]+$/.test(tree.keyText(first));
  return /^\d+$/.test(word) || (isCall && /[A-Z]\w*_|_\w*[A-Z]|_effect$|_trigger$/.test(word));
}

/** The places of the `wanted` statements. */
function nest(tree: Tree, visits: Visits, wanted: readonly Node[]): Map<Node, Around> {
  const places = new Map<Node, Around>();
  const sorted = Int32Array.from(wanted).sort();
  const holders: Visit[] = [];
  for (let i = 0; i < visits.length; i++) {
    const { node } = visits.items[i];
    if (firstFrom(sorted, node) < tree.after(node)) holders.push(copyOfVisit(visits.items[i]));
  }
  let outer: Around | undefined;
  for (const visit of holders.sort((a, b) => a.node - b.node)) {
    while (outer && tree.after(outer.visit.node) <= visit.node) outer = outer.outer;
    if (!places.has(visit.node)) places.set(visit.node, (outer = { visit, outer }));
  }
  return places;
}
