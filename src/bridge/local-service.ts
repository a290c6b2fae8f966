import type { Backend } from './backend';
import type { Host } from './host';
import { listResources, readResource } from './resources/catalogue';
import type { Caller, Service } from './service';
import { failure, success, toolResult, withProjectState } from './tools/envelope';
import { listed } from './tools/listing';
import type { ToolContext } from './tools/tool';
import { situationOf, type Toolbox } from './tools/toolbox';

/** The service of this process's own host and language server. */
export function localService(host: Host, backend: Backend, toolbox: Toolbox): Service {
  // Tools keep state per host, so each of the two stays the same object from call to call.
  const readOnlyHost: Host = Object.create(host, {
    settings: { value: () => ({ ...host.settings(), readOnly: true }) },
  });
  const contextOf = ({ client, signal, readOnly }: Caller): ToolContext => ({
    host: readOnly ? readOnlyHost : host,
    backend,
    client,
    signal,
  });

  return {
    async listTools(caller) {
      const tools = toolbox.list(situationOf(contextOf(caller).host), caller.listing ?? host.settings().toolListing);
      return { tools: tools.map(listed) };
    },
    async callTool(name, args, caller) {
      const context = contextOf(caller);
      const envelope = await (async () => {
        const tool = toolbox.find(name, context);
        return success(await toolbox.run(tool, args, context), tool.access !== 'read');
      })().catch((error: unknown) => {
        caller.signal.throwIfAborted();
        const failed = failure(error);
        if (failed.error?.code === 'internal_error') host.log(`${name} failed: ${(error as Error).stack}`);
        return failed;
      });
      return toolResult(withProjectState(envelope, host.detect(), context.status));
    },
    listResources: (caller) => listResources(contextOf(caller)),
    readResource: (uri, caller) => readResource(uri, contextOf(caller)),
  };
}
