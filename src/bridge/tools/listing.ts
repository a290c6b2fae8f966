import type { ListedTool } from '../calls/service';
import { inputSchemaOf } from '../calls/arguments';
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
