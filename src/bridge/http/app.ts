import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import express, { type ErrorRequestHandler } from 'express';
import type { Backend } from '../backend';
import type { Host } from '../host';
import { LIMITS } from '../limits';
import { MANIFEST_KIND, PROTOCOL_VERSION } from '../manifests/manifest';
import { nativeMethods } from '../public/native/methods';
import type { Service } from '../calls/service';
import { admit, limitConcurrency } from './guards';
import { answerRpc, INTERNAL_ERROR, refuseBody, type RpcMethods, sendError, sendJson } from '../json-rpc';
import { relayMethods } from './relay-methods';

export interface AppParts {
  host: Host;
  backend: Backend;
  service: Service;
  token(): string;
  /** The manifest without its token. */
  metadata(): object;
}

type Endpoint = (request: IncomingMessage, response: ServerResponse, body: unknown) => Promise<void>;

export function createApp({ host, backend, service, token, metadata }: AppParts): RequestListener {
  const app = express();
  app.disable('x-powered-by').enable('strict routing').enable('case sensitive routing');
  app.use(admit(() => [token()]));

  const health = (): object => ({ ok: true, protocolVersion: PROTOCOL_VERSION, workspaceRoot: host.folder });
  app.get('/healthz', (_request, response) => sendJson(response, 200, { ...health(), name: MANIFEST_KIND }));
  app.get('/cwtools/healthz', (_request, response) => sendJson(response, 200, { ...health(), active: backend.active }));

  const readBody = [limitConcurrency(), express.json({ limit: LIMITS.requestBytes, strict: false, type: () => true })];
  const serveRpc = (path: string, methods: RpcMethods): unknown =>
    app.post(path, ...readBody, (request, response) => answerRpc(methods, request.body, request, response));
  serveRpc('/rpc', relayMethods(service, metadata));
  serveRpc('/cwtools/rpc', nativeMethods(host, backend, service));

  // The MCP SDK is only started once somebody asks for it.
  let endpoint: Promise<Endpoint> | undefined;
  app.all(
    '/mcp',
    (_request, response, next) => {
      if (host.settings().mcpEnabled) return next();
      sendJson(response, 404, { error: 'not_found', message: 'The MCP endpoint is off. Turn it on in the editor.' });
    },
    ...readBody,
    async (request, response) => {
      endpoint ??= import('../mcp/endpoint').then(({ mcpEndpoint }) => mcpEndpoint(service, host.folder));
      await (
        await endpoint
      )(request, response, request.body);
    },
  );

  app.use((_request, response) => sendJson(response, 404, { error: 'not_found' }));
  app.use(((error: Error & { status?: number }, _request, response, next) => {
    if (response.headersSent) return next(error);
    if (error.status && error.status < 500) return refuseBody(response, error.status);
    host.log(`A request failed: ${error.stack}`);
    sendError(response, 500, INTERNAL_ERROR, 'The bridge failed. Its log says why.');
  }) satisfies ErrorRequestHandler);
  return app;
}
