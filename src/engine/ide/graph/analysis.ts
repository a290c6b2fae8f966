/** What one definition calls, sets and reads, and roughly what running it costs. */
import { kindOf } from '../../model/symbol';
import type { Project } from '../../resolve/project';
import type { Visit } from '../../resolve/walk';
import { keyOf } from '../../syntax/reading';
import { Kind, NO_NODE, type Node, type Tree } from '../../syntax/tree';
import { lineAt, uniqueBy } from '../lookup/answer';
import { isSure } from './definition-graph';
import { callsIn, templateIdOf } from './inline';
import { isWrite, labelOf, pathTo, read, symbolKey, type Definition, type Reading, type Use } from './uses';

export const RELATIVE_WEIGHTS = { galaxy: 100, unboundedWhile: 60, nested: 40, country: 30, local: 5 };

interface Line {
  file: string;
  line: number;
}

export interface Cost extends Line {
  definitionId: string;
  kind: 'iteration' | 'loop';
  name: string;
  scope: string;
  /** The field of the definition that holds it, such as `trigger`. */
  phase: string;
  /** How many other iterations and loops are around it. */
  nestingDepth: number;
  frequency: string;
  traversalRange: 'galaxy' | 'country' | 'local' | 'unboundedWhile';
  amplification: number;
}

export interface Relation extends Line {
  relationType: string;
  sourceId: string;
  sourceType: string;
  targetId: string;
  targetType: string;
  /** The keys that lead to it. */
  via?: string;
  delay?: string;
}

export interface Issue extends Line {
  kind: string;
  severity: 'warning' | 'info';
  definitionId: string;
  subject: string;
  message: string;
}

const ITERATOR = /^(any|every|random|all|ordered|count)_/;
const LOOP = /^(while|while_loop_effect|for_loop_effect|for_each_loop|for_each_scope_loop)$/;
export const CALLS: Record<string, string | undefined> = {
  event: 'calls_event',
  on_action: 'fires_on_action',
  scripted_effect: 'calls_scripted_effect',
  scripted_trigger: 'calls_scripted_trigger',
  script_value: 'calls_script_value',
};

export class Analysis {
  readonly id: string;
  readonly frequency: string;
  readonly calls: Use[];
  readonly costs: Cost[] = [];
  private readonly reading: Reading;
  private readonly tree: Tree;
  private readonly loops = new Map<Node, Cost>();

  constructor(
    private readonly project: Project,
    private readonly definition: Definition,
  ) {
    this.id = project.names.text(definition.symbol.name);
    this.reading = read(project, definition);
    this.tree = this.reading.tree;
    this.frequency = this.howOften();
    this.calls = this.reading.uses.filter(
      (use) => CALLS[kindOf(project, use.set)] && isSure(project, use) && use.node !== definition.instance.nameNode,
    );
    for (const visit of this.reading.visits) if (visit.block && this.tree.hasBody(visit.node)) this.noteCost(visit);
  }

  weightAround(node: Node): number {
    return this.pathTo(node).reduce((sum, step) => sum + (this.loops.get(step)?.amplification ?? 0), 0);
  }

  relations(): Relation[] {
    const { project, definition, tree } = this;
    const { file, instance } = definition;
    const source = { sourceId: this.id, sourceType: instance.type.name };
    const state = this.reading.uses.filter(({ set }) => project.rules.sets.find(set)?.kind === 'value');
    const found = [...this.calls, ...state].map((use): Relation => {
      const targetType = kindOf(project, use.set);
      const isCleared = /^(remove|clr|clear)_/.test(keyOf(tree, use.node));
      return {
        relationType: CALLS[targetType] ?? (isCleared ? 'clears_state' : isWrite(use) ? 'sets_state' : 'reads_state'),
        ...source,
        targetId: project.names.text(use.name),
        targetType,
        via: labelOf(tree, instance.node, use) || undefined,
        delay: targetType === 'event' ? this.delayOf(use) : undefined,
        ...this.lineOf(use.node),
      };
    });
    const expanded = callsIn(project, file, definition).map(({ name, template, node }) => ({
      relationType: 'expands_inline_script',
      ...source,
      targetId: template ? templateIdOf(project, template) : project.names.text(name),
      targetType: 'inline_script',
      file: file.absolute,
      line: lineAt(project, file, project.tree(file).start(node)),
    }));
    return uniqueBy<Relation>(
      [...found, ...expanded],
      ({ relationType, targetId, via }) => `${relationType} ${targetId} ${via}`,
    );
  }

  issues(): Issue[] {
    const { names, index } = this.project;
    const issues: Issue[] = [];
    const add = (kind: string, severity: Issue['severity'], node: Node, subject: string, message: string): void =>
      void issues.push({ kind, severity, definitionId: this.id, subject, message, ...this.lineOf(node) });
    for (const [node, { name, traversalRange, nestingDepth }] of this.loops) {
      if (traversalRange === 'unboundedWhile')
        add(
          'potential_unbounded_loop',
          'warning',
          node,
          name,
          `${name} has no count, so it ends only if its body makes its limit false.`,
        );
      else if (traversalRange !== 'local' && nestingDepth > 0)
        add(
          'nested_global_iteration',
          'warning',
          node,
          name,
          `${name} goes through the whole game once for each turn of the loop around it.`,
        );
    }
    for (const call of this.calls) {
      const subject = names.text(call.name);
      const wanted = call.inValue ? call.visit?.rule?.value.set : undefined;
      const isFitting = (set = wanted): boolean => !set?.base || index.has(set.id, names.fold(call.name));
      const overloads =
        call.visit?.block?.literal(this.tree.key(call.node))?.leaves.filter(({ value }) => value.set) ?? [];
      if (
        wanted?.base &&
        index.has(call.set, names.fold(call.name)) &&
        !isFitting() &&
        !overloads.some(({ value }) => isFitting(value.set))
      ) {
        add(
          'event_scope_type_mismatch',
          'warning',
          call.node,
          subject,
          `${subject} is fired as ${wanted.label}, and is of another kind.`,
        );
      }
      if (symbolKey(this.project, call) !== symbolKey(this.project, this.definition.symbol)) continue;
      const delay = this.delayOf(call);
      if (delay) add('delayed_self_loop', 'info', call.node, subject, `${subject} fires itself again after ${delay}.`);
      else add('recursive_call', 'warning', call.node, subject, `${subject} calls itself with no delay.`);
    }
    return issues;
  }

  private noteCost({ node, rule, context, inner }: Visit): void {
    const { tree } = this;
    const name = keyOf(tree, node);
    const isLoop = LOOP.test(name);
    if (!isLoop && !(ITERATOR.test(name) && rule?.pushScope !== undefined)) return;
    const scope = this.project.rules.scopes.name((inner ?? context).current);
    const isOpen = name.startsWith('while') && this.field(node, 'count') === undefined;
    // An iterator that works from any scope has the whole game to go through.
    const isGlobal = !isLoop && rule?.scopes === undefined;
    const traversalRange = isOpen
      ? 'unboundedWhile'
      : isGlobal
        ? scope === 'country'
          ? 'country'
          : 'galaxy'
        : 'local';
    const path = this.pathTo(node);
    const nestingDepth = path.filter((step) => this.loops.has(step)).length;
    const cost: Cost = {
      definitionId: this.id,
      kind: isLoop ? 'loop' : 'iteration',
      name,
      scope,
      phase: path.length > 1 ? tree.keyText(path[0]) : 'body',
      nestingDepth,
      frequency: this.frequency,
      traversalRange,
      amplification: RELATIVE_WEIGHTS[traversalRange] + nestingDepth * RELATIVE_WEIGHTS.nested,
      ...this.lineOf(node),
    };
    this.costs.push(cost);
    this.loops.set(node, cost);
  }

  private howOften(): string {
    const { type, node } = this.definition.instance;
    if (type.name === 'event') return this.field(node, 'is_triggered_only') === 'yes' ? 'on_call' : 'polled';
    if (type.name.startsWith('on_action'))
      return /daily|weekly|monthly|quarterly|yearly|decade/.exec(this.id)?.[0] ?? 'on_action';
    return CALLS[type.name] ? 'on_call' : 'unknown';
  }

  private delayOf({ node }: Use): string | undefined {
    const call = this.pathTo(node).at(-2);
    const units = ['hours', 'days', 'months', 'years'].filter(
      (unit) => call !== undefined && this.field(call, unit) !== undefined,
    );
    return units.map((unit) => `${this.field(call as Node, unit)} ${unit}`).join(', ') || undefined;
  }

  private field(block: Node, key: string): string | undefined {
    const leaf = this.tree.find(block, this.project.names.id(key), Kind.Leaf);
    return leaf === NO_NODE ? undefined : this.tree.valueText(leaf);
  }

  private pathTo(node: Node): Node[] {
    return pathTo(this.tree, this.definition.instance.node, node);
  }

  private lineOf(node: Node): Line {
    const { file } = this.definition;
    return { file: file.absolute, line: lineAt(this.project, file, this.project.script(file).offsetOf(node)) };
  }
}
