/** What the proxy says while there is no bridge. Clients list tools only once, so it lists those of a mod. */
import { jsonResource, listedResource, RESOURCES } from '../resources/catalogue';
import type { Service } from '../calls/service';
import { failure, toolResult } from '../calls/envelope';
import { listed } from '../tools/listing';
import { ToolError } from '../calls/tool';
import { Toolbox } from '../tools/toolbox';

export function offlineService(reason: string): Service {
  const envelope = failure(new ToolError('bridge_unavailable', reason, 'unavailable'));
  return {
    async listTools({ readOnly = false, listing = 'progressive' }) {
      const situation = { detection: { kind: 'mod' as const, reason, evidence: [] }, readOnly, hasEditor: true };
      const tools = new Toolbox().list(situation, listing);
      return { tools: tools.map((tool) => listed(tool, listing === 'progressive')) };
    },
    callTool: async () => toolResult(envelope),
    listResources: async () => ({ resources: RESOURCES.map(listedResource) }),
    readResource: async (uri) => jsonResource(uri, envelope),
  };
}
