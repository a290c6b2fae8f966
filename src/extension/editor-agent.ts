import * as vscode from 'vscode';
import type { Bridge } from '../bridge/host';
import type { Session } from './session';
import { bridgeSettings } from './settings';
import { SERVER_NAME } from './agents/clients';
import { type StdioCommand, forWorkspace, proxyCommand } from './agents/launcher';

/** Cursor's own API, and that of VS Code from 1.101. Our typings have neither. */
interface McpApis {
  cursor?: {
    mcp?: {
      registerServer(config: { name: string; server: Required<StdioCommand> }): void;
      unregisterServer(name: string): void;
    };
  };
  lm?: { registerMcpServerDefinitionProvider?(id: string, provider: object): vscode.Disposable };
  McpHttpServerDefinition: new (label: string, uri: vscode.Uri, headers: object, version: string) => object;
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: object,
    version: string,
  ) => object;
}

interface Offer {
  name: string;
  stdio: Required<StdioCommand>;
  http?: { url: string; token: string };
  /** Editors keep a server's tool list until this changes. */
  version: string;
}

const apis = vscode as unknown as McpApis;

/** Offers each bridge to the agent that is built into the editor. */
export function registerWithEditorAgent(session: Session): vscode.Disposable {
  const editor = cursorRegistry() ?? providerRegistry();
  let offered = '[]';
  const listener = session.onDidChange(() => {
    const offers = [...session.bridges.all].map(([folder, bridge], index) => offerOf(session, folder, bridge, index));
    if (JSON.stringify(offers) !== offered) editor?.offer(offers);
    offered = JSON.stringify(offers);
  });
  return vscode.Disposable.from(listener, ...(editor ? [editor] : []));
}

function offerOf({ context }: Session, folder: string, { mcpUrl, token }: Bridge, index: number): Offer {
  return {
    name: index === 0 ? SERVER_NAME : `${SERVER_NAME}-${index + 1}`,
    stdio: { env: {}, ...forWorkspace(proxyCommand(context.globalStorageUri.fsPath), folder) },
    http: mcpUrl ? { url: mcpUrl, token } : undefined,
    version: `${context.extension.packageJSON.version}-${bridgeSettings().toolListing}`,
  };
}

interface Registry {
  offer(offers: Offer[]): void;
  dispose(): void;
}

/** Cursor has the provider API too, but it does nothing there. Stdio, because Cursor has been seen to drop headers. */
function cursorRegistry(): Registry | undefined {
  const mcp = apis.cursor?.mcp;
  if (!mcp) return undefined;
  let names: string[] = [];
  const offer = (offers: Offer[]): void => {
    names.forEach((name) => mcp.unregisterServer(name));
    offers.forEach(({ name, stdio }) => mcp.registerServer({ name, server: stdio }));
    names = offers.map(({ name }) => name);
  };
  return { offer, dispose: () => offer([]) };
}

function providerRegistry(): Registry | undefined {
  if (!apis.lm?.registerMcpServerDefinitionProvider) return undefined;
  const changed = new vscode.EventEmitter<void>();
  let current: Offer[] = [];
  const define = ({ name, stdio, http, version }: Offer): object =>
    http
      ? new apis.McpHttpServerDefinition(
          name,
          vscode.Uri.parse(http.url),
          { Authorization: `Bearer ${http.token}` },
          version,
        )
      : new apis.McpStdioServerDefinition(name, stdio.command, stdio.args, stdio.env, version);
  const registration = apis.lm.registerMcpServerDefinitionProvider(SERVER_NAME, {
    onDidChangeMcpServerDefinitions: changed.event,
    provideMcpServerDefinitions: () => current.map(define),
  });
  return {
    offer(offers) {
      current = offers;
      changed.fire();
    },
    dispose: () => registration.dispose(),
  };
}
