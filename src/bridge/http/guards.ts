/** Checks that come before a body is read. Each calls `next`, or answers by itself. */
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { LIMITS } from '../limits';
import { REFUSED, sendError, UNAUTHORISED } from '../json-rpc';

export type Guard = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export function isLoopback(host: string): boolean {
  return LOOPBACK_HOST.test(host);
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function tokensOf({ headers }: IncomingMessage): string[] {
  const bearer = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  return [bearer, headers['x-cwtools-mcp-token']].filter((token) => typeof token === 'string');
}

/** `Host` may name any port, since a tunnel may forward another one. Any other origin is foreign, local ones too. */
export function admit(tokens: () => string[]): Guard {
  return (request, response, next) => {
    const refuse = (status: number, code: number, message: string): void => sendError(response, status, code, message);
    const { host = '', origin } = request.headers;
    if (!isLoopback(host)) return refuse(403, REFUSED, 'The Host header must name the loopback address.');
    if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
      return refuse(403, REFUSED, 'Requests from web pages are refused.');
    }
    const valid = tokens().map(digest);
    if (
      tokensOf(request)
        .map(digest)
        .some((given) => valid.some((token) => timingSafeEqual(given, token)))
    )
      return next();
    refuse(
      401,
      UNAUTHORISED,
      'The token is missing or stale. Send the one in the bridge manifest as "Authorization: Bearer <token>".',
    );
  };
}

export function limitConcurrency(): Guard {
  let running = 0;
  return (_request, response, next) => {
    if (running >= LIMITS.concurrentRequests) {
      response.setHeader('retry-after', '1');
      return sendError(response, 503, REFUSED, `${running} requests are already running. Ask again in a moment.`);
    }
    running++;
    response.once('close', () => running--);
    next();
  };
}
