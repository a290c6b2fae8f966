import type { ListedTool } from '../calls/service';
import { COMMON_NAMES, inputSchemaOf } from '../calls/arguments';
import type { Tool } from '../calls/tool';

export function listed(tool: Tool): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool),
    annotations: {
      readOnlyHint: tool.access === 'read',
      destructiveHint: tool.access === 'destructive',
      openWorldHint: false,
    },
  };
}

/** The tool with one name for one idea. Its released names still work. */
export function withCommonNames(tool: ListedTool): ListedTool {
  const common = (name: string): string => COMMON_NAMES[name] ?? name;
  const { properties = {}, required } = tool.inputSchema;
  const renamed: typeof properties = {};
  for (const [name, property] of Object.entries(properties)) renamed[common(name)] ??= property;
  return {
    ...tool,
    description: tool.description.replaceAll('filePath', 'file'),
    inputSchema: { ...tool.inputSchema, properties: renamed, required: required?.map(common) },
  };
}
