/** What each phase does with a file. This is where the layers of the engine are put together. */
import { check } from './check';
import { type Analysis, Scheduler } from './db/scheduler';
import { Phase } from './db/summary';
import { PROFILES } from './games/profiles';
import { linkFile } from './lints/flow/link';
import { Linter } from './lints/linter';
import { Results } from './lints/results';
import { faultsOfUnloaded } from './lints/unloaded';
import { forgetHidden, namesHiddenIn } from './model/dropped';
import { Flow } from './model/flow/flow';
import { collect } from './resolve/collect';
import { define } from './resolve/define';
import type { Project } from './resolve/project';
import { defineSelections } from './shaders/selections';
import type { SourceFile } from './vfs/source-file';

/** A project, the work that it has pending, and the diagnostics that this has given. */
export interface Pipeline {
  project: Project;
  scheduler: Scheduler;
  results: Results;
}

export function pipelineOf(project: Project): Pipeline {
  const results = new Results(project, () => faultsOfUnloaded(project));
  return { project, results, scheduler: new Scheduler(project, analysisOf(project), results) };
}

function analysisOf(project: Project): Analysis {
  const linter = new Linter(project, PROFILES[project.plan.game].lints);
  const hasScript = (file: SourceFile): boolean =>
    file.kind === 'script' && !project.isInlineScript(file) && !project.isBlank(file);
  /** Reused from file to file, until any other phase runs. */
  let flow: Flow | undefined;
  return {
    run(phase, file, facts) {
      if (phase === Phase.Link) return linkFile((flow ??= new Flow(project)), file);
      flow = undefined;
      if (phase === Phase.Check) return check(project, linter, file, facts);
      if (phase === Phase.Define) project.forgetExpansion(file);
      (phase === Phase.Define ? define : collect)(project, file, facts);
      if (phase === Phase.Collect && file.kind === 'localisation' && file.layer.origin === 'vanilla')
        linter.learnFromTexts(file, facts);
      if (!hasScript(file)) return;
      if (phase === Phase.Define) defineSelections(project, file, facts);
      else linter.gatherFacts(project.script(file), facts);
    },
    isBlank: (file) => project.isBlank(file),
    forgetFile(file) {
      project.forgetFile(file);
      forgetHidden(project, file);
    },
    namesHiddenIn: (file) => namesHiddenIn(project, file),
    forgetFrom(phase) {
      flow = undefined;
      project.forgetFrom(phase);
    },
  };
}
