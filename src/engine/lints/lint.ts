/** The checks that are code and not rules. Each game's profile lists those that it runs. */
import type { FactList } from '../db/name-index';
import type { Script } from '../expand/script';
import type { Finding } from '../resolve/finding';
import type { Project } from '../resolve/project';
import { GameScript } from './game-script';
import { checkLogic } from './logic';
import type { Report } from './report';

export interface Lint {
  /** A check that gathers facts from other files runs only when all of them are there. */
  define?: (game: GameScript, facts: FactList) => void;
  collect?: (game: GameScript, facts: FactList) => void;
  check: (game: GameScript, findings: Finding[], report: Report) => void;
}

export function gatherLintFacts(
  project: Project,
  lints: readonly Lint[],
  script: Script,
  phase: 'define' | 'collect',
  facts: FactList,
): void {
  if (!project.plan.closedWorld) return;
  const game = new GameScript(project, script);
  for (const lint of lints) lint[phase]?.(game, facts);
}

/** `references` and `findings` are those of the walk. */
export function runLints(
  project: Project,
  lints: readonly Lint[],
  script: Script,
  references: Int32Array,
  findings: Finding[],
  report: Report,
): void {
  const game = new GameScript(project, script);
  checkLogic(game, references, findings);
  for (const lint of lints) {
    if (project.plan.closedWorld || !(lint.define ?? lint.collect)) lint.check(game, findings, report);
  }
}
