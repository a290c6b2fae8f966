import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { version } from '../../../package.json';
import type { Route } from './configuration';
import { forWorkspace } from './launcher';

const PATIENCE = { timeout: 15_000 };

/** Does what an agent will do: initialize, list the tools, call one. Resolves to the number of tools. */
export async function liveCheck(route: Route, folder: string): Promise<number> {
  const client = new Client({ name: 'cwtools-bridge-check', version });
  const transport =
    route.kind === 'stdio'
      ? new StdioClientTransport({ ...forWorkspace(route.proxy, folder), stderr: 'ignore' })
      : new StreamableHTTPClientTransport(new URL(route.url), {
          requestInit: { headers: { Authorization: `Bearer ${route.token}` } },
        });
  try {
    await client.connect(transport, PATIENCE);
    const { tools } = await client.listTools(undefined, PATIENCE);
    const { isError, content } = await client.callTool({ name: 'get_lsp_status', arguments: {} }, PATIENCE);
    if (isError)
      throw new Error(
        content
          .map((item) => (item.type === 'text' ? item.text : ''))
          .join(' ')
          .slice(0, 400),
      );
    return tools.length;
  } finally {
    await client.close();
  }
}
