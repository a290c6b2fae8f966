import type { Disposable } from 'vscode';
import type { ExternalTool } from '../bridge/host';
import type { Session } from './session';

/** What `extensions.getExtension(…).exports` holds. */
export interface ExtensionApi {
  /** Adds a tool for agents, under the same gating and write switch as ours. */
  registerTool(tool: ExternalTool): Disposable;
}

export function createApi({ bridges }: Session): ExtensionApi {
  return { registerTool: (tool) => bridges.registerTool(tool) };
}
