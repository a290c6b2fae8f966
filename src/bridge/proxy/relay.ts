import type { Caller, Service } from '../calls/service';
import { type ToolResult, withWarning } from '../calls/envelope';
import type { Search } from './discovery';
import { Link } from './link';

/** The service of a bridge in another process. */
export function relayedService(search: Search, choices: Pick<Caller, 'readOnly' | 'listing'>): Service {
  const link = new Link(search);
  async function relay<T>(
    method: string,
    params: object,
    caller: Caller,
    instead: (offline: Service) => Promise<T>,
  ): Promise<T> {
    try {
      const { result, fallbackMod } = await link.call(
        method,
        { ...params, readOnly: choices.readOnly, listing: choices.listing ?? 'configured' },
        caller,
      );
      if (!fallbackMod || method !== 'tools/call') return result as T;
      const warning = `This agent started in no mod, so this answer is about ${fallbackMod}, which is open in the editor.`;
      return withWarning(result as ToolResult, warning) as T;
    } catch (error) {
      caller.signal.throwIfAborted();
      const { offlineService } = await import('./offline');
      return instead(offlineService((error as Error).message));
    }
  }
  return {
    listTools: (caller) => relay('tools/list', {}, caller, (offline) => offline.listTools({ ...caller, ...choices })),
    callTool: (name, args, caller) =>
      relay('tools/call', { name, arguments: args }, caller, (offline) => offline.callTool(name, args, caller)),
    listResources: (caller) => relay('resources/list', {}, caller, (offline) => offline.listResources(caller)),
    readResource: (uri, caller) =>
      relay('resources/read', { uri }, caller, (offline) => offline.readResource(uri, caller)),
  };
}
