import type { Backend } from './backend';
import type { Host } from './host';
import { onceLoaded } from './calls/loading';
import { listResources, readResource } from './resources/catalogue';
import type { Caller, Service } from './calls/service';
import { failure, success, toolResult, withProjectState } from './calls/envelope';
import { brief } from './tools/brief';
import { listed } from './tools/listing';
import type { ToolContext } from './calls/tool';
import { situationOf, type Toolbox } from './tools/toolbox';

function withoutWrites(host: Host): Host {
  const { folder, storage, app, editor } = host;
  const settings: Host['settings'] = () => ({ ...host.settings(), readOnly: true });
  return { folder, storage, app, editor, settings, detect: () => host.detect(), log: (message) => host.log(message) };
}

/** The service of this process's own host and language server. */
export function localService(host: Host, backend: Backend, toolbox: Toolbox): Service {
  const readOnlyHost = withoutWrites(host);
  const contextOf = ({ client, signal, readOnly, listing }: Caller): ToolContext => ({
    host: readOnly ? readOnlyHost : host,
    backend,
    client,
    signal,
    isBrief: (listing ?? host.settings().toolListing) === 'progressive',
  });

  return {
    async listTools(caller) {
      const context = contextOf(caller);
      const tools = toolbox.list(situationOf(context.host), context.isBrief ? 'progressive' : 'full');
      return { tools: tools.map((tool) => listed(tool, context.isBrief === true)) };
    },
    async callTool(name, args, caller) {
      const context = contextOf(caller);
      let image: Buffer | undefined;
      const envelope = await onceLoaded(context, async () => {
        const tool = toolbox.find(name, context);
        const { png, ...answer } = await toolbox.run(tool, args, context);
        image = png;
        return success(answer, tool.access !== 'read');
      }).catch((error: unknown) => {
        caller.signal.throwIfAborted();
        const failed = failure(error);
        if (failed.error?.code === 'internal_error') host.log(`${name} failed: ${(error as Error).stack}`);
        return failed;
      });
      const whole = withProjectState(envelope, host.detect(), context.status);
      return toolResult(context.isBrief ? brief(whole) : whole, image);
    },
    listResources: (caller) => listResources(contextOf(caller)),
    readResource: (uri, caller) => readResource(uri, contextOf(caller)),
  };
}
