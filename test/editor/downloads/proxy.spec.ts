import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import * as vscode from 'vscode';
import { archive } from '../../support/archive';
import { closeAll, notification, ready, setSetting } from '../harness/window';

describe('the rules download', () => {
  const body = archive({ 'config/a.cwt': 'types = { }' });
  const host = createServer((_, response) => response.end(body));
  const portOf = (server) => (server.address() as AddressInfo).port;
  const tunnels: string[] = [];
  // It leads to the server above and nowhere else.
  const proxy = createServer().on('connect', (request, client) => {
    tunnels.push(request.url);
    client.on('error', () => {});
    if (request.url !== `127.0.0.1:${portOf(host)}`) return void client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    const upstream = connect(portOf(host), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    client.pipe(upstream.on('error', () => {})).pipe(client);
  });

  async function reload(repository: string, result: string | RegExp) {
    await setSetting('cwtools.rules_repository', repository);
    await setSetting('cwtools.rules_version', 'latest');
    await vscode.commands.executeCommand('cwtoolsBridge.reloadRules');
    await notification(result);
  }

  before(async () => {
    await Promise.all([host, proxy].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
    await ready();
  });
  beforeEach(() => void tunnels.splice(0));
  afterEach(closeAll);
  after(() => [host, proxy].forEach((server) => server.close().closeAllConnections()));

  it('ends with a message that names the rules', async () => {
    await reload(`http://127.0.0.1:${portOf(host)}/team/direct`, /reloaded.*team\/direct/);
    assert.deepEqual(tunnels, []);
  });

  it("goes the editor's way: through a proxy that was set after the start", async () => {
    await setSetting('http.proxy', `http://127.0.0.1:${portOf(proxy)}`);
    // The editor uses no proxy for a host that is spelt 127.0.0.1 or localhost. The proxy refuses this name.
    const address = `rules.localhost:${portOf(host)}`;
    await reload(`https://${address}/team/refused`, /did not work.*502/);
    assert.equal(tunnels[0], address);
  });

  it('takes a proxy that is written without a scheme', async () => {
    await setSetting('http.proxy', `127.0.0.1:${portOf(proxy)}`);
    await reload(`http://127.0.0.1:${portOf(host)}/team/bare`, /reloaded.*team\/bare/);
    assert.equal(tunnels[0], `127.0.0.1:${portOf(host)}`);
  });
});
