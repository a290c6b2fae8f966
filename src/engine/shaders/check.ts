/** The CWFX diagnostics of one shader file. */
import { Vocabulary } from '../base/nearest';
import type { Report } from '../lints/report';
import { notChecked } from '../lints/whole-file';
import type { Project } from '../resolve/project';
import type { SourceFile } from '../vfs/source-file';
import { faultyInclude, PARSER_CODES, UNDECLARED } from './codes';
import { Library, shaderOf, type Unit } from './library';
import { isDead } from './syntax/lexer';
import type { Declaration, Use } from './syntax/shader';

export function checkShader(project: Project, file: SourceFile, report: Report): void {
  for (const problem of shaderOf(project, file).problems) {
    if (problem.code === 'CW277')
      report.add(notChecked, problem, { why: 'shader', detail: problem.message }, { severity: 'error' });
    else report.addParserProblem(PARSER_CODES[problem.code], problem);
  }
  const library = new Library(project);
  const unit = library.unit(file);
  const includers = library.includers(file);
  checkIncludes(project, library, unit, includers, report);
  // A header may lean on the file that includes it.
  checkUses(project, [unit, ...Array.from(includers, (includer) => library.unit(includer))], report);
}

/** Each include is reported in the file that has it. */
function checkIncludes(
  project: Project,
  library: Library,
  unit: Unit,
  includers: Set<SourceFile>,
  report: Report,
): void {
  const { file } = report;
  for (const { directive, targets } of library.includesOf(file)) {
    const { name } = directive;
    if (targets.length === 1) {
      if (includers.has(targets[0])) report.add(faultyInclude, directive, { name, isCycle: true });
    } else if (!project.plan.closedWorld || (targets.length === 0 && project.gameLacksFilesLike('gfx')))
      report.unchecked++;
    else report.add(faultyInclude, directive, { name, paths: targets.map(({ path }) => path) });
  }
  const excess = unit.problems.find((problem) => problem.kind === 'budget_exceeded');
  if (excess)
    report.add(faultyInclude, library.includesOf(file)[0].directive, { limit: excess.limit, on: excess.budget });
}

function checkUses(project: Project, units: Unit[], report: Report): void {
  const { file } = report;
  const uses = shaderOf(project, file).uses.filter((use) => !isDead(use));
  if (uses.length === 0) return;
  const members = [...new Set(units.flatMap((unit) => unit.members))];
  const declarations = members.flatMap((member) => shaderOf(project, member).declarations);
  const declared = new Set(declarations.map((each) => identity(each, each.stage)));
  const hasGaps =
    units.some(({ problems }) => problems.some(({ kind }) => kind !== 'cycle')) ||
    // A shader of the missing game may include this header, and declare the name.
    (!project.plan.closedWorld && file.key.endsWith('.fxh'));

  for (const use of uses) {
    if (declared.has(identity(use, use.stage)) || declared.has(identity(use, ''))) continue;
    if (hasGaps) report.unchecked += project.plan.closedWorld ? 0 : 1;
    else {
      const fits = ({ kind, stage }: Declaration): boolean => kind === use.kind && (stage === use.stage || !stage);
      const suggest = (): string | undefined => nearestName(project, use.name, declarations.filter(fits));
      report.add(UNDECLARED[use.kind], use, { name: use.name, stage: use.stage }, { suggest });
    }
  }
}

function identity({ kind, name }: Declaration | Use, stage: string): string {
  return `${kind} ${stage} ${name.toLowerCase()}`;
}

export function nearestName({ names }: Project, name: string, among: readonly Declaration[]): string | undefined {
  const vocabulary = new Vocabulary(names, new Set(among.map((each) => names.spelling(each.name))));
  return vocabulary.nearest(names.id(name), Math.min(3, Math.ceil(name.length / 3)))?.text;
}
