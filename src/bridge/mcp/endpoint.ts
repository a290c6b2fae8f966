import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, type Server } from '@modelcontextprotocol/server';
import { CLIENT_HEADER, clientOf } from '../json-rpc';
import type { Service } from '../calls/service';
import { clientLabel, mcpServer } from './server';

const SESSION_HEADER = 'mcp-session-id';

interface Message {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown; clientInfo?: { name?: unknown } };
}

interface Exchange {
  label(clientName?: string): string;
  server?: Server;
}

/**
 * Streamable HTTP for both generations of the protocol, with a fresh server for each request.
 *
 * Clients before 2026-07-28 name themselves only in `initialize` and cancel with a separate request. The session id
 * that they are given is just a label that ties those together. Nothing is stored under it, so it outlives a restart.
 */
export function mcpEndpoint(
  service: Service,
  folder?: string,
): (request: IncomingMessage, response: ServerResponse, body: unknown) => Promise<void> {
  const running = new Map<string, Exchange>();
  const handle = toNodeHandler(
    createMcpHandler(
      ({ authInfo }) => {
        const exchange = authInfo?.extra?.exchange as Exchange;
        return (exchange.server = mcpServer(service, exchange.label, folder));
      },
      { maxSubscriptions: 16 },
    ),
  );

  return (request, response, body) => {
    const { id, method, params } = (body ?? {}) as Message;
    const session = request.headers[SESSION_HEADER]?.toString().slice(0, 120);
    const exchange: Exchange = {
      label: (name) =>
        name && !request.headers[CLIENT_HEADER] ? clientLabel(name, 'http') : (session ?? clientOf(request)),
    };
    if (method === 'initialize') {
      response.setHeader(SESSION_HEADER, clientLabel(params?.clientInfo?.name, randomBytes(6).toString('hex')));
    } else if (session && method === 'notifications/cancelled') {
      void running.get(JSON.stringify([session, params?.requestId]))?.server?.close();
    } else if (session && id !== undefined) {
      const key = JSON.stringify([session, id]);
      running.set(key, exchange);
      response.once('close', () => running.delete(key));
    }
    const auth = { token: '', clientId: '', scopes: [], extra: { exchange } };
    return handle(Object.assign(request, { auth }), response, body);
  };
}
