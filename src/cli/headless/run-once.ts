import { statusAfterLoad } from '../../bridge/calls/loading';
import { notReady } from '../../bridge/calls/project';
import type { ToolContext } from '../../bridge/calls/tool';
import { guardedBackend } from '../../bridge/guarded-backend';
import type { OnceOptions } from '../bridge-options';
import { headlessHost, log, startServer } from './session';

/** Loads a mod with no editor, runs one job on it as a tool would, and prints the result as text or JSON. */
export async function runOnce<T>(
  folder: string,
  options: OnceOptions,
  job: (context: ToolContext) => Promise<T>,
  asText: (result: T) => string,
): Promise<T> {
  const host = headlessHost(folder, options);
  const { kind, reason } = host.detect();
  if (kind === 'unsupported') throw new Error(`${reason} If it is a mod, name its game with --game.`);
  const server = startServer(folder, options);
  try {
    const context = { host, backend: guardedBackend(server), signal: new AbortController().signal, client: 'cli' };
    const status = await statusAfterLoad(context, Infinity);
    if (status.phase !== 'ready') throw notReady(status);
    for (const { message } of status.notices) log(message);
    const result = await job(context);
    console.log(options.format === 'json' ? JSON.stringify(result) : asText(result));
    return result;
  } finally {
    await server.stop();
  }
}
