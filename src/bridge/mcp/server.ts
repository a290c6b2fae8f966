import { CLIENT_INFO_META_KEY, type ListToolsResult, Server, type ServerContext } from '@modelcontextprotocol/server';
import { version } from '../../../package.json';
import type { Caller, Service } from '../calls/service';

const INSTRUCTIONS = `Live knowledge of a Paradox mod, from the same language server as the person's editor. Answers include unsaved edits and files written a moment ago.

Work in this loop:
1. Look up. Do not guess names: find_examples shows how the game writes an effect, field or type, query_rules gives a trigger's or effect's syntax, query_cwt_schema a type's folder and fields, and query_sql lists, filters and counts whatever is defined or used.
2. Edit. edit_script and write_localisation refuse what would add an error, so write an idea or event before another file that uses it. A missing text is only a warning. With your own file tools, check_edit judges text beforehand.
3. Read get_diagnostics at once; there is nothing to wait for.

Status "loading" means no answer yet, not "no problems". Without the base game, names that only the game defines are unchecked, not wrong. Paths are relative to the mod, and each tool states its line base. If only a few tools are listed, search_tools finds the rest; call them through call_tool or call_write_tool.`;

/**
 * An MCP server for either generation of the protocol. `label` tells this connection's client from others of its name.
 * An agent may be connected to several mods, so a server for one `folder` names it.
 */
export function mcpServer(service: Service, label: (clientName?: string) => string, folder?: string): Server {
  const instructions = folder ? `This server answers only about ${folder}.\n\n${INSTRUCTIONS}` : INSTRUCTIONS;
  const server = new Server(
    { name: 'cwtools', title: 'CWTools Bridge', version },
    { capabilities: { tools: {}, resources: {} }, instructions },
  );
  const caller = ({ mcpReq }: ServerContext): Caller => {
    const envelope = mcpReq.envelope as Record<string, { name?: string } | undefined> | undefined;
    return {
      client: label(envelope?.[CLIENT_INFO_META_KEY]?.name ?? server.getClientVersion()?.name),
      signal: mcpReq.signal,
    };
  };
  server.setRequestHandler(
    'tools/list',
    (_request, context) => service.listTools(caller(context)) as Promise<ListToolsResult>,
  );
  server.setRequestHandler('tools/call', ({ params }, context) =>
    service.callTool(params.name, params.arguments, caller(context)),
  );
  server.setRequestHandler('resources/list', (_request, context) => service.listResources(caller(context)));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', ({ params }, context) =>
    service.readResource(params.uri, caller(context)),
  );
  return server;
}

/** Printable ASCII, so that it fits a header and a line of the audit log. */
export function clientLabel(name: unknown, instance: string | number): string {
  return `${(typeof name === 'string' ? name : 'mcp').replace(/[^!-~]+/g, '-').slice(0, 60)}#${instance}`;
}
