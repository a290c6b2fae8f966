/** The seven questions about shaders, as both the tools and the native commands ask them. */
import { z } from 'zod';
import type { Listing, QueryParams } from '../../lsp/contract';
import { ask } from '../calls/model';
import { type Page, pageArguments } from '../calls/paging';
import { existingFile } from '../calls/paths';
import { projectStatus } from '../calls/project';
import { type ToolContext, ToolError } from '../calls/tool';

export interface ShaderQuestion<Input extends z.ZodObject = z.ZodObject> {
  /** The tool's arguments. The command says `uri` for `file`. */
  input: Input;
  /** The field that holds the items of a paged answer. */
  list?: string;
  ask(input: z.output<Input>, context: ToolContext): Promise<object>;
}

const file = z.string().describe('A .shader or .fxh file');
const effectName = z.string().describe('In any letter case');
const paging = {
  limit: z.number().min(1).max(500).default(100).describe('Most results to return').transform(Math.floor),
  cursor: pageArguments(100, 500).cursor,
};
const effectOrFile = z.object({
  effectName: effectName.optional().describe('Wins over file'),
  file: file.optional(),
  ...paging,
});

function question<Input extends z.ZodObject>(
  input: Input,
  ask: ShaderQuestion<Input>['ask'],
  list?: string,
): ShaderQuestion {
  return { input, ask, list } as unknown as ShaderQuestion;
}

/** The answer with its page, if it has one, under the name that the clients know. */
export function withPage(
  { list }: ShaderQuestion,
  answer: object,
  pageOf: (listing: Listing<object>) => Omit<Page<object>, 'more'>,
): object {
  if (!list || !('items' in answer)) return answer;
  const { items, totalCount, ...rest } = answer as Listing<object>;
  const page = pageOf({ items, totalCount });
  return { ...rest, ...page.counts, [list]: page.items };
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
    async (input, context) => ask(context, 'shaderSymbols', { ...input, version: await version(context) }),
    'symbols',
  ),
  compileUnit: question(z.object({ file }), async ({ file }, context) => {
    const unit = await ask(context, 'shaderCompileUnit', { file: await existingFile(context, file) });
    const withPath = ({ file, ...rest }: typeof unit.root): object => ({ path: file, ...rest });
    const members = unit.members.map((member) => ({ ...withPath(member), status: 'resolved' }));
    return { ...unit, root: withPath(unit.root), members };
  }),
  variants: question(
    z.object({ file, limit: z.int().min(1).max(500).default(30).describe('Most symbols to list for each platform') }),
    async ({ file, limit }, context) =>
      ask(context, 'shaderVariants', { file: await existingFile(context, file), limit }),
  ),
  callers: question(
    z.object({ effectName: effectName.min(1), ...paging }),
    async (input, context) => ask(context, 'shaderCallers', { ...input, version: await version(context) }),
    'callers',
  ),
  reachability: question(
    effectOrFile,
    async (input, context) =>
      ask(context, 'shaderReachability', { ...(await target(input, context)), version: await version(context) }),
    'effects',
  ),
  validate: question(z.object({ file }), async ({ file }, context) =>
    ask(context, 'shaderValidate', { file: await existingFile(context, file) }),
  ),
  compareVanilla: question(
    effectOrFile,
    async (input, context) => ask(context, 'shaderCompareVanilla', await target(input, context)),
    'comparisons',
  ),
};
