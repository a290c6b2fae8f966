import { displayPath } from '../paths';
import { SHADER_QUESTIONS, type ShaderQuestion } from '../shaders';
import { page } from './paging';
import { type Tool, tool, type ToolContext } from './tool';

const PATH_FIELDS = new Set(['file', 'path', 'root', 'includingFile', 'includedBy', 'candidates', 'cyclePath']);

/** With short paths, and each range without the URI that repeats the file beside it. */
function forModel(context: ToolContext, value: unknown, field: string = ''): unknown {
  if (typeof value === 'string') return PATH_FIELDS.has(field) ? displayPath(context, value) : value;
  if (Array.isArray(value)) return value.map((item) => forModel(context, item, field));
  if (typeof value !== 'object' || value === null) return value;
  if ('uri' in value && 'range' in value) return value.range;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, forModel(context, inner, key)]));
}

/** `list` names the field that is paged. Its page ends early where the answer would grow too long. */
function shaderTool(name: string, { input, ask }: ShaderQuestion, description: string, list?: string): Tool {
  return tool({
    name,
    group: 'shader',
    access: 'read',
    description,
    input,
    async run(given, context) {
      const data = forModel(context, await ask(given, context)) as Record<string, unknown>;
      const all = list && data[list];
      if (!list || !Array.isArray(all)) return { data };
      const { items, returnedCount, truncated } = page(all, { limit: all.length });
      const nextCursor = truncated ? Number(given.cursor) + returnedCount : data.nextCursor;
      return { data: { ...data, returnedCount, nextCursor, [list]: items } };
    },
  });
}

const ZERO_BASED = 'Lines and characters are 0-based.';

export const SHADER_TOOLS: Tool[] = [
  shaderTool(
    'query_shader_symbol',
    SHADER_QUESTIONS.symbols,
    `Finds Effects, MainCodes, constant buffers, states and HLSL declarations in the shader files of the mod, its dependencies and the game, overridden files included. ${ZERO_BASED}`,
    'symbols',
  ),
  shaderTool(
    'query_shader_compile_unit',
    SHADER_QUESTIONS.compileUnit,
    `What a shader file includes, which copy of each include is in force, and what includes the file. A problem marked unchecked may be a file of the game, which is not loaded. ${ZERO_BASED}`,
  ),
  shaderTool(
    'query_shader_platform_variants',
    SHADER_QUESTIONS.variants,
    'What of a shader file and its includes is compiled on DirectX 11, OpenGL and PSSL, with its preprocessor conditions and macros. Only platform macros count as defined.',
  ),
  shaderTool(
    'query_shader_callers',
    SHADER_QUESTIONS.callers,
    `The .gfx, .asset and .gui entries that name a shader Effect or select its file. The game also picks Effects itself, so one without callers is not unused. ${ZERO_BASED}`,
    'callers',
  ),
  shaderTool(
    'explain_shader_reachability',
    SHADER_QUESTIONS.reachability,
    `How the game reaches a shader Effect, or each Effect of a file, and whether renaming it is safe. Needs effectName or file. ${ZERO_BASED}`,
    'effects',
  ),
  shaderTool(
    'validate_shader',
    SHADER_QUESTIONS.validate,
    `The CWFX diagnostics of one shader file: syntax, includes, and the names that its Effects use. It does not compile the HLSL. ${ZERO_BASED}`,
  ),
  shaderTool(
    'compare_shader_with_vanilla',
    SHADER_QUESTIONS.compareVanilla,
    `Which declarations of a shader Effect are in force, and which of the game's they replace or drop. Bodies are not compared. Needs effectName or file. ${ZERO_BASED}`,
    'comparisons',
  ),
];
