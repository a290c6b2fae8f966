/** `cwtools-bridge mcp`. Its bundle also runs by itself, since the extension keeps a copy of it for agents. */
import { join, resolve } from 'node:path';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Argument, Command } from 'commander';
import { storageFolders, thisMachine } from '../../bridge/manifests/locations';
import { manifestFolder } from '../../bridge/manifests/manifest';
import { clientLabel, mcpServer } from '../../bridge/mcp/server';
import type { Search } from '../../bridge/proxy/discovery';
import { relayedService } from '../../bridge/proxy/relay';
import { detectProject } from '../../engine/setup-api';
import { type McpOptions, withMcpOptions } from '../bridge-options';
import { exitAfter } from '../headless/session';
import { runProgram } from '../program';

function searchFor({ workspace, bridgeManifest, storage, readOnly }: McpOptions): Search {
  const { CLAUDE_PROJECT_DIR, CWTOOLS_MCP_WORKSPACE } = process.env;
  const folder = resolve(workspace || CWTOOLS_MCP_WORKSPACE || CLAUDE_PROJECT_DIR || '.');
  // A copy in an editor's storage finds that editor wherever it keeps its data.
  const storages = storage ? [storage] : [__dirname, join(__dirname, '..'), ...storageFolders(thisMachine())];
  return {
    folder,
    readOnly,
    folderIsExplicit: Boolean(workspace || CWTOOLS_MCP_WORKSPACE),
    manifest: bridgeManifest ? resolve(bridgeManifest) : undefined,
    places: [...new Set([...storages.map(manifestFolder), __dirname])],
    detect: () => detectProject(folder),
  };
}

export async function runProxy(options: McpOptions): Promise<void> {
  const search = searchFor(options);
  const own = options.standalone ? (await import('./standalone')).standalone(search.folder, options) : undefined;
  const service = own?.service ?? relayedService(search, { readOnly: options.readOnly, listing: options.tools });
  const exit = exitAfter(async () => own?.stop());

  if (options.http) {
    const { overHttp } = await import('./over-http');
    return overHttp(service, search, options).catch(async (error: unknown) => {
      await own?.stop();
      throw error;
    });
  }
  serveStdio(() => mcpServer(service, (name) => clientLabel(name, process.pid)));
  process.stdin.once('end', exit).once('close', exit);
}

if (require.main === module) {
  runProgram(
    withMcpOptions(new Command('cwtools-bridge mcp'))
      .addArgument(new Argument('[command]').choices(['mcp']))
      .exitOverride()
      .action((_command, options: McpOptions) => runProxy(options)),
  );
}
