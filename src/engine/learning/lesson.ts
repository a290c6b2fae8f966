import type { Name } from '../base/names';
import type { Project } from '../resolve/project';
import { familyOf, pathOf } from '../schema/amendments';
import type { RuleSource } from '../schema/options';
import type { Rule } from '../schema/rule';
import type { CallingScopes, Evidence, Misfit } from './evidence';
import { GameFacts } from './game-facts';
import { RuleWriter, type DraftRule } from './rule-writer';
import type { Example } from './samples';
import { ShapeInference } from './shapes';

/** What the parts of one round of learning share. */
export class Lesson {
  readonly writer: RuleWriter;
  readonly shapes: ShapeInference;
  private readonly paths = new Map<RuleSource, string>();
  private readonly families = new Map<RuleSource, string>();

  constructor(
    readonly project: Project,
    readonly evidence: Evidence,
    private readonly memory: LearnerMemory,
  ) {
    this.writer = new RuleWriter(project, memory.setNames);
    this.shapes = new ShapeInference(project, this.writer, memory.facts);
    const uses = new Map<string, number>();
    for (const { source, uses: count } of evidence.used) {
      if (source) uses.set(this.pathOf(source), (uses.get(this.pathOf(source)) ?? 0) + count);
    }
    for (const [path, count] of uses) memory.uses.set(path, Math.max(count, memory.uses.get(path) ?? 0));
  }

  /** How many statements of the game a rule and its overloads were chosen for. */
  usesOf(rule: Rule): number {
    return (rule.source && this.memory.uses.get(this.pathOf(rule.source))) ?? rule.uses;
  }

  /** Where the block that a statement stands in is written. */
  pathAround({ owner }: Misfit): string | undefined {
    const source = owner?.bodySource;
    if (!source) return undefined;
    let family = this.families.get(source);
    if (family === undefined) this.families.set(source, (family = familyOf(this.pathOf(source))));
    return family;
  }

  /** Adds a rule beside the one that a statement was taken for, and under the same key. */
  addBeside(rule: Rule, { script: { tree }, node }: Example, draft: Omit<DraftRule, 'key'>): void {
    const { source } = rule;
    if (!source) {
      const key = tree.keyText(node);
      if (this.project.rules.group('modifier').literals.has(tree.key(node)))
        this.writer.add('', [{ ...draft, key: `alias[modifier:${key}]` }]);
      return;
    }
    const path = this.pathOf(source).split(' ').slice(0, -1).join(' ');
    if (path === 'modifiers' || path.startsWith('types ')) return;
    const key = source.file.tree.keyText(source.node) || undefined;
    this.writer.add(familyOf(path), [{ ...draft, key }]);
  }

  private pathOf(source: RuleSource): string {
    let path = this.paths.get(source);
    if (path === undefined) this.paths.set(source, (path = pathOf(source)));
    return path;
  }
}

/** What lasts from round to round. */
export class LearnerMemory {
  readonly facts = new GameFacts();
  readonly setNames = new Set<string>();
  readonly savedScopes = new Set<Name>();
  readonly callingScopes: CallingScopes = new Map();
  /** By the path of a rule. Later rounds walk only a part of the game, so the highest count stands. */
  readonly uses = new Map<string, number>();
}
