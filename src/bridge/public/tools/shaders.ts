import { paged } from '../../calls/paging';
import { readTool } from '../../calls/read-tool';
import type { Tool } from '../../calls/tool';
import { SHADER_QUESTIONS, type ShaderQuestion, withPage } from '../shaders';

function shaderTool(name: string, question: ShaderQuestion, description: string): Tool {
  return readTool({
    name,
    group: 'shader',
    description,
    input: question.input,
    run: async (given, context) =>
      withPage(question, await question.ask(given, context), (listing) => paged(context, listing, given)),
  });
}

const ZERO_BASED = 'Lines and characters are 0-based.';

export const SHADER_TOOLS: Tool[] = [
  shaderTool(
    'query_shader_symbol',
    SHADER_QUESTIONS.symbols,
    `Finds Effects, MainCodes, constant buffers, states and HLSL declarations in the shader files of the mod, its dependencies and the game, overridden files included. ${ZERO_BASED}`,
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
  ),
  shaderTool(
    'explain_shader_reachability',
    SHADER_QUESTIONS.reachability,
    `How the game reaches a shader Effect, or each Effect of a file, and whether renaming it is safe. Needs effectName or file. ${ZERO_BASED}`,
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
  ),
];
