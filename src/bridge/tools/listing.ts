import type { ListedTool } from '../calls/service';
import { COMMON_NAMES, type InputSchema, inputSchemaOf } from '../calls/arguments';
import type { Tool } from '../calls/tool';
import { portableSchema } from './portable-schema';

/** With its exact schema. */
export function described(tool: Tool, isBrief: boolean = false): ListedTool {
  const whole: ListedTool = {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool),
    annotations: {
      readOnlyHint: tool.access === 'read',
      destructiveHint: tool.access === 'destructive',
      openWorldHint: false,
    },
  };
  return isBrief && !tool.inputSchema ? withCommonNames(whole) : whole;
}

/** As `tools/list` gives it. Another extension's tool keeps the schema that it came with. */
export function listed(tool: Tool, isBrief: boolean): ListedTool {
  const exact = described(tool, isBrief);
  if (tool.inputSchema) return exact;
  return { ...exact, inputSchema: portableSchema(exact.inputSchema, !isBrief) as InputSchema };
}

/** The tool with one name for one idea. Its released names still work. */
function withCommonNames(tool: ListedTool): ListedTool {
  const common = (name: string): string => COMMON_NAMES[name] ?? name;
  const { properties = {}, required } = tool.inputSchema;
  const renamed: typeof properties = {};
  for (const [name, property] of Object.entries(properties)) renamed[common(name)] ??= property;
  return { ...tool, inputSchema: { ...tool.inputSchema, properties: renamed, required: required?.map(common) } };
}
