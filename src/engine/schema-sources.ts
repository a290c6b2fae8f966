/** Puts the sources of a project's schema in their order: the community's rules, our corrections, dumps, what the game teaches. */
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
  yield* loadRules(rules, {
    folder: plan.rulesFolder,
    later: [
      { origin: 'correction', path: 'corrections.cwt', bytes: Buffer.from(corrections) },
      { origin: 'learned', path: 'learned.cwt', bytes: Buffer.from(learned) },
    ],
    ownDumps: plan.dumps,
  });
}

/**
 * Takes a project of the game alone, scanned, and returns what its script teaches, as CWT. The trees stay with it, and
 * its index is left for the caller to clear.
 */
export function* learnFromGame(files: Project, progress: Progress): Generator<void, string> {
  if (files.plan.rulesFolder === undefined) return '';
  const plan = { ...files.plan, closedWorld: true };
  function* open(learned: string): Generator<void, Project> {
    const rules = new RuleSet(files.names, files.dialect);
    yield* loadSchema(rules, plan, learned);
    const project = new Project(plan, files.game, rules, files, files.index);
    project.tracker.isRecording = false;
    return project;
  }
  const project = yield* open('');
  // Until the rules can be read, what the game alone teaches would call most of a mod wrong.
  return project.rules.failedReads.isEmpty ? yield* learnRules(project, open, progress) : '';
}
