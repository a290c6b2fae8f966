import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { request } from '../../backend';
import { INVALID_PARAMS, METHOD_NOT_FOUND, RpcError } from '../../json-rpc';
import { LIMITS } from '../../limits';
import { readablePath } from '../../calls/paths';
import { notReady, projectStatus } from '../../calls/project';
import { shrink } from '../../shrink';
import { describeIssues } from '../../calls/arguments';
import type { ToolContext } from '../../calls/tool';

const DOCUMENT = z.object({ textDocument: z.object({ uri: z.string() }) });
const POSITION = DOCUMENT.extend({ position: z.object({ line: z.int().min(0), character: z.int().min(0) }) });

/** Only these fields reach the server. */
const METHODS = new Map<unknown, z.ZodType<{ textDocument?: { uri: string }; query?: string }>>([
  ['textDocument/completion', POSITION.extend({ context: z.object({ triggerKind: z.int() }).optional() })],
  ['textDocument/documentSymbol', DOCUMENT],
  ['textDocument/definition', POSITION],
  [
    'textDocument/references',
    POSITION.extend({ context: z.object({ includeDeclaration: z.boolean() }).default({ includeDeclaration: true }) }),
  ],
  ['workspace/symbol', z.object({ query: z.string().default('') })],
]);

/** The client keeps at most 200, in our order. An outline is only cut by size. */
const MOST_ITEMS = 2000;

export async function lspRequest(method: unknown, given: unknown, context: ToolContext): Promise<unknown> {
  const schema = METHODS.get(method);
  if (!schema)
    throw new RpcError(METHOD_NOT_FOUND, `Only these LSP methods are allowed: ${[...METHODS.keys()].join(', ')}.`);
  const { data: params, error } = schema.safeParse(given ?? {});
  if (error) throw new RpcError(INVALID_PARAMS, describeIssues(error));

  const { backend, host, signal } = context;
  const file = params.textDocument && (await readablePath(context, params.textDocument.uri));
  if (file) params.textDocument = { uri: pathToFileURL(file).href };
  // Plain LSP answers from what the server last saw, and with nothing while it loads.
  const status = await projectStatus(context).catch(unlessUnsupported);
  if (status && status.phase !== 'ready') throw notReady(status);
  if (status) await request(backend, 'cwtools/refresh', { folder: host.folder }, signal).catch(unlessUnsupported);

  const result = (await backend.send(method as string, params, signal)) ?? null;
  return shrink(method === 'textDocument/documentSymbol' ? result : capped(result), LIMITS.nativeCharacters).value;
}

/** Another CWTools server has plain LSP but none of our own requests. */
function unlessUnsupported(error: { code?: unknown }): undefined {
  if (error.code === 'not_supported') return undefined;
  throw error;
}

function capped(result: unknown): unknown {
  if (Array.isArray(result)) return result.slice(0, MOST_ITEMS);
  const items = (result as { items?: unknown[] } | null)?.items;
  return items && items.length > MOST_ITEMS
    ? { ...(result as object), isIncomplete: true, items: items.slice(0, MOST_ITEMS) }
    : result;
}
