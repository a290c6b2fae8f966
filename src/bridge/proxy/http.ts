import type { IncomingMessage, ServerResponse } from 'node:http';
import { toWebRequest } from '@modelcontextprotocol/node';
import { admit, limitConcurrency } from '../http/guards';
import { refuseBody, sendJson } from '../json-rpc';
import { listen, type Listener } from '../http/listen';
import { LIMITS } from '../limits';
import { mcpEndpoint } from '../mcp/endpoint';
import type { Service } from '../calls/service';

/** Only `/mcp`, behind the same guards as the bridge's own routes. */
export function serveMcpOverHttp(
  service: Service,
  tokens: () => string[],
  ports: number[],
  address: string,
): Promise<Listener> {
  const [admitted, limited, endpoint] = [admit(tokens), limitConcurrency(), mcpEndpoint(service)];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url !== '/mcp') return sendJson(response, 404, { error: 'not_found' });
    let body: unknown;
    try {
      if (request.method === 'POST')
        body = await (await toWebRequest(request, undefined, { maxRequestBodySize: LIMITS.requestBytes })).json();
    } catch (error) {
      return refuseBody(response, (error as { status?: number }).status ?? 400);
    }
    await endpoint(request, response, body);
  }

  return listen(
    (request, response) =>
      admitted(request, response, () => limited(request, response, () => void answer(request, response))),
    ports,
    address,
  );
}
