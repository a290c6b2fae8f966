/** Puts the sources of a project's schema in their order: the community's rules, our corrections, dumps, what the game teaches. */
import type { Names } from './base/names';
import type { ProjectPlan, Progress } from './base/types';
import { PROFILES } from './games/profiles';
import { learnRules } from './learning/learn';
import { Project } from './resolve/project';
import { loadRules } from './schema/load';
import { RuleSet } from './schema/rule-set';

/** Fills `rules`, unless the plan has none. */
export function* loadSchema(rules: RuleSet, plan: ProjectPlan, learned: string): Generator<void> {
  const { corrections = '' } = PROFILES[plan.game];
  if (plan.rulesFolder === undefined) return;
  yield* loadRules(
    rules,
    plan.rulesFolder,
    [
      { origin: 'correction', path: 'corrections.cwt', bytes: Buffer.from(corrections) },
      { origin: 'learned', path: 'learned.cwt', bytes: Buffer.from(learned) },
    ],
    plan.dumps,
  );
}

/** Takes the plan of a game alone, and returns what its script teaches, as CWT. */
export function* learnFromGame(gamePlan: ProjectPlan, names: Names, progress: Progress): Generator<void, string> {
  if (gamePlan.rulesFolder === undefined) return '';
  const plan = { ...gamePlan, closedWorld: true };
  const { game, dialect } = PROFILES[plan.game];
  function* open(learned: string, earlier?: Project): Generator<void, Project> {
    const rules = new RuleSet(names, dialect);
    yield* loadSchema(rules, plan, learned);
    return new Project(plan, game, rules, earlier ?? ((): void => {}));
  }
  const project = yield* open('');
  yield* project.workspace.scan();
  return yield* learnRules(project, open, progress);
}
