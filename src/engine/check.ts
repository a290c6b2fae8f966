/** The Check phase, in two steps: a file is resolved against the rules, which gives its references, and then linted. */
import type { Diagnostic } from './base/types';
import { Reference, type FactList } from './db/name-index';
import { Phase } from './db/summary';
import type { Script } from './expand/script';
import { reportCallFaults, reportExpansionProblems } from './lints/calls';
import { show } from './lints/diagnostic';
import { reportDroppedUses } from './lints/dropped';
import type { Linter } from './lints/linter';
import { capped } from './lints/lists';
import { checkLocalisation } from './lints/localisation/check';
import { Report } from './lints/report';
import { checkRuleFile } from './lints/rule-files/check';
import { unreadableRuleFile } from './lints/rule-files/unreadable';
import { isHidden } from './lints/suppression';
import { notChecked, syntaxError } from './lints/whole-file';
import { extractFlow, hasFlow } from './model/flow/extract';
import { type CallFaults, resolveCalls } from './resolve/calls';
import { misspeltArguments } from './resolve/misspelt-arguments';
import type { Project } from './resolve/project';
import { Walker } from './resolve/walker';
import { checkShader } from './shaders/check';
import type { SourceFile } from './vfs/source-file';

const FILE_START = { start: 0, end: 0 };

interface Resolved {
  walker: Walker;
  /** The references that the script itself spells out, with sites in place of offsets. */
  direct: Int32Array;
  calls: CallFaults;
  /** Also those that the arguments of calls make. */
  references: Int32Array;
}

export function check(project: Project, linter: Linter, file: SourceFile, facts: FactList): void {
  const report = new Report(project, file);
  const { problem: detail } = project.workspace.content(file);
  const summary = project.summary(file);
  // The files of the game and of dependencies are only resolved.
  const isLinted = project.isReported(file);
  if (detail && file.kind === 'rules') report.add(unreadableRuleFile, FILE_START, { detail });
  else if (detail) report.add(notChecked, FILE_START, { why: 'unreadable', detail }, { severity: 'error' });
  else if (file.kind === 'rules') summary.references = checkRuleFile(project, file, report);
  else if (file.kind === 'localisation')
    summary.references = checkLocalisation(project, file, report, isLinted ? linter.lints : []);
  else if (file.kind === 'table' && isLinted)
    for (const lint of linter.lints) lint.checkTable?.({ project, file, report });
  else if (file.kind === 'shader' && isLinted) checkShader(project, file, report);
  else if (file.kind === 'script') {
    const script = project.script(file);
    const resolved = resolveScript(project, script);
    if (resolved) summary.references = resolved.references;
    if (resolved) extractFlow(project, script, project.visits, resolved.direct, facts);
    if (isLinted) lintScript(project, linter, script, resolved, report);
    else if (resolved) reportDroppedUses(project, script, resolved.walker.findings, report);
  }
  linter.gatherUses(summary.references, facts);
  // Of a lower layer's file, only what the mod drops from beneath it is reported.
  if (isLinted || (!detail && file.kind === 'script' && report.size > 0)) summary.reported = report.finish();
  if (isLinted) summary.unchecked = report.unchecked;
}

/** What a script gets whatever the rules and the game may say. */
export function syntaxErrorsIn(project: Project, file: SourceFile): Diagnostic[] {
  const report = new Report(project, file);
  for (const problem of project.tree(file).problems) report.addParserProblem(syntaxError, problem);
  const shown = isHidden(project.plan.settings, file, syntaxError.code) ? [] : report.finish();
  return capped(shown.filter(({ suppressed }) => !suppressed).map(show));
}

/** Undefined for a script that says nothing by itself. */
function resolveScript(project: Project, script: Script): Resolved | undefined {
  const { file, tree } = script;
  const instances = project.instances(file);
  // Large mods take many of the game's files away with a lone comment.
  if (project.isInlineScript(file) || (tree.isEmpty && instances.length === 0)) return undefined;
  const matcher = project.matcher(Phase.Check);
  matcher.references.length = project.visits.length = 0;
  const visits = hasFlow(script) ? project.visits : undefined;
  const walker = new Walker(project, script, matcher, { visits, skipsNumbers: true });
  for (let i = 0; i < instances.length; i++) walker.instance(instances[i]);
  const direct = matcher.references.cut();
  matcher.references.pushAll(direct);
  // Of the newer games, only a mod's own definitions are followed.
  const { checksCalls, jomini } = project.dialect;
  const calls =
    checksCalls && (!jomini || file.layer.origin === 'workspace')
      ? resolveCalls(project, script, direct)
      : { faulty: [] };
  return { walker, direct, calls, references: withOffsets(script, matcher.references.cut()) };
}

function lintScript(
  project: Project,
  linter: Linter,
  script: Script,
  resolved: Resolved | undefined,
  report: Report,
): void {
  for (const problem of script.tree.problems) report.addParserProblem(syntaxError, problem);
  reportExpansionProblems(script, report);
  if (!resolved) return;
  const { walker, direct, calls } = resolved;
  if (walker.budget < 0) report.add(notChecked, FILE_START, { why: 'overloads' });
  const slips = misspeltArguments(project, script, direct, calls);
  linter.check(script, walker.findings.concat(slips), direct, report);
  reportCallFaults(project, script, calls, report);
  report.unchecked += walker.unchecked + script.uncheckedCalls;
}

/** Turns the sites of the walk's references into offsets. */
function withOffsets(script: Script, references: Int32Array): Int32Array {
  for (let i: number = Reference.Offset; i < references.length; i += Reference.Width) {
    references[i] = script.offsetOf(references[i] >> 1, (references[i] & 1) === 1);
  }
  return references;
}
