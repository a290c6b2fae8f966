import type { ToolContext } from '../calls/tool';

export interface Resource {
  uri: string;
  name: string;
  description: string;
  /** Also offered in a workspace that holds only rule files. */
  cwtOnly?: boolean;
  /** A string is served as Markdown when this says so; anything else as JSON. */
  mimeType?: 'text/markdown';
  read(context: ToolContext): Promise<unknown>;
}
