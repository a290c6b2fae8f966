/** The tools through which an agent finds and calls those that the progressive listing leaves out. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { GROUPS } from './catalogue';
import { described } from './listing';
import { pageArguments, pageOfList } from '../calls/paging';
import { type Tool, tool, type ToolAnswer, type ToolContext, ToolError } from '../calls/tool';
import { suggest } from '../calls/wording';

/** The tools as one caller may use them. */
export interface Shelf {
  offered(context: ToolContext): Tool[];
  /** Throws the reason when the tool is not offered. */
  find(name: string, context: ToolContext): Tool;
  run(found: Tool, args: unknown, context: ToolContext): Promise<ToolAnswer>;
}

const FILLER = new Set(['a', 'an', 'and', 'for', 'how', 'in', 'is', 'of', 'the', 'to', 'what', 'with']);

/** Cut to stems, so that "localization" finds "localisation" and "references" finds "reference". */
function stems(text: string): string[] {
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/s$/, '').slice(0, 6));
}

function relevance({ name, group, description }: Tool, wanted: string[]): number {
  const fields = [stems(name), stems(group), stems(description)];
  const weights = [4, 2, 1];
  return wanted
    .flatMap((stem) => fields.map((words, field) => (words.includes(stem) ? weights[field] : 0)))
    .reduce((sum, weight) => sum + weight, 0);
}

const callWith = ({ access }: Tool): string => (access === 'read' ? 'call_tool' : 'call_write_tool');

const CALL = z.looseObject({
  name: z.string().describe('A name from search_tools'),
  arguments: z.looseObject({}).default({}).describe('As describe_tool gives them'),
});

/** Some models put the tool's arguments beside `name` instead of in `arguments`. */
function argumentsOf({ name, arguments: nested, ...beside }: z.output<typeof CALL>): Record<string, unknown> {
  const clash = Object.keys(beside).find((key) => nested[key] != null && !isDeepStrictEqual(nested[key], beside[key]));
  if (clash === undefined) return { ...nested, ...beside };
  const message = `"${clash.slice(0, 80)}" has two values. Give the arguments of ${name} once, in \`arguments\`.`;
  throw new ToolError('invalid_arguments', message);
}

export function discoveryTools(shelf: Shelf): Tool[] {
  const common = { group: 'discovery', access: 'read' } as const;
  const call = async (input: z.output<typeof CALL>, context: ToolContext, through: string): Promise<ToolAnswer> => {
    const found = shelf.find(input.name, context);
    if (CALLERS.includes(found.name)) throw new ToolError('invalid_arguments', `Call ${found.name} directly.`);
    if (callWith(found) !== through) {
      const kind = found.access === 'read' ? 'only reads' : 'writes';
      throw new ToolError('tool_not_allowed', `${found.name} ${kind}. Call it through ${callWith(found)}.`, 'denied');
    }
    return shelf.run(found, argumentsOf(input), context);
  };

  return [
    tool({
      ...common,
      name: 'search_tools',
      description:
        'Finds tools by what you want to do, such as "localisation key", "shader includes" or "write event". Most tools are not listed; find them here.',
      input: z.object({
        query: z.string().max(1000).default('').describe('A few words; leave out for every tool'),
        group: z.string().optional().describe('Such as write, graph or shader'),
        ...pageArguments(10, 100),
      }),
      async run({ query, group, ...paging }, context) {
        if (group && !Object.hasOwn(GROUPS, group)) {
          const groups = Object.keys(GROUPS);
          throw new ToolError(
            'invalid_arguments',
            `There is no group ${group}.${suggest(group, groups)} The groups are ${groups.join(', ')}.`,
          );
        }
        const wanted = stems(query);
        const matches = shelf
          .offered(context)
          .filter((found) => !group || found.group === group)
          .map((found) => ({ found, score: found.name === query ? 100 : relevance(found, wanted) }))
          .filter(({ score }) => score > 0 || wanted.length === 0)
          .sort((a, b) => b.score - a.score);
        const { items, counts } = pageOfList(context, matches, paging, ({ found }) => ({
          name: found.name,
          group: found.group,
          description: found.description,
          callWith: callWith(found),
        }));
        const next = items.length > 0 ? 'describe_tool gives the arguments.' : 'Try other words, or none.';
        return { data: { ...counts, tools: items }, nextSteps: [next] };
      },
    }),
    tool({
      ...common,
      name: 'describe_tool',
      description: 'The description and arguments of one tool.',
      input: z.object({ name: CALL.shape.name }),
      async run({ name }, context) {
        const found = shelf.find(name, context);
        return { data: { ...described(found, context.isBrief), group: found.group, callWith: callWith(found) } };
      },
    }),
    tool({
      ...common,
      name: 'list_tool_groups',
      description: 'The names of all tools, by subject.',
      input: z.object({}),
      async run(_input, context) {
        const offered = shelf.offered(context);
        const groups = Object.entries(GROUPS).map(([name, description]) => ({
          name,
          description,
          tools: offered.filter(({ group }) => group === name).map((found) => found.name),
        }));
        return { data: { groups: groups.filter(({ tools }) => tools.length > 0) } };
      },
    }),
    tool({
      ...common,
      name: 'call_tool',
      description: 'Calls any tool that only reads, listed or not. It refuses tools that write.',
      input: CALL,
      run: (input, context) => call(input, context, 'call_tool'),
    }),
    tool({
      ...common,
      name: 'call_write_tool',
      access: 'destructive',
      description:
        'Calls a tool that changes the mod, listed or not. Writes are validated first, and undo_last_write takes them back.',
      input: CALL,
      run: (input, context) => call(input, context, 'call_write_tool'),
    }),
  ];
}

const CALLERS = ['call_tool', 'call_write_tool'];
