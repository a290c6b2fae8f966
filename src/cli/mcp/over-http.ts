import { portMovedMessage, stablePorts } from '../../bridge/http/listen';
import { identityPath, loadIdentity, saveIdentity } from '../../bridge/manifests/identity';
import { headlessStorage, thisMachine } from '../../bridge/manifests/locations';
import { findBridges, type Search } from '../../bridge/proxy/discovery';
import { serveMcpOverHttp } from '../../bridge/proxy/http';
import type { Service } from '../../bridge/calls/service';
import type { McpOptions } from '../bridge-options';
import { log } from '../headless/session';

/** The token is `CWTOOLS_TOKEN`, or one that is kept for this folder. That of the bridge behind it is good too. */
export async function overHttp(service: Service, search: Search, options: McpOptions): Promise<void> {
  const file = identityPath(options.storage ?? headlessStorage(thisMachine()), search.folder, 'proxy');
  const identity = loadIdentity(file);
  const given = process.env.CWTOOLS_TOKEN;
  const tokens = (): string[] => [
    given || identity.token,
    ...(options.standalone ? [] : findBridges(search).bridges.map(({ token }) => token)),
  ];

  const ports = options.port === undefined ? stablePorts(identity.port) : [options.port];
  const { port, close } = await serveMcpOverHttp(service, tokens, ports, options.host);
  try {
    saveIdentity(file, { ...identity, port });
  } catch (error) {
    await close();
    throw error;
  }
  if (options.port === undefined && identity.port && identity.port !== port) log(portMovedMessage(identity.port, port));
  const host = options.host.includes(':') ? `[${options.host}]` : options.host;
  log(`MCP:   http://${host}:${port}/mcp\nToken: in ${given ? 'the variable CWTOOLS_TOKEN' : file}`);
}
