/** `/cwtools/rpc`: raw answers for the native client, which runs the tools itself. */
import { version } from '../../../../package.json';
import type { Backend } from '../../backend';
import { projectRefusal, readOnlyRefusal } from '../../calls/gate';
import type { Host } from '../../host';
import { INVALID_PARAMS, METHOD_NOT_FOUND, RpcError, type RpcMethod, type RpcMethods } from '../../json-rpc';
import { LIMITS } from '../../limits';
import { PROTOCOL_VERSION } from '../../manifests/manifest';
import { StillLoading } from '../../calls/project';
import type { Service } from '../../calls/service';
import { shrink } from '../../shrink';
import { type ToolContext, ToolError } from '../../calls/tool';
import { COMMAND_PREFIX, COMMANDS, REQUIRED_COMMANDS } from './commands';
import { lspRequest } from './lsp-requests';

const HANDSHAKE = 'getHostCapabilities';
const ADVERTISED = [...new Set([HANDSHAKE, ...REQUIRED_COMMANDS, ...Object.keys(COMMANDS)])].map(
  (name) => COMMAND_PREFIX + name,
);

function assertProject(host: Host): void {
  const refused = projectRefusal(host.detect());
  if (refused) throw refused;
}

async function execute(name: string, args: unknown[], context: ToolContext): Promise<unknown> {
  assertProject(context.host);
  const found = COMMANDS[name];
  if (!found) throw new ToolError('not_supported', `This bridge does not offer ${name}.`, 'unavailable');
  if (found.writes && context.host.settings().readOnly) throw readOnlyRefusal(name);
  const { value, cut } = shrink(await found.run(args, context), LIMITS.nativeCharacters);
  return cut.length > 0 ? { ...(value as object), truncated: true } : value;
}

/** The client takes a JSON-RPC error for a bridge that is down, so every other failure goes in the result. */
function commandFailure(error: unknown): object {
  if (error instanceof StillLoading)
    return { ok: false, status: 'unavailable', error: { code: 'loading', message: error.message } };
  if (!(error instanceof ToolError) || error.code === 'lsp_unavailable') throw error;
  const { code, message, status } = error;
  return status === 'unavailable'
    ? { ok: false, status, error: { code, message } }
    : { ok: false, status: 'error', code, error: message };
}

export function nativeMethods(host: Host, backend: Backend, service: Service): RpcMethods {
  const ideMethod =
    (tool: string): RpcMethod =>
    async ({ args }, caller) => {
      const { structuredContent, content } = await service.callTool(tool, args, { ...caller, listing: 'full' });
      const { data, error } = structuredContent;
      if (content[1]) return { ...(data as object), pngBase64: content[1].data };
      return data ?? { success: false, error: error?.message };
    };

  return {
    async 'cwtools/executeCommand'(params, caller) {
      const args = params.args ?? params.arguments ?? [];
      if (typeof params.command !== 'string' || !ADVERTISED.includes(params.command)) {
        throw new RpcError(
          METHOD_NOT_FOUND,
          `That command is not allowed. ${COMMAND_PREFIX}${HANDSHAKE} lists those that are.`,
        );
      }
      if (!Array.isArray(args)) throw new RpcError(INVALID_PARAMS, '`args` must be an array.');
      const name = params.command.slice(COMMAND_PREFIX.length);
      // The client never retries a failed handshake, so it depends on nothing.
      if (name === HANDSHAKE)
        return { ok: true, protocolVersion: PROTOCOL_VERSION, serverVersion: version, commands: ADVERTISED };
      return execute(name, args, { host, backend, ...caller }).catch(commandFailure);
    },
    async 'cwtools/lspRequest'({ method, params }, caller) {
      assertProject(host);
      return lspRequest(method, params, { host, backend, ...caller });
    },
    'cwtools/getIdeContext': ideMethod('get_ide_context'),
    'cwtools/openVisualEditor': ideMethod('open_in_visual_editor'),
    'cwtools/captureGuiPreview': ideMethod('capture_gui_preview'),
  };
}
