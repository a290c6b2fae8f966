/** Questions about one shader file and its compile unit. */
import { show } from '../../lints/diagnostic';
import { capped } from '../../lints/lists';
import { Report } from '../../lints/report';
import { isHidden } from '../../lints/suppression';
import type { Project } from '../../resolve/project';
import { checkShader } from '../../shaders/check';
import { Library, shaderOf, type UnitProblem } from '../../shaders/library';
import { type Condition, describeCondition, evaluate, type Truth } from '../../shaders/syntax/conditions';
import type { Declaration } from '../../shaders/syntax/shader';
import { aboutFile, locate, pathOf, showFile } from './shapes';

const PLATFORMS = [
  { name: 'directx11', definedMacros: ['PDX_DIRECTX_11', 'PDX_WINDOWS'] },
  { name: 'opengl', definedMacros: ['PDX_OPENGL'] },
  { name: 'pssl', definedMacros: ['PDX_PSSL'] },
];
const VARIANT_KINDS: Record<string, string | undefined> = {
  struct: 'vertex_struct',
  constantbuffer: 'constant_buffer',
  resource: 'hlsl_resource',
};

type Platform = (typeof PLATFORMS)[number];

export function shaderCompileUnit(project: Project, params: { file: string }): object {
  return aboutFile(project, params.file, (root) => {
    const library = new Library(project);
    const { members, problems } = library.unit(root);
    const copies = members.flatMap((member) => [
      member,
      ...project.workspace
        .stack(member.key)
        .filter((copy) => copy !== member)
        .reverse(),
    ]);
    const shown = copies.map((copy) => {
      const { file: path, ...rest } = showFile(project, copy);
      return { path, ...rest };
    });
    return {
      root: shown[0],
      members: shown.map((each, i) => ({ ...each, effective: copies[i].visible, status: 'resolved' })),
      problems: problems.map((problem) => showProblem(project, problem)),
      includedBy: [...library.includers(root)]
        .filter((file) => file !== root)
        .map(pathOf)
        .sort(),
    };
  });
}

function showProblem(project: Project, problem: UnitProblem): object {
  const { kind, from, directive, targets } = problem;
  const shown = { kind, target: directive.name, includingFile: pathOf(from), range: locate(project, from, directive) };
  if (problem.kind === 'cycle') return { ...shown, cyclePath: problem.cycle.map(pathOf) };
  if (problem.kind === 'budget_exceeded') return { ...shown, budget: problem.budget, limit: problem.limit };
  const unchecked = !project.plan.closedWorld;
  return kind === 'ambiguous' ? { ...shown, unchecked, candidates: targets.map(pathOf) } : { ...shown, unchecked };
}

/** `limit` is on the symbols listed for each platform. */
export function shaderVariants(project: Project, params: { file: string; limit: number }): object {
  return aboutFile(project, params.file, (root) => {
    const { members } = new Library(project).unit(root);
    const declared = members.flatMap((file) =>
      shaderOf(project, file).declarations.map((declaration) => ({ ...declaration, file: pathOf(file) })),
    );
    const conditions = members.flatMap((file) => shaderOf(project, file).conditions);
    const platformsWhere = (condition: Condition, truth: Truth): string[] =>
      PLATFORMS.filter((platform) => truthOn(platform, condition) === truth).map(({ name }) => name);
    return {
      root: pathOf(root),
      platforms: PLATFORMS.map((platform) => {
        const active = declared.filter((each) => each.kind !== 'macro' && truthOn(platform, each.condition) !== false);
        // What differs between platforms comes first, so that a limit does not hide it.
        const isShared = ({ condition }: Declaration): number => Number(platformsWhere(condition, false).length === 0);
        return {
          ...platform,
          activeSymbolCount: active.length,
          activeSymbols: active
            .sort((a, b) => isShared(a) - isShared(b))
            .slice(0, params.limit)
            .map(({ name, kind, stage, file, condition }) => ({
              name,
              kind: kind === 'state' ? `${stage}_state` : (VARIANT_KINDS[kind] ?? kind),
              file,
              presenceCondition: describeCondition(condition),
            })),
          symbolsTruncated: active.length > params.limit,
        };
      }),
      conditions: Array.from(new Map(conditions.map((each) => [describeCondition(each), each])), ([text, each]) => ({
        condition: text,
        activeVariants: platformsWhere(each, true),
        unknownVariants: platformsWhere(each, undefined),
      })),
      macros: declared
        .filter(({ kind }) => kind === 'macro')
        .map(({ name, takesArguments, detail, condition, file }) => ({
          name,
          kind: takesArguments ? 'function' : 'object',
          replacement: detail,
          presenceCondition: describeCondition(condition),
          file,
        })),
    };
  });
}

function truthOn({ definedMacros }: Platform, condition: Condition): Truth {
  return evaluate(condition, (name) => definedMacros.includes(name));
}

/** Checks afresh, so that it also answers for a file of the game or a dependency. */
export function shaderValidate(project: Project, params: { file: string }): object {
  return aboutFile(project, params.file, (file) => {
    const report = new Report(project, file);
    const { problem } = project.workspace.content(file);
    if (problem) return { refusal: `That file was not checked: ${problem}` };
    checkShader(project, file, report);
    const { uri } = locate(project, file, { start: 0, end: 0 });
    const found = report
      .finish()
      .filter(({ code, suppressed }) => !suppressed && !isHidden(project.plan.settings, file, code));
    const diagnostics = capped(found.map(show)).map(({ code, severity, message, range }) => ({
      code,
      severity,
      message,
      range: { uri, range },
    }));
    return { file: pathOf(file), count: diagnostics.length, uncheckedCount: report.unchecked, diagnostics };
  });
}
