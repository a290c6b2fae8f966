import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LIMITS } from '../limits';

export const LOOPBACK = '127.0.0.1';

export interface Listener {
  port: number;
  close(): Promise<void>;
}

/**
 * The remembered port, then some below the ranges from which systems take the ports of outgoing connections, which are
 * likely to be free next time too.
 */
export function stablePorts(remembered?: number): number[] {
  return [...(remembered ? [remembered] : []), ...Array.from({ length: 8 }, () => randomInt(20_000, 32_768)), 0];
}

export function portMovedMessage(from: number, to: number): string {
  return `Port ${from} is taken, so the MCP endpoint has moved to ${to}. Give HTTP agents the new address.`;
}

/** Listens on the first of `ports` that is free. Slow and silent connections are dropped. */
export async function listen(handler: RequestListener, ports: number[], address: string = LOOPBACK): Promise<Listener> {
  const server = createServer(
    {
      headersTimeout: LIMITS.headersMs,
      requestTimeout: LIMITS.bodyMs,
      connectionsCheckingInterval: 1000,
      keepAliveTimeout: 60_000,
    },
    handler,
  );
  server.maxConnections = LIMITS.connections;
  server.timeout = LIMITS.silentConnectionMs;

  for (const [index, port] of ports.entries()) {
    try {
      await once(server.listen(port, address), 'listening');
      break;
    } catch (error) {
      if (index === ports.length - 1) throw error;
    }
  }
  return {
    port: (server.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
