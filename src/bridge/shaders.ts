/** The seven questions about shaders, as both the tools and the native commands ask them. */
import { z } from 'zod';
import type { QueryName, QueryParams } from '../lsp/contract';
import { existingFile } from './paths';
import { projectStatus, query } from './project';
import { type ToolContext, ToolError } from './tools/tool';

export interface ShaderQuestion<Input extends z.ZodObject = z.ZodObject> {
  /** The tool's arguments. The command says `uri` for `file`. */
  input: Input;
  ask(input: z.output<Input>, context: ToolContext): Promise<object>;
}

const file = z.string().describe('A .shader or .fxh file');
const effectName = z.string().describe('In any letter case');
const paging = {
  limit: z.number().min(1).max(500).default(100).describe('Most results to return').transform(Math.floor),
  cursor: z.number().min(0).default(0).describe('`nextCursor` of the previous page').transform(Math.floor),
};
const effectOrFile = z.object({
  effectName: effectName.optional().describe('Wins over file'),
  file: file.optional(),
  ...paging,
});

function question<Input extends z.ZodObject>(input: Input, ask: ShaderQuestion<Input>['ask']): ShaderQuestion {
  return { input, ask } as unknown as ShaderQuestion;
}

async function answer<Q extends QueryName & `shader${string}`>(
  context: ToolContext,
  name: Q,
  params: QueryParams<Q>,
): Promise<object> {
  const result = (await query(context, name, params)) as object;
  if ('refusal' in result) throw new ToolError('shader_not_found', String(result.refusal));
  return result;
}

const version = async (context: ToolContext): Promise<string | undefined> =>
  (await projectStatus(context)).supportedVersion;

async function target(
  { effectName, file, ...page }: z.output<typeof effectOrFile>,
  context: ToolContext,
): Promise<QueryParams<'shaderCompareVanilla'>> {
  if (effectName) return { ...page, effectName };
  if (file) return { ...page, file: await existingFile(context, file) };
  throw new ToolError('invalid_arguments', 'Give the name of an Effect, or a shader file.');
}

export const SHADER_QUESTIONS = {
  symbols: question(
    z.object({
      filter: z.string().default('').describe('Part of the name, in any letter case'),
      kind: z
        .enum(['all', 'effect', 'maincode', 'constantbuffer', 'state'])
        .default('all')
        .describe('all also has structs, samplers, macros and HLSL declarations'),
      ...paging,
    }),
    async (input, context) => answer(context, 'shaderSymbols', { ...input, version: await version(context) }),
  ),
  compileUnit: question(z.object({ file }), async ({ file }, context) =>
    answer(context, 'shaderCompileUnit', { file: await existingFile(context, file) }),
  ),
  variants: question(
    z.object({ file, limit: z.int().min(1).max(500).default(30).describe('Most symbols to list for each platform') }),
    async ({ file, limit }, context) =>
      answer(context, 'shaderVariants', { file: await existingFile(context, file), limit }),
  ),
  callers: question(z.object({ effectName: effectName.min(1), ...paging }), async (input, context) =>
    answer(context, 'shaderCallers', { ...input, version: await version(context) }),
  ),
  reachability: question(effectOrFile, async (input, context) =>
    answer(context, 'shaderReachability', { ...(await target(input, context)), version: await version(context) }),
  ),
  validate: question(z.object({ file }), async ({ file }, context) =>
    answer(context, 'shaderValidate', { file: await existingFile(context, file) }),
  ),
  compareVanilla: question(effectOrFile, async (input, context) =>
    answer(context, 'shaderCompareVanilla', await target(input, context)),
  ),
};
