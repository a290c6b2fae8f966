import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ProgressLocation, type QuickPickItem, commands, env, l10n, window } from 'vscode';
import writeFileAtomic from 'write-file-atomic';
import type { Bridge } from '../../bridge/host';
import { thisMachine } from '../../bridge/manifests/locations';
import { CLIENTS, type Client, TOKEN_VARIABLE } from './clients';
import { type Route, type Target, mergeEntry, targetsFor } from './configuration';
import { proxyCommand } from './launcher';
import { liveCheck } from './live-check';
import { approveChange } from './preview';

async function ask<T>(title: string, items: (QuickPickItem & { value: T })[]): Promise<T | undefined> {
  return (await window.showQuickPick(items, { title, ignoreFocusOut: true }))?.value;
}

/** Asks for a client, a transport and a place; writes or copies the entry; then tries it. */
export async function connectAgent(bridge: Bridge, folder: string, storage: string): Promise<void> {
  const client = await ask(
    l10n.t('Which agent?'),
    CLIENTS.map((value) => ({ label: value.name, value })),
  );
  const route = client && (await askRoute(client, bridge, storage));
  if (!client || !route) return;
  const targets = targetsFor(client, route, folder, thisMachine());
  const choice = await ask(l10n.t('Where does the entry go?'), [
    ...targets.map((target) => ({
      label: target.scope === 'project' ? l10n.t('This project') : l10n.t('My own settings'),
      detail: target.file,
      value: { target, copy: false },
    })),
    { label: l10n.t('Copy it to the clipboard'), value: { target: targets[0], copy: true } },
  ]);
  if (!choice) return;
  const { target, copy } = choice;
  if (copy) await env.clipboard.writeText(mergeEntry(client, target, ''));
  else if (!(await write(client, target, route))) return;
  const done = copy ? l10n.t('Paste the entry into {0}.', target.file) : l10n.t('Restart {0} to use it.', client.name);
  await checkAndReport(
    route,
    folder,
    done,
    route.kind === 'http' && target.scope === 'project' ? route.token : undefined,
  );
}

async function askRoute(client: Client, bridge: Bridge, storage: string): Promise<Route | undefined> {
  const noHttp = l10n.t('{0} cannot connect to a local server over HTTP. Use stdio.', client.name);
  const kind = await ask<Route['kind']>(l10n.t('How does {0} connect?', client.name), [
    {
      label: 'stdio',
      detail: l10n.t('Recommended. Needs no token, and finds the right window by itself.'),
      value: 'stdio',
    },
    {
      label: 'HTTP',
      detail: client.http ? l10n.t('Turns the MCP endpoint on. Reaches this project only.') : noHttp,
      value: 'http',
    },
  ]);
  if (kind !== 'http') return kind && { kind, proxy: proxyCommand(storage) };
  if (!client.http) return void window.showWarningMessage(noHttp);
  if (!bridge.mcpUrl) await commands.executeCommand('cwtoolsBridge.enableEndpoint');
  return bridge.mcpUrl ? { kind, url: bridge.mcpUrl, token: bridge.token } : undefined;
}

function read(file: string): string {
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  if (!isUtf8(bytes)) throw new Error(l10n.t('It is not UTF-8 text.'));
  return bytes.toString();
}

async function write(client: Client, target: Target, route: Route): Promise<boolean> {
  const { file, scope } = target;
  try {
    const before = read(file);
    const after = mergeEntry(client, target, before);
    if (after === before) return true;
    if (!(await approveChange(file, before, after))) return false;
    // A running client may have rewritten its file while the diff was up.
    const merged = mergeEntry(client, target, read(file));
    mkdirSync(dirname(file), { recursive: true });
    const holdsToken = scope === 'user' && route.kind === 'http';
    await writeFileAtomic(file, merged, holdsToken ? { mode: 0o600 } : {});
    return true;
  } catch (error) {
    void window.showErrorMessage(l10n.t('{0} was left as it is: {1}', file, (error as Error).message));
    return false;
  }
}

/** `tokenToSet` is for an entry that names a variable in the token's place. */
async function checkAndReport(route: Route, folder: string, done: string, tokenToSet?: string): Promise<void> {
  try {
    const progress = { location: ProgressLocation.Notification, title: l10n.t('Trying the connection…') };
    const tools = await window.withProgress(progress, () => liveCheck(route, folder));
    const message = `${l10n.t('The connection works: {0} tools.', tools)} ${done}`;
    if (!tokenToSet) return void window.showInformationMessage(message);
    void window
      .showInformationMessage(
        `${message} ${l10n.t('Set the environment variable {0} to the token first.', TOKEN_VARIABLE)}`,
        l10n.t('Copy the token'),
      )
      .then((copy) => (copy ? env.clipboard.writeText(tokenToSet) : undefined));
  } catch (error) {
    void window.showErrorMessage(
      l10n.t('The entry is ready, but the connection failed: {0}', (error as Error).message),
    );
  }
}
