/** The CWFX diagnostics of one shader file. */
import { Vocabulary } from '../base/nearest';
import { quote } from '../base/quote';
import type { Report } from '../lints/report';
import { anyOf, suggesting } from '../resolve/finding';
import type { Project } from '../resolve/project';
import type { SourceFile } from '../vfs/source-file';
import { Library, shaderOf, type Unit } from './library';
import { isDead } from './syntax/lexer';
import type { Declaration, Use } from './syntax/shader';

const CODES = { maincode: 'CWFX001', constantbuffer: 'CWFX002', state: 'CWFX003' } as const;
const NOUNS = { maincode: 'MainCode', constantbuffer: 'ConstantBuffer', state: 'state' };

export function checkShader(project: Project, file: SourceFile, report: Report): void {
  for (const problem of shaderOf(project, file).problems)
    report.add(problem.code, problem, () => problem.message, problem.code === 'CW277' ? 'error' : undefined);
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
    const name = quote(directive.name);
    const complain = (message: string): void => report.add('CWFX004', directive, () => message);
    if (targets.length === 1) {
      if (includers.has(targets[0])) complain(`Including ${name} leads back to this file`);
    } else if (!project.plan.closedWorld) report.unchecked++;
    else if (targets.length === 0) complain(`The included file ${name} does not exist`);
    else complain(`${name} could mean ${anyOf(targets.map(({ path }) => path))}`);
  }
  const excess = unit.problems.find((problem) => problem.kind === 'budget_exceeded');
  if (!excess) return;
  const message = `The includes of this file pass the limit of ${excess.limit} on ${excess.budget}`;
  report.add('CWFX004', library.includesOf(file)[0].directive, () => message);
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
      report.add(CODES[use.kind], use, () => {
        const what = `${use.stage.replace('_', '-')} ${NOUNS[use.kind]}`.trim();
        const fitting = declarations.filter(({ kind, stage }) => kind === use.kind && (stage === use.stage || !stage));
        const message = `Neither this file nor its includes declare the ${what} ${quote(use.name)}`;
        return suggesting(message, nearestName(project, use.name, fitting));
      });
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
