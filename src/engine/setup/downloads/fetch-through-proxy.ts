import { EnvHttpProxyAgent, fetch } from 'undici';
import { type ArchiveRequest, fetchArchive, type FetchedArchive } from './fetch-archive';
import type { UpdateOptions } from './update';

/** Proxy programs show their address as `127.0.0.1:7890`, and people copy it so. */
const withScheme = (proxy?: string): string | undefined =>
  proxy && !proxy.includes('://') ? `http://${proxy.trim()}` : proxy;

/** Node's own `fetch` knows no proxy. This takes the given one, else that of the environment, else none. */
export async function fetchThroughProxy(
  request: ArchiveRequest,
  { proxy, signal }: UpdateOptions,
): Promise<FetchedArchive> {
  const { env } = process;
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: withScheme(proxy || (env.http_proxy ?? env.HTTP_PROXY)),
    httpsProxy: withScheme(proxy || (env.https_proxy ?? env.HTTPS_PROXY)),
  });
  try {
    return await fetchArchive((url, init) => fetch(url, { ...init, dispatcher }) as Promise<Response>, request, signal);
  } finally {
    await dispatcher.destroy();
  }
}
