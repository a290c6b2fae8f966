import type { Backend } from './backend';
import { ToolError } from './calls/tool';
import { INVALID_PARAMS, METHOD_NOT_FOUND } from './json-rpc';

/** vscode-jsonrpc's codes for a connection that broke, and LSP's for a server that has yet to start. */
const CONNECTION_LOST = [-32099, -32098, -32097, -32096, -32002];

/** Turns whatever a backend throws into an error that tells the caller whether to ask again, and obeys aborts at once. */
export function guardedBackend(backend: Backend): Backend {
  const explain = (method: string, error: unknown): ToolError => {
    if (error instanceof ToolError) return error;
    const { code, message, retryable = true } = error as { code?: number; message: string; retryable?: boolean };
    if (!backend.active || CONNECTION_LOST.includes(code ?? 0)) {
      const advice = retryable ? 'Ask again in a few seconds.' : 'The person has to restart it.';
      return new ToolError(
        'lsp_unavailable',
        `The language server is not running (${message}). ${advice}`,
        'unavailable',
        { retryable },
      );
    }
    if (code === METHOD_NOT_FOUND) {
      return new ToolError('not_supported', `The language server in use does not offer ${method}.`, 'unavailable');
    }
    return new ToolError(code === INVALID_PARAMS ? 'invalid_arguments' : 'lsp_command_failed', message);
  };

  return {
    get active() {
      return backend.active;
    },
    send: (method, params, signal) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const abort = (): void => reject(signal?.reason);
        signal?.addEventListener('abort', abort, { once: true });
        (async () => backend.send(method, params, signal))()
          .then(resolve, (error) => reject(explain(method, error)))
          .finally(() => signal?.removeEventListener('abort', abort));
      }),
  };
}
