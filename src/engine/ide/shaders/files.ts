/** Questions about one shader file and its compile unit. */
import type { Diagnostic, Range } from '../../base/types';
import { show } from '../../lints/diagnostic';
import { capped } from '../../lints/lists';
import { Report } from '../../lints/report';
import { isHidden } from '../../lints/suppression';
import type { Project } from '../../resolve/project';
import { checkShader } from '../../shaders/check';
import { Library, shaderOf, type UnitProblem } from '../../shaders/library';
import { type Condition, describeCondition, evaluate, type Truth } from '../../shaders/syntax/conditions';
import type { Declaration } from '../../shaders/syntax/shader';
import type { Miss } from '../answer';
import { aboutFile, locate, noShader, showFile, type ShownFile } from './shapes';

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

interface IncludeProblem {
  kind: UnitProblem['kind'];
  target: string;
  includingFile: string;
  range: Range;
  cyclePath?: string[];
  budget?: string;
  limit?: number;
  /** The game, which is not loaded, may have the file. */
  unchecked?: boolean;
  candidates?: string[];
}

interface CompileUnit {
  root: ShownFile;
  members: (ShownFile & { effective: boolean })[];
  problems: IncludeProblem[];
  includedBy: string[];
}

type Conditional = Record<'name' | 'kind' | 'file' | 'presenceCondition', string>;

interface Variants {
  root: string;
  platforms: (Platform & { activeSymbolCount: number; activeSymbols: Conditional[]; symbolsTruncated: boolean })[];
  conditions: { condition: string; activeVariants: string[]; unknownVariants: string[] }[];
  macros: (Conditional & { replacement: string })[];
}

interface Validation {
  file: string;
  count: number;
  uncheckedCount: number;
  diagnostics: Pick<Diagnostic, 'code' | 'severity' | 'message' | 'range'>[];
}

export function shaderCompileUnit(project: Project, params: { file: string }): CompileUnit | Miss {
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
    return {
      root: showFile(project, root),
      members: copies.map((copy) => ({ ...showFile(project, copy), effective: copy.visible })),
      problems: problems.map((problem) => showProblem(project, problem)),
      includedBy: [...library.includers(root)]
        .filter((file) => file !== root)
        .map(({ absolute }) => absolute)
        .sort(),
    };
  });
}

function showProblem(project: Project, problem: UnitProblem): IncludeProblem {
  const { kind, from, directive, targets } = problem;
  const shown = { kind, target: directive.name, includingFile: from.absolute, range: locate(project, from, directive) };
  if (problem.kind === 'cycle') return { ...shown, cyclePath: problem.cycle.map(({ absolute }) => absolute) };
  if (problem.kind === 'budget_exceeded') return { ...shown, budget: problem.budget, limit: problem.limit };
  const unchecked = !project.plan.closedWorld;
  return kind === 'ambiguous'
    ? { ...shown, unchecked, candidates: targets.map(({ absolute }) => absolute) }
    : { ...shown, unchecked };
}

/** `limit` is on the symbols listed for each platform. */
export function shaderVariants(project: Project, params: { file: string; limit: number }): Variants | Miss {
  return aboutFile(project, params.file, (root) => {
    const { members } = new Library(project).unit(root);
    const declared = members.flatMap((file) =>
      shaderOf(project, file).declarations.map((declaration) => ({ ...declaration, file: file.absolute })),
    );
    const conditions = members.flatMap((file) => shaderOf(project, file).conditions);
    const platformsWhere = (condition: Condition, truth: Truth): string[] =>
      PLATFORMS.filter((platform) => truthOn(platform, condition) === truth).map(({ name }) => name);
    return {
      root: root.absolute,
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
export function shaderValidate(project: Project, params: { file: string }): Validation | Miss {
  return aboutFile(project, params.file, (file) => {
    const report = new Report(project, file);
    const { problem } = project.workspace.content(file);
    if (problem) return noShader(`That file was not checked: ${problem}`);
    checkShader(project, file, report);
    const found = report
      .finish()
      .filter(({ code, suppressed }) => !suppressed && !isHidden(project.plan.settings, file, code));
    const diagnostics = capped(found.map(show)).map(({ code, severity, message, range }) => ({
      code,
      severity,
      message,
      range,
    }));
    return { file: file.absolute, count: diagnostics.length, uncheckedCount: report.unchecked, diagnostics };
  });
}
