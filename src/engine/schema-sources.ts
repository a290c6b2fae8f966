/** Puts the sources of a project's schema in their order: the community's rules, our corrections, dumps, what the game teaches. */
import type { ProjectPlan, Progress } from './base/types';
import { PROFILES } from './games/profiles';
import { learnRules } from './learning/learn';
import { Project } from './resolve/project';
import { loadRules } from './schema/load';
import { RuleSet } from './schema/rule-set';
import { adoptSources, readRuleText, readSources } from './schema/sources';

/** Fills `rules`, unless the plan has none. */
export function* loadSchema(rules: RuleSet, plan: ProjectPlan, learned: string): Generator<void> {
  if (plan.rulesFolder === undefined) return;
  // After learning from the game, the earlier sources have been read already.
  if (rules.files.length === 0) yield* readEarlierSources(rules, plan, plan.rulesFolder);
  yield readRuleText(rules, { origin: 'learned', path: 'learned.cwt', bytes: Buffer.from(learned) });
  yield* loadRules(rules);
}

/**
 * Takes a project of the game alone, scanned, and returns what its script teaches, as CWT. The trees stay with it, as do
 * the texts of the other sources with its rules. Its index is left for the caller to clear.
 */
export function* learnFromGame(files: Project, progress: Progress): Generator<void, string> {
  const { rules: earlier } = files;
  if (files.plan.rulesFolder === undefined) return '';
  yield* readEarlierSources(earlier, files.plan, files.plan.rulesFolder);
  const plan = { ...files.plan, closedWorld: true };
  function* open(learned: string): Generator<void, Project> {
    const rules = new RuleSet(files.names, files.dialect);
    adoptSources(rules, earlier, earlier.statements);
    yield* loadSchema(rules, plan, learned);
    const project = new Project(plan, files.game, rules, files, files.index);
    project.tracker.isRecording = false;
    return project;
  }
  // Until the rules can be read, what the game alone teaches would call most of a mod wrong.
  return earlier.failedReads.isEmpty ? yield* learnRules(open, progress) : '';
}

function readEarlierSources(rules: RuleSet, plan: ProjectPlan, folder: string): Generator<void> {
  const bytes = Buffer.from(PROFILES[plan.game].corrections ?? '');
  const corrections = { origin: 'correction', path: 'corrections.cwt', bytes } as const;
  return readSources(rules, { folder, corrections, ownDumps: plan.dumps });
}
