import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { CLIENT_HEADER } from '../json-rpc';
import type { Manifest } from '../manifests/manifest';
import type { Caller } from '../calls/service';
import { findBridges, type Search } from './discovery';

/** How long a call waits for a window that was there a moment ago, which is what a reload looks like. */
const RELOAD_WAIT_MS = 8000;
const HEALTH_MS = 2000;

const OPEN_THE_FOLDER =
  'Open that folder in an editor with CWTools Bridge and trust it, then ask again. For another folder, start this proxy with --workspace; to work without an editor, with --standalone.';
const CHOOSE_A_MOD =
  'Leave one mod open and ask again, or name the mod: run "Connect an Agent" in its window and choose "This project", or start this proxy with --workspace.';

interface Reply {
  status?: number;
  body: { result?: unknown; error?: { message?: string }; workspaceRoot?: string };
}

/** `node:http` follows no redirect and no proxy setting, so the token stays on this machine. */
async function exchange(url: URL, token: string, { client, signal }: Caller, body?: object): Promise<Reply> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', [CLIENT_HEADER]: client };
  const sent = request(url, { method: body ? 'POST' : 'GET', headers, signal, agent: false });
  // Once the answer has begun, a failure also ends the answer's stream, and is reported from there.
  sent.on('error', () => undefined).end(body && JSON.stringify(body));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, body: (await json(response)) as Reply['body'] };
}

export interface Relayed {
  result: unknown;
  /** The mod that answered, when the agent is in no project. */
  fallbackMod?: string;
}

/** The way to whichever bridge serves the folder now. It reads the manifests for every call, and so follows restarts. */
export class Link {
  private checked?: string;
  private wasConnected = false;
  /** The mod that an agent in no project works on. It changes only after a call has failed and said so. */
  private fallbackMod?: string;

  constructor(private readonly search: Search) {}

  /** Rejects with a message that gives the remedy. A call that may have arrived is never sent again. */
  async call(method: string, params: object, caller: Caller): Promise<Relayed> {
    // Clients list tools long before an agent starts its work, so only a call settles on a mod.
    const isCall = method === 'tools/call';
    const deadline = Date.now() + (this.wasConnected ? RELOAD_WAIT_MS : 0);
    for (;;) {
      const { bridges, notes, isFallback } = findBridges(this.search, this.fallbackMod);
      for (const bridge of bridges) {
        const reply = (await this.isHealthy(bridge, caller))
          ? await this.post(bridge, method, params, caller)
          : undefined;
        if (!reply) continue;
        this.wasConnected = true;
        if (reply.body.error) throw new Error(`The bridge refused the call: ${reply.body.error.message}`);
        const fallbackMod = isFallback ? bridge.workspaceRoot : undefined;
        if (isCall) this.fallbackMod = fallbackMod;
        return { result: reply.body.result, fallbackMod };
      }
      if (Date.now() >= deadline) {
        this.wasConnected = false;
        const message = this.remedy(bridges.length > 0 ? ['Its bridge does not answer.'] : notes, isFallback);
        if (isCall) this.fallbackMod = undefined;
        throw new Error(message);
      }
      await delay(100, undefined, { signal: caller.signal });
    }
  }

  /** A pid may have been reused, so arguments go only to a port that has shown it is this workspace's bridge. */
  private async isHealthy({ rpcUrl, token, pid, workspaceRoot }: Manifest, caller: Caller): Promise<boolean> {
    const key = JSON.stringify([rpcUrl, token, pid]);
    if (this.checked === key) return true;
    const probe = exchange(new URL('healthz', rpcUrl), token, { ...caller, signal: AbortSignal.timeout(HEALTH_MS) });
    const reply = await probe.catch(() => undefined);
    if (reply?.status !== 200 || reply.body?.workspaceRoot !== workspaceRoot) return false;
    this.checked = key;
    return true;
  }

  /** Undefined when the call surely did not start. */
  private async post(
    { rpcUrl, token }: Manifest,
    method: string,
    params: object,
    caller: Caller,
  ): Promise<Reply | undefined> {
    try {
      const reply = await exchange(new URL(rpcUrl), token, caller, { jsonrpc: '2.0', id: 1, method, params });
      if (reply.status !== 401) return reply;
    } catch (error) {
      caller.signal.throwIfAborted();
      if ((error as NodeJS.ErrnoException).code !== 'ECONNREFUSED') {
        this.checked = undefined;
        throw new Error(
          'The editor went away during the call. Ask again; after a write, first look whether it was made.',
          { cause: error },
        );
      }
    }
    this.checked = undefined;
    return undefined;
  }

  private remedy(notes: string[], isFallback = false): string {
    const { folder } = this.search;
    const [problem, advice] = !isFallback
      ? [`No editor is serving ${this.fallbackMod ?? folder}.`, OPEN_THE_FOLDER]
      : this.fallbackMod
        ? [
            `No editor is serving ${this.fallbackMod} any more.`,
            'Ask again only if the work is about the mod that is open now.',
          ]
        : [`This agent started in ${folder}, which is in no mod, and not exactly one mod is open.`, CHOOSE_A_MOD];
    return [problem, ...notes.slice(0, 5), advice].join(' ');
  }
}
