import type { InputSchema } from './arguments';
import type { ToolResult } from './envelope';

export interface Caller {
  /** Who is calling, as far as the route can tell. */
  client: string;
  signal: AbortSignal;
  /** A caller may give up writing; it cannot gain it. */
  readOnly?: boolean;
  /** By default, the host's setting. */
  listing?: 'progressive' | 'full';
}

export type ListedTool = {
  name: string;
  description: string;
  inputSchema: InputSchema;
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; openWorldHint: false };
};

export type ListedResource = { uri: string; name: string; description: string; mimeType: string };
export type ResourceResult = { contents: { uri: string; mimeType: string; text: string }[] };

/** What an agent can ask. `/mcp`, `/rpc` and stdio are ways to one of these, either local or relayed. */
export interface Service {
  listTools(caller: Caller): Promise<{ tools: ListedTool[] }>;
  callTool(name: string, args: unknown, caller: Caller): Promise<ToolResult>;
  listResources(caller: Caller): Promise<{ resources: ListedResource[] }>;
  readResource(uri: string, caller: Caller): Promise<ResourceResult>;
}
