/** The checks that are code and not rules. Each game's dialect lists those that it runs. */
import type { GameCheck } from '../../games/dialects';
import type { FactList } from '../../index/name-index';
import type { Script } from '../../index/script';
import type { Project } from '../../project';
import type { Finding } from '../finding';
import type { Report } from '../report';
import { checkBudgets, defineBudgets } from './budgets';
import { checkConstants } from './constants';
import { checkEntities, defineEntities } from './entities';
import { collectEventGraph } from './event-graph';
import { checkEventTargets } from './event-targets';
import { checkEventTiming, checkPreTriggers } from './events';
import { GameScript } from './game-script';
import { checkLogic } from './logic';
import { checkPlanetKillers, checkShipDesigns, definePlanetKillerHooks, defineShipParts } from './ships';
import { checkTechnologies } from './technologies';
import { checkPolicyTexts } from './texts';

interface Steps {
  /** A check that gathers facts from other files runs only when all of them are there. */
  define?: (game: GameScript, facts: FactList) => void;
  collect?: (game: GameScript, facts: FactList) => void;
  check: (game: GameScript, findings: Finding[], report: Report) => void;
}

/** The others share one pass, in `checkLogic`. */
const STEPS: Partial<Record<GameCheck, Steps>> = {
  constants: { check: checkConstants },
  eventTiming: { check: checkEventTiming },
  preTriggers: { check: checkPreTriggers },
  technologies: { check: checkTechnologies },
  policyTexts: { check: checkPolicyTexts },
  shipDesigns: { define: defineShipParts, check: checkShipDesigns },
  planetKillers: { define: definePlanetKillerHooks, check: checkPlanetKillers },
  entities: { define: defineEntities, check: checkEntities },
  budgets: { define: defineBudgets, check: checkBudgets },
  eventTargets: { collect: collectEventGraph, check: checkEventTargets },
};

export function gatherGameFacts(project: Project, script: Script, phase: 'define' | 'collect', facts: FactList): void {
  if (!project.plan.closedWorld) return;
  const game = new GameScript(project, script);
  for (const name of project.dialect.gameChecks) STEPS[name]?.[phase]?.(game, facts);
}

/** `references` and `findings` are those of the walk. */
export function checkGame(
  project: Project,
  script: Script,
  references: Int32Array,
  findings: Finding[],
  report: Report,
): void {
  const game = new GameScript(project, script);
  checkLogic(game, references, findings);
  for (const name of project.dialect.gameChecks) {
    const steps = STEPS[name];
    if (steps && (project.plan.closedWorld || !(steps.define ?? steps.collect))) steps.check(game, findings, report);
  }
}
