import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished, vi } from 'vitest';
import { archive } from './archive';

/** Listens on loopback until the running test ends. */
export async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Stands in for the host of a rules repository, and lets this test and its children download, with no proxy. */
export async function rulesServer(files: Record<string, string>) {
  for (const name of ['CWTOOLS_OFFLINE', 'http_proxy', 'https_proxy', 'no_proxy']) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toUpperCase(), undefined);
  }
  onTestFinished(() => void vi.unstubAllEnvs());
  const host = {
    repository: '',
    body: archive(files),
    statuses: [] as number[],
    misbehave: undefined as RequestListener | undefined,
  };
  const server = createServer((request, response) => {
    if (request.url !== '/download') return void response.writeHead(302, { location: '/download' }).end();
    if (host.misbehave) return host.misbehave(request, response);
    const etag = `"${host.body.toString('base64').slice(-24)}"`;
    const status = request.headers['if-none-match'] === etag ? 304 : 200;
    host.statuses.push(status);
    response.writeHead(status, { etag }).end(host.body);
  });
  host.repository = `${await listen(server)}/team/rules`;
  return host;
}

/** Makes the next look at this store find its rules due for a refresh. */
export function ageDownloads(storage: string) {
  for (const key of readdirSync(join(storage, 'rules'))) {
    const file = join(storage, 'rules', key, 'current.json');
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), nextCheck: 0 }));
  }
}
