import { EnvHttpProxyAgent, interceptors, request } from 'undici';
import type { UpdateOptions } from './update';

/** The largest community rule set is a few megabytes. */
export const MAX_ARCHIVE_MB = 64;
const SILENCE_MS = 20_000;

const REFUSALS: Record<number, string> = {
  403: 'the server refused, or its rate limit is reached',
  404: 'there is no such repository or revision',
  429: "the server's rate limit is reached",
};

/** Resolves to undefined when the archive still has this `etag`. */
export async function fetchArchive(
  url: string,
  etag: string | undefined,
  { proxy, signal }: UpdateOptions,
): Promise<{ archive: Buffer; etag?: string } | undefined> {
  const agent = new EnvHttpProxyAgent(proxy ? { httpProxy: proxy, httpsProxy: proxy } : {});
  try {
    const { statusCode, headers, body } = await request(url, {
      dispatcher: agent.compose(interceptors.redirect({ maxRedirections: 5 })),
      signal,
      headers: { 'user-agent': 'cwtools-bridge', ...(etag && { 'if-none-match': etag }) },
      headersTimeout: SILENCE_MS,
      bodyTimeout: SILENCE_MS,
    });
    // A body that is left unread is aborted below.
    body.on('error', () => {});
    if (statusCode === 304 && etag) return undefined;
    if (statusCode !== 200) throw new Error(`${REFUSALS[statusCode] ?? 'the server failed'} (HTTP ${statusCode})`);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_ARCHIVE_MB * 2 ** 20) throw new Error(`the archive is larger than ${MAX_ARCHIVE_MB} MB`);
      chunks.push(chunk);
    }
    return { archive: Buffer.concat(chunks), etag: headers.etag?.toString() };
  } finally {
    await agent.destroy();
  }
}
