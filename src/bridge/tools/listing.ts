import type { ListedTool } from '../service';
import { inputSchemaOf } from './arguments';
import type { Tool } from './tool';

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
