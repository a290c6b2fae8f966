import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/bridge/limits';
import { exampleMod, POLL } from '../support/bridge';
import { openWindow, waitingTool } from './in-process';

const ROUTES = ['GET /healthz', 'GET /cwtools/healthz', 'POST /rpc', 'POST /cwtools/rpc', 'POST /mcp'];

async function open() {
  const window = await openWindow(exampleMod());
  const client = window.connect();
  async function send(route: string, headers: object = client.headers, body?: string) {
    const [method, path] = route.split(' ');
    const sent = request({
      host: '127.0.0.1',
      port: client.manifest.port,
      method,
      path,
      headers: { ...headers },
      agent: false,
    });
    const [response] = await once(sent.end(body), 'response');
    return { status: response.statusCode, headers: response.headers, body: (await json(response)) as any };
  }
  return { ...window, client, send };
}

test('every route needs the token', async () => {
  const { send, client } = await open();
  for (const route of ROUTES) {
    for (const headers of [
      {},
      { authorization: `Bearer ${'0'.repeat(64)}` },
      { authorization: 'Bearer ' },
      { 'x-cwtools-mcp-token': 'é' },
    ]) {
      const { status, body } = await send(route, headers);
      expect([route, status, body.error.code, body.id]).toEqual([route, 401, -32001, null]);
    }
  }
  expect((await send('GET /healthz', { 'x-cwtools-mcp-token': client.manifest.token })).body).toEqual({
    ok: true,
    name: 'cwtools-mcp-extension-bridge',
    protocolVersion: 1,
    workspaceRoot: client.manifest.workspaceRoot,
  });
});

test.each([
  ['host', 'example.invalid'],
  ['host', '127.0.0.1.example.invalid'],
  ['origin', 'http://example.invalid'],
  ['origin', 'http://localhost:1'],
  ['origin', 'null'],
])('a foreign %s (%s) gets 403 even with the token, and no CORS headers', async (header, value) => {
  const { send, client } = await open();
  for (const route of [...ROUTES, 'OPTIONS /mcp']) {
    const { status, headers } = await send(route, { ...client.headers, [header]: value });
    expect([route, status, Object.keys(headers).filter((name) => name.startsWith('access-control'))]).toEqual([
      route,
      403,
      [],
    ]);
  }
});

test.each([
  ['{', 400, -32700, null],
  ['[]', 400, -32600, null],
  ['7', 400, -32600, null],
  ['{"jsonrpc":"1.0","id":3,"method":"x"}', 400, -32600, 3],
  ['{"jsonrpc":"2.0","id":{},"method":"x"}', 400, -32600, null],
  ['{"jsonrpc":"2.0","id":"a","method":""}', 400, -32600, 'a'],
  ['{"jsonrpc":"2.0","id":3,"method":"x","params":[]}', 400, -32600, 3],
  ['{"jsonrpc":"2.0","id":3,"method":"constructor"}', 200, -32601, 3],
  ['{"jsonrpc":"2.0","method":"x"}', 200, -32601, null],
])('%s gets %i with code %i', async (text, status, code, id) => {
  const { send } = await open();
  for (const route of ['POST /rpc', 'POST /cwtools/rpc']) {
    expect(await send(route, undefined, text)).toMatchObject({ status, body: { id, error: { code } } });
  }
});

test('other paths and verbs get 404, as does /mcp while it is off', async () => {
  const { send, settings, bridge, connect } = await open();
  settings.mcpEnabled = false;
  bridge.publish();
  for (const route of ['GET /', 'GET /rpc', 'POST /rpc/', 'POST /healthz', 'POST /mcp']) {
    expect(await send(route)).toMatchObject({ status: 404, body: { error: 'not_found' } });
  }
  expect([bridge.mcpUrl, connect().manifest.mcpUrl]).toEqual([undefined, undefined]);
});

test('a body of several megabytes is taken, and one over the limit is answered with 413', async () => {
  const { send, client } = await open();
  const body = (size: number) =>
    JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'resources/list', params: { pad: 'x'.repeat(size) } });
  expect((await send('POST /rpc', undefined, body(6_000_000))).status).toBe(200);
  const refused = await fetch(client.manifest.rpcUrl, {
    method: 'POST',
    headers: client.headers,
    body: body(LIMITS.requestBytes),
  });
  expect([refused.status, ((await refused.json()) as any).error.code]).toEqual([413, -32600]);
});

test('the token is in no answer and no log, and a new one replaces it at once', async () => {
  const { client, bridge, connect, log } = await open();
  const { result } = await client.rpc('bridge/metadata');
  expect(result.rpcUrl).toBe(client.manifest.rpcUrl);
  expect(JSON.stringify([result, log])).not.toContain(bridge.token);
  await bridge.regenerateToken();
  expect((await client.rpc('tools/list')).error.code).toBe(-32001);
  expect((await connect().rpc('tools/list')).result.tools).not.toEqual([]);
});

test('past the concurrency limit calls are turned away but health answers; abandoned calls are cancelled and make room', async () => {
  const { client, bridge, send } = await open();
  const { tool, signals } = waitingTool();
  bridge.registerTool(tool);
  const callers = Array.from({ length: LIMITS.concurrentRequests }, () => new AbortController());
  for (const { signal } of callers) client.rpc('tools/call', { name: 'wait' }, signal).catch(() => undefined);
  await expect.poll(() => signals.length, POLL).toBe(callers.length);

  expect(await send('POST /rpc', undefined, '{}')).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
  expect((await send('GET /cwtools/healthz')).status).toBe(200);
  for (const caller of callers) caller.abort();
  await expect.poll(() => signals.every(({ aborted }) => aborted), POLL).toBe(true);
  expect((await client.rpc('tools/list')).result.tools).not.toEqual([]);
});

test('connections that send nothing, half their headers or half their body are dropped', async () => {
  const { client } = await open();
  const { port, token } = client.manifest;
  const head = `POST /rpc HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nAuthorization: Bearer ${token}\r\n`;
  const sockets = ['', head, `${head}Content-Length: 100\r\n\r\n{`].map((text) => {
    const socket = connect(port, '127.0.0.1').on('error', () => undefined);
    socket.resume().write(text);
    return socket;
  });
  await expect.poll(() => sockets.map(({ destroyed }) => destroyed), POLL).toEqual([true, true, true]);
  expect((await client.rpc('tools/list')).result.tools).not.toEqual([]);
});
