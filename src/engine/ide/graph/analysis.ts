/** What one definition calls, sets and reads, and roughly what running it costs. */
import { uniqueBy } from '../../base/collections';
import type { Definition } from '../../model/definitions';
import { inlineCallsIn, templateIdOf } from '../../model/inline-calls';
import { Statement } from '../../model/statement';
import { kindOf, symbolKey } from '../../model/symbol';
import { type Role, type ScriptUse, contentsOf, isCalled } from '../../model/uses';
import type { Project } from '../../resolve/project';
import type { Visit } from '../../resolve/visits';
import type { Node } from '../../syntax/tree';
import { type Line, lineOf } from '../answer';
import { labelOf } from './definition-graph';

const widestRange = ({ dialect }: Project): Cost['traversalRange'] => dialect.vocabulary.widestRange ?? 'unknown';

export function relativeWeights(project: Project): Record<string, number> {
  return { [widestRange(project)]: 100, unboundedWhile: 60, nested: 40, country: 30, local: 5 };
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
  traversalRange: 'galaxy' | 'world' | 'unknown' | 'country' | 'local' | 'unboundedWhile';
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

export function relationOf(role: Role, targetType: string): string {
  if (role !== 'call') return role === 'write' ? 'sets_state' : 'reads_state';
  return targetType === 'on_action' ? 'fires_on_action' : `calls_${targetType}`;
}

export class Analysis {
  readonly frequency: string;
  readonly calls: ScriptUse[];
  readonly costs: Cost[] = [];
  private readonly uses: ScriptUse[];
  private readonly loops = new Map<Node, Cost>();

  constructor(
    private readonly project: Project,
    readonly definition: Definition,
  ) {
    const { uses, visits } = contentsOf(project, definition);
    this.uses = uses;
    this.calls = uses.filter(({ role }) => role === 'call');
    this.frequency = this.howOften();
    // An outer loop must be known before those in it.
    for (const visit of visits.sort((a, b) => a.node - b.node)) if (visit.block) this.noteCost(visit);
  }

  weightAround({ statement }: ScriptUse): number {
    const path = this.definition.statement.pathTo(statement);
    return path.reduce((sum, { node }) => sum + (this.loops.get(node)?.amplification ?? 0), 0);
  }

  relations(): Relation[] {
    const { project, definition } = this;
    const { file } = definition;
    const source = { sourceId: definition.id, sourceType: definition.type };
    const state = this.uses.filter(({ set }) => project.rules.sets.find(set)?.kind === 'value');
    const found = [...this.calls, ...state].map((use): Relation => {
      const targetType = kindOf(project, use.set);
      const clears = use.role !== 'call' && /^(remove|clr|clear)_/i.test(use.statement.keyText);
      return {
        relationType: clears ? 'clears_state' : relationOf(use.role, targetType),
        ...source,
        targetId: project.names.text(use.name),
        targetType,
        via: labelOf(use) || undefined,
        delay: targetType === 'event' ? this.delayOf(use) : undefined,
        ...lineOf(project, use.statement),
      };
    });
    const expanded = inlineCallsIn(project, file, definition).map(({ name, template, node }) => ({
      relationType: 'expands_inline_script',
      ...source,
      targetId: template ? templateIdOf(project, template) : project.names.text(name),
      targetType: 'inline_script',
      ...lineOf(project, { file, start: project.tree(file).start(node) }),
    }));
    return uniqueBy<Relation>([...found, ...expanded], (each) => `${each.relationType} ${each.targetId} ${each.via}`);
  }

  issues(): Issue[] {
    const { project, definition } = this;
    const issues: Issue[] = [];
    const add = (kind: string, { file, line }: Line, subject: string, what: string): void => {
      const severity = kind === 'delayed_self_loop' ? 'info' : 'warning';
      issues.push({ kind, severity, definitionId: definition.id, subject, message: `${subject} ${what}.`, file, line });
    };
    for (const cost of this.costs) {
      const { name, traversalRange, nestingDepth } = cost;
      if (traversalRange === 'unboundedWhile')
        add('potential_unbounded_loop', cost, name, 'has no count, so it ends only if its body makes its limit false');
      else if (traversalRange !== 'local' && nestingDepth > 0)
        add(
          'nested_global_iteration',
          cost,
          name,
          'goes through the whole game once for each turn of the loop around it',
        );
    }
    for (const call of this.calls) {
      const [subject, line] = [project.names.text(call.name), lineOf(project, call.statement)];
      const wanted = this.missedSubtype(call);
      if (wanted) add('event_scope_type_mismatch', line, subject, `is fired as ${wanted}, and is of another kind`);
      if (symbolKey(project, call) !== symbolKey(project, definition)) continue;
      const delay = this.delayOf(call);
      if (delay) add('delayed_self_loop', line, subject, `fires itself again after ${delay}`);
      else add('recursive_call', line, subject, 'calls itself with no delay');
    }
    return issues;
  }

  /** The subtype that a call asks for, when its target exists and fits no overload. */
  private missedSubtype({ name, visit, statement, inValue, resolved }: ScriptUse): string | undefined {
    const { names, index } = this.project;
    const wanted = inValue && resolved ? visit?.rule?.value.set : undefined;
    const overloads = visit?.block?.literal(names.id(statement.keyText))?.leaves.map(({ value }) => value.set) ?? [];
    const fits = [wanted, ...overloads].some((set) => set && (!set.base || index.has(set.id, names.fold(name))));
    return fits ? undefined : wanted?.label;
  }

  private noteCost({ node, rule, context, inner }: Visit): void {
    const statement = new Statement(this.definition.statement.script, node);
    if (!statement.isBlock) return;
    const name = statement.keyText.toLowerCase();
    const isLoop = LOOP.test(name);
    if (!isLoop && !(ITERATOR.test(name) && rule?.pushScope !== undefined)) return;
    const scope = this.project.rules.scopes.name((inner ?? context).current);
    const isOpen = name.startsWith('while') && statement.valueAt('count') === undefined;
    // An iterator that works from any scope has the whole game to go through.
    const isGlobal = !isLoop && rule?.scopes === undefined;
    const reach = !isGlobal ? 'local' : scope === 'country' ? 'country' : widestRange(this.project);
    const traversalRange = isOpen ? 'unboundedWhile' : reach;
    const path = this.definition.statement.pathTo(statement);
    const nestingDepth = path.filter((step) => this.loops.has(step.node)).length;
    const weights = relativeWeights(this.project);
    const cost: Cost = {
      definitionId: this.definition.id,
      kind: isLoop ? 'loop' : 'iteration',
      name,
      scope,
      phase: path.length > 1 ? path[0].keyText : 'body',
      nestingDepth,
      frequency: this.frequency,
      traversalRange,
      amplification: weights[traversalRange] + nestingDepth * weights.nested,
      ...lineOf(this.project, statement),
    };
    this.costs.push(cost);
    this.loops.set(node, cost);
  }

  private howOften(): string {
    const { type, id, set, statement } = this.definition;
    if (type === 'event') {
      const { pollsEvents } = this.project.dialect.vocabulary;
      if (pollsEvents === false || statement.valueAt('is_triggered_only') === 'yes') return 'on_call';
      return pollsEvents ? 'polled' : 'unknown';
    }
    if (type.startsWith('on_action'))
      return /daily|weekly|monthly|quarterly|yearly|decade/.exec(id)?.[0] ?? 'on_action';
    return isCalled(this.project, set) ? 'on_call' : 'unknown';
  }

  private delayOf({ statement }: ScriptUse): string | undefined {
    const call = this.definition.statement.pathTo(statement).at(-2);
    const units = ['hours', 'days', 'months', 'years'].filter((unit) => call?.valueAt(unit) !== undefined);
    return units.map((unit) => `${call?.valueAt(unit)} ${unit}`).join(', ') || undefined;
  }
}
