/** Limits that come from the game's defines, which mods change: railway levels, the size of a division, civic points. */
import type { Memo } from '../db/dependency-tracker';
import { Fact, type FactList } from '../db/name-index';
import { whoWins } from '../db/overrides';
import { Phase } from '../db/summary';
import type { Field } from '../schema/field';
import { wordsAt } from '../syntax/reading';
import type { SourceFile } from '../vfs/source-file';
import type { Project } from './project';

/** Defines are Lua in some games and script in others. This finds a comment or a whole number's assignment in either. */
const ASSIGNMENT = /--\[\[.*?\]\]|(?:--|#)[^\r\n]*|\b([A-Z][A-Z_]*)\s*=\s*(\d+)/gs;
const MAX_DETAIL = 2 ** 31 - 1;

/** The value in the unchanged game, for a define that the rules take a limit from. */
function usualValue({ rules }: Project, define: string): string | undefined {
  return rules.section('limit_defines').flatMap(({ file, node }) => wordsAt(file.tree, node, define))[0];
}

function assignmentsIn(project: Project, file: SourceFile): { define: string; value: number; offset: number }[] {
  const text = project.workspace.content(file).bytes.toString('latin1');
  return Array.from(text.matchAll(ASSIGNMENT))
    .filter(([, define]) => define && usualValue(project, define) !== undefined)
    .map((match) => ({ define: match[1], value: Number(match[2]), offset: match.index }));
}

export function defineLimits(project: Project, file: SourceFile, facts: FactList): void {
  if (project.rules.section('limit_defines').length === 0) return;
  for (const { define, value, offset } of assignmentsIn(project, file))
    facts.add(project.sets.define, project.names.id(define), offset, Math.min(value, MAX_DETAIL));
}

export class Defines {
  private readonly limits = new Map<string, Memo<number>>();

  constructor(private readonly project: Project) {}

  maxOf({ max, maxFrom }: Field): number {
    if (maxFrom === undefined) return max;
    return Number.isFinite(max) ? Math.max(max, this.limit(maxFrom)) : this.limit(maxFrom);
  }

  /** A range such as -6 to 6 is that of a change, and widens at both ends. */
  minOf(field: Field): number {
    return field.maxFrom !== undefined && field.min === -field.max ? -this.maxOf(field) : field.min;
  }

  /** Takes a product of defines and an offset, such as `WIDTH*HEIGHT` or `WIDTH-1`. */
  limit(expression: string): number {
    return this.project.tracker.memo(this.limits, expression, () => {
      const [product, offset = 0] = expression.split(/(?=[+-])/);
      return product.split('*').reduce((total, define) => total * this.valueOf(define), 1) + Number(offset);
    });
  }

  private valueOf(define: string): number {
    const { project } = this;
    const name = project.names.id(define);
    const candidates = project.definers(project.sets.define, name).map((file) => ({ file, start: 0 }));
    const file = whoWins(project, name, candidates).ranked.at(0)?.file;
    const facts = file ? project.summary(file).facts[Phase.Define] : [];
    for (let i = facts.length - Fact.Width; i >= 0; i -= Fact.Width)
      if (facts[i + Fact.Set] === project.sets.define && facts[i + Fact.Name] === name) return facts[i + Fact.Detail];
    return Number(usualValue(project, define) ?? Infinity);
  }
}
