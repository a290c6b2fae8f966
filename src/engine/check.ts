/** The last phase: everything that is reported about one file. */
import { Reference, type FactList } from './db/name-index';
import { Phase } from './db/summary';
import type { Expansion, Script } from './expand/script';
import { reportCallFaults } from './lints/call-arguments';
import { checkDefinitions, checkReferencedTexts, collectUses } from './lints/definitions';
import { type Lint, runLints } from './lints/lint';
import { checkLocalisation } from './lints/localisation/check';
import { foldOmissions } from './lints/omissions';
import { Report } from './lints/report';
import { checkRuleFile } from './lints/rule-files/check';
import { resolveCalls } from './resolve/calls';
import type { Project } from './resolve/project';
import { Walker } from './resolve/walker';
import { checkShader } from './shaders/check';
import type { SourceFile } from './vfs/source-file';

export function check(project: Project, lints: readonly Lint[], file: SourceFile, facts: FactList): void {
  const report = new Report(project, file);
  const { problem } = project.workspace.content(file);
  const summary = project.summary(file);
  const skipped = file.kind === 'rules' ? 'CW600' : 'CW277';
  if (problem) report.add(skipped, { start: 0, end: 0 }, () => `This file was not checked: ${problem}`, 'error');
  else if (file.kind === 'rules') summary.references = checkRuleFile(project, file, report);
  else if (file.kind === 'script') checkScript(project, lints, project.script(file), report);
  else if (file.kind === 'localisation') summary.references = checkLocalisation(project, file, report);
  else if (file.kind === 'shader' && project.isReported(file)) checkShader(project, file, report);
  collectUses(project, summary.references, facts);
  if (!project.isReported(file)) return;
  summary.reported = report.finish();
  summary.unchecked = report.unchecked;
}

function checkScript(project: Project, lints: readonly Lint[], script: Script, report: Report): void {
  const { file, tree, expansions } = script;
  tree.problems.forEach((problem) => report.add('CW001', problem, () => problem.message));
  expansions.forEach((expansion) => reportExpansion(expansion, report));
  const instances = project.instances(file);
  // Large mods take many of the game's files away with a lone comment.
  if (project.isInlineScript(file) || (tree.isEmpty && instances.length === 0)) return;
  const matcher = project.matcher(Phase.Check);
  matcher.references.length = 0;
  const walker = new Walker(project, script, matcher);
  for (let i = 0; i < instances.length; i++) walker.instance(instances[i]);
  if (walker.budget < 0) {
    report.add(
      'CW277',
      { start: 0, end: 0 },
      () => 'This file nests too many overloaded blocks, so some were not compared',
    );
  }
  const direct = matcher.references.cut();
  if (project.isReported(file)) {
    const findings = foldOmissions(tree, walker.findings);
    checkDefinitions(project, script, findings);
    if (project.plan.closedWorld) checkReferencedTexts(project, direct, findings);
    runLints(project, lints, script, direct, findings, report);
    report.addFindings(script, findings);
  }
  report.unchecked += walker.unchecked + script.uncheckedCalls;

  matcher.references.pushAll(direct);
  if (project.dialect.checksCalls) reportCallFaults(project, script, resolveCalls(project, script, direct), report);
  project.summary(file).references = withOffsets(script, matcher.references.cut());
}

function reportExpansion({ start, problem }: Expansion, report: Report): void {
  if (problem) report.add('CW274', { start, end: start + 'inline_script'.length }, () => problem);
}

/** Turns the sites of the walk's references into offsets. */
function withOffsets(script: Script, references: Int32Array): Int32Array {
  for (let i: number = Reference.Offset; i < references.length; i += Reference.Width) {
    references[i] = script.offsetOf(references[i] >> 1, (references[i] & 1) === 1);
  }
  return references;
}
