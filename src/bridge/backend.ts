import type { Requests } from '../lsp/contract';

/** The way to the language server. */
export interface Backend {
  /** The server is running. It may still be loading. */
  readonly active: boolean;
  /** Rejects when the server is down, with `retryable: false` on the error if it will stay down. Aborting cancels the request. */
  send(method: string, params: unknown, signal?: AbortSignal): Promise<unknown>;
}

export function request<M extends keyof Requests>(
  backend: Backend,
  method: M,
  params: Requests[M]['params'],
  signal?: AbortSignal,
): Promise<Requests[M]['result']> {
  return backend.send(method, params, signal) as Promise<Requests[M]['result']>;
}
