import { LSPErrorCodes, ResponseError } from 'vscode-languageclient/node';
import { fetchArchive } from '../../engine/setup-api';
import type { ClientRequests } from '../../lsp/contract';
import { userValue } from '../settings';

type Request = ClientRequests['cwtools/fetchArchive'];

/** Only the extension host's `fetch` knows the system's proxy and certificates, so the server downloads through it. */
export async function fetchForServer(request: Request['params']): Promise<Request['result']> {
  // That `fetch` ignores an `http.proxy` without a scheme, such as `127.0.0.1:7890`.
  const proxy = userValue<string>('http.proxy')?.trim();
  if (proxy && !proxy.includes('://')) return { proxy };
  const fetched = await fetchArchive(fetch, request).catch(({ message }: Error) => {
    throw new ResponseError(LSPErrorCodes.RequestFailed, message);
  });
  return fetched ? { base64: fetched.archive.toString('base64'), etag: fetched.etag } : null;
}
