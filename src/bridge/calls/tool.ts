import type { z } from 'zod';
import type { ProjectStatus } from '../../lsp/contract';
import type { Backend } from '../backend';
import type { Host } from '../host';

export interface ToolContext {
  host: Host;
  backend: Backend;
  /** Aborts when the caller cancels or goes away. */
  signal: AbortSignal;
  /** Who is calling, as far as the route can tell. */
  client: string;
  /** The caller has the progressive listing, and so wants short answers. */
  isBrief?: boolean;
  /** The newest status that this call has seen. The envelope's readiness and warnings come from it. */
  status?: ProjectStatus;
}

/** What a handler returns. The route wraps it in the result envelope. */
export interface ToolAnswer {
  data: unknown;
  /** Sent as an image, beside the envelope. */
  png?: Buffer;
  /** By default `ready`, or `success` for a write. */
  status?: 'partial' | 'loading' | 'stale';
  warnings?: string[];
  nextSteps?: string[];
}

/** A failure that the caller can act on. Its message says what to try. */
export class ToolError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly status: 'error' | 'denied' | 'unavailable' = 'error',
    readonly data?: unknown,
  ) {
    super(message);
  }
}

/** The MCP list, `/rpc` and the reference page all derive from this one value. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  group: string;
  description: string;
  input: Input;
  /** Listed in place of the schema that `input` would give. */
  inputSchema?: Record<string, unknown>;
  /** `write` is refused in read-only mode; `destructive` is a write that may replace what is there. */
  access: 'read' | 'write' | 'destructive';
  /** Also offered in a workspace that holds only rule files. */
  cwtOnly?: boolean;
  needsEditor?: boolean;
  run(input: z.output<Input>, context: ToolContext): Promise<ToolAnswer>;
}

export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition as unknown as Tool;
}
