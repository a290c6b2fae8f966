/** The last phase: everything that is reported about one file. */
import { Reference, type FactList } from '../index/name-index';
import type { Paste, Script } from '../index/script';
import type { Project } from '../project';
import { checkShader } from '../shaders/check';
import { NO_INTS } from '../base/int-list';
import { Phase, type SourceFile } from '../vfs/source-file';
import { checkCalls } from './calls';
import { checkDefinitions, checkReferencedTexts, collectUses } from './definitions';
import { checkGame } from './game/check';
import { checkLocalisation } from './localisation/check';
import { foldOmissions } from './omissions';
import { Report } from './report';
import { checkRuleFile } from './rule-files/check';
import { Walker } from './walker';

export function check(project: Project, file: SourceFile, facts: FactList): void {
  const report = new Report(project, file);
  const { problem } = project.workspace.content(file);
  file.references = NO_INTS;
  const skipped = file.kind === 'rules' ? 'CW600' : 'CW277';
  if (problem) report.add(skipped, { start: 0, end: 0 }, () => `This file was not checked: ${problem}`);
  else if (file.kind === 'rules') file.references = checkRuleFile(project, file, report);
  else if (file.kind === 'script') checkScript(project, project.script(file), report);
  else if (file.kind === 'localisation') file.references = checkLocalisation(project, file, report);
  else if (file.kind === 'shader') checkShader(project, file, report);
  collectUses(project, file.references, facts);
  file.reported = report.finish();
  file.unchecked = report.unchecked;
}

function checkScript(project: Project, script: Script, report: Report): void {
  const { file, tree, pastes } = script;
  tree.problems.forEach((problem) => report.add('CW001', problem, () => problem.message));
  pastes.forEach((paste) => reportPaste(paste, report));
  const instances = project.instances(file);
  // Large mods take many of the game's files away with a lone comment.
  if (project.isFragment(file) || (tree.isEmpty && instances.length === 0)) return;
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
  const findings = foldOmissions(tree, walker.findings);
  const direct = matcher.references.cut();
  checkDefinitions(project, script, findings);
  if (project.plan.closedWorld) checkReferencedTexts(project, direct, findings);
  checkGame(project, script, direct, findings, report);
  report.addFindings(script, findings);
  report.unchecked += walker.unchecked + script.uncheckedCalls;

  matcher.references.pushAll(direct);
  if (project.dialect.checksCalls) checkCalls(project, script, direct, report);
  if (project.isPassing) return;
  file.references = withOffsets(script, matcher.references.cut());
}

function reportPaste({ start, problem }: Paste, report: Report): void {
  if (problem) report.add('CW274', { start, end: start + 'inline_script'.length }, () => problem);
}

/** Turns the sites of the walk's references into offsets. */
function withOffsets(script: Script, references: Int32Array): Int32Array {
  for (let i: number = Reference.Offset; i < references.length; i += Reference.Width) {
    references[i] = script.offsetOf(references[i] >> 1, (references[i] & 1) === 1);
  }
  return references;
}
