import type { Caller, Service } from '../calls/service';
import { INVALID_PARAMS, RpcError, type RpcMethods } from '../json-rpc';

function text(params: Record<string, unknown>, name: string): string {
  const value = params[name];
  if (typeof value !== 'string') throw new RpcError(INVALID_PARAMS, `\`${name}\` must be a string.`);
  return value;
}

/** `readOnly` and `listing` are ours; the public proxy sends neither, and gets every tool. */
function callerOf({ readOnly, listing }: Record<string, unknown>, caller: Caller): Caller {
  return {
    ...caller,
    readOnly: readOnly === true,
    listing: listing === 'configured' ? undefined : listing === 'progressive' ? listing : 'full',
  };
}

/** `/rpc`: the four MCP requests that a stdio proxy relays. */
export function relayMethods(service: Service, metadata: () => object): RpcMethods {
  return {
    'tools/list': (params, caller) => service.listTools(callerOf(params, caller)),
    'tools/call': async (params, caller) =>
      service.callTool(text(params, 'name'), params.arguments ?? params.args, callerOf(params, caller)),
    'resources/list': (_params, caller) => service.listResources(caller),
    'resources/read': async (params, caller) => service.readResource(text(params, 'uri'), caller),
    'bridge/metadata': async () => metadata(),
  };
}
