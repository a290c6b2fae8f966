import type { IncomingMessage, ServerResponse } from 'node:http';
import { LIMITS } from './limits';
import type { Caller } from './calls/service';

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const UNAUTHORISED = -32001;
export const REFUSED = -32000;

/** Names the agent behind a request, for the audit log and for transactions. */
export const CLIENT_HEADER = 'x-cwtools-client';

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export type RpcMethod = (params: Record<string, unknown>, caller: Caller) => Promise<unknown>;
export type RpcMethods = Record<string, RpcMethod>;
type Id = string | number | null;

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const bytes = Buffer.from(`${JSON.stringify(body)}\n`);
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'content-length': bytes.length,
    'cache-control': 'no-store',
  });
  response.end(bytes);
}

export function sendError(
  response: ServerResponse,
  status: number,
  code: number,
  message: string,
  id: Id = null,
): void {
  sendJson(response, status, { jsonrpc: '2.0', id, error: { code, message } });
}

/** Answers a body that could not be read, with the HTTP status that its reader chose. */
export function refuseBody(response: ServerResponse, status: number): void {
  if (status === 413)
    sendError(response, 413, INVALID_REQUEST, `A request may have at most ${LIMITS.requestBytes} bytes.`);
  else sendError(response, status, PARSE_ERROR, 'The body is not JSON.');
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function clientOf({ headers }: IncomingMessage): string {
  return String(headers[CLIENT_HEADER] ?? headers['user-agent'] ?? 'unknown').slice(0, 120);
}

/** Answers one JSON-RPC request, and cancels its work when the connection closes. */
export async function answerRpc(
  methods: RpcMethods,
  body: unknown,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (!isObject(body)) return sendError(response, 400, INVALID_REQUEST, 'Send one JSON-RPC request, as an object.');
  const { jsonrpc, id = null, method, params = {} } = body;
  if (id !== null && typeof id !== 'string' && !(typeof id === 'number' && Number.isFinite(id))) {
    return sendError(response, 400, INVALID_REQUEST, '`id` must be a string, a number or null.');
  }
  if (jsonrpc !== '2.0' || typeof method !== 'string' || !method || !isObject(params)) {
    return sendError(
      response,
      400,
      INVALID_REQUEST,
      'A request has `jsonrpc: "2.0"`, a `method` and an object as `params`.',
      id,
    );
  }
  if (!Object.hasOwn(methods, method)) {
    return sendError(response, 200, METHOD_NOT_FOUND, `This route has only ${Object.keys(methods).join(', ')}.`, id);
  }

  const closed = new AbortController();
  response.once('close', () => response.writableFinished || closed.abort());
  try {
    const result = await methods[method](params, { client: clientOf(request), signal: closed.signal });
    sendJson(response, 200, { jsonrpc: '2.0', id, result: result ?? null });
  } catch (error) {
    if (closed.signal.aborted) return;
    sendError(response, 200, error instanceof RpcError ? error.code : INTERNAL_ERROR, (error as Error).message, id);
  }
}
