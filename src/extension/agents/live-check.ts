/** The connection test. It uses an entry as its client will, the user's own flags and variables included. */
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { Client as McpClient, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { version } from '../../../package.json';
import type { Envelope } from '../../bridge/calls/envelope';
import type { Client } from './clients';
import type { Target } from './configuration';
import { connectionOf, expandVariables, overlaps } from './entry';
import type { Table } from './formats/format';

/** Longer than a call waits for the language server to start. */
const PATIENCE = { timeout: 25_000 };

export interface Checked {
  tools: number;
  /** The entry reaches the mod only when the client starts it in the mod's folder. */
  onlyFromProject: boolean;
}

/** Rejects unless the entry reaches the target's mod. `token` is the value of the token's variable. */
export async function liveCheck(client: Client, target: Target, entry: Table, token: string): Promise<Checked> {
  if (entry.enabled === false || entry.disabled === true) throw new Error('The entry is switched off in that file.');
  const { folder, scope } = target;
  const startIn = (cwd: string): Promise<number> => callServer(transportOf(entry, cwd, folder, token), folder);
  try {
    // Desktop apps start their servers outside the project.
    return { tools: await startIn(homedir()), onlyFromProject: false };
  } catch (error) {
    if (client.findsProject !== 'cwd' || connectionOf(entry).url) throw error;
    return { tools: await startIn(folder), onlyFromProject: scope === 'user' };
  }
}

function transportOf(entry: Table, clientFolder: string, folder: string, token: string): Transport {
  const { commandLine, env, cwd = '', url, headers } = connectionOf(entry);
  const expand = (text: string): string => expandVariables(String(text), folder, token);
  if (url) {
    const expanded = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, expand(value)]));
    return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: expanded } });
  }
  const [command, ...args] = commandLine.map(expand);
  return new StdioClientTransport({ command, args, env, cwd: resolve(clientFolder, expand(cwd)), stderr: 'ignore' });
}

/** Does what an agent will do: initialize, list the tools, call one. Resolves to the number of tools. */
async function callServer(transport: Transport, folder: string): Promise<number> {
  const client = new McpClient({ name: 'cwtools-bridge-check', version });
  try {
    await client.connect(transport, PATIENCE);
    const { tools } = await client.listTools(undefined, PATIENCE);
    const { structuredContent } = await client.callTool({ name: 'get_lsp_status', arguments: {} }, PATIENCE);
    const { error, data } = structuredContent as Envelope;
    // A folder of rule files does not offer this tool, but only its bridge can have said so.
    if (error && error.code !== 'tool_not_available_in_cwt_only') throw new Error(error.message.slice(0, 400));
    const { root } = (data ?? {}) as { root?: string };
    if (root && !overlaps(root, folder)) throw new Error(`It reaches another mod, ${root}.`);
    return tools.length;
  } finally {
    await client.close();
  }
}
