/** The largest community rule set is a few megabytes. */
const MAX_ARCHIVE_MB = 64;
const SILENCE_MS = 20_000;

const REFUSALS: Record<number, string> = {
  403: 'the server refused, or its rate limit is reached',
  404: 'there is no such repository or revision',
  429: "the server's rate limit is reached",
};

export interface ArchiveRequest {
  url: string;
  /** Of the copy at hand. */
  etag?: string;
}

/** Undefined when the archive still has the `etag` of the request. */
export type FetchedArchive = { archive: Buffer; etag?: string } | undefined;

type Fetch = (url: string, init: { headers: Record<string, string>; signal: AbortSignal }) => Promise<Response>;

/** Proxies and certificates are left to `fetch`. */
export async function fetchArchive(
  fetch: Fetch,
  { url, etag }: ArchiveRequest,
  signal?: AbortSignal,
): Promise<FetchedArchive> {
  const own = new AbortController();
  const silence = setTimeout(() => own.abort(new Error('the server does not answer')), SILENCE_MS);
  try {
    const { status, headers, body } = await fetch(url, {
      headers: { 'user-agent': 'cwtools-bridge', ...(etag && { 'if-none-match': etag }) },
      signal: signal ? AbortSignal.any([signal, own.signal]) : own.signal,
    });
    if (status === 304 && etag) return undefined;
    if (status !== 200) throw new Error(`${REFUSALS[status] ?? 'the server failed'} (HTTP ${status})`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body!) {
      silence.refresh();
      size += chunk.length;
      if (size > MAX_ARCHIVE_MB * 2 ** 20) throw new Error(`the archive is larger than ${MAX_ARCHIVE_MB} MB`);
      chunks.push(chunk);
    }
    return { archive: Buffer.concat(chunks), etag: headers.get('etag') ?? undefined };
  } catch (error) {
    // Every network fault is a TypeError that says only "fetch failed" or "terminated".
    if (!(error instanceof TypeError)) throw error;
    throw new Error(`the connection to ${new URL(url).host} failed (${rootCause(error)})`, { cause: error });
  } finally {
    clearTimeout(silence);
    // Drops a body that was left unread.
    own.abort();
  }
}

function rootCause({ cause, message, code }: NodeJS.ErrnoException): string {
  return cause instanceof Error ? rootCause(cause) : message || String(code);
}
