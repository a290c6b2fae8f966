import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ProgressLocation, type QuickPickItem, commands, env, l10n, window } from 'vscode';
import writeFileAtomic from 'write-file-atomic';
import type { Bridge } from '../../bridge/host';
import { thisMachine } from '../../bridge/manifests/locations';
import { CLIENTS, type Client, SERVER_NAME, TOKEN_VARIABLE } from './clients';
import { type Route, type Target, entryName, mergeEntry, readEntry, targetsFor } from './configuration';
import { type Table, WouldLose } from './formats/format';
import { lastingProxyCommand } from './launcher';
import { type Checked, liveCheck } from './live-check';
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
  const entry = await (copy ? copyEntry(client, target) : writeEntry(client, target, route, bridge));
  if (!entry) return;
  const done = copy ? l10n.t('Paste the entry into {0}.', target.file) : l10n.t('Restart {0} to use it.', client.name);
  await checkAndReport(
    () => liveCheck(client, target, entry, bridge.token),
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
  if (kind !== 'http') return kind && { kind, proxy: await lastingProxyCommand(storage, thisMachine()) };
  if (!client.http) return void window.showWarningMessage(noHttp);
  if (!bridge.mcpUrl) await commands.executeCommand('cwtoolsBridge.enableEndpoint');
  return bridge.mcpUrl ? { kind, url: bridge.mcpUrl, token: bridge.token } : undefined;
}

function read(file: string): string {
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  if (!isUtf8(bytes)) throw new Error(l10n.t('It is not UTF-8 text.'));
  return bytes.toString();
}

async function copyEntry(client: Client, target: Target): Promise<Table> {
  await env.clipboard.writeText(mergeEntry(client, target, ''));
  return target.entry;
}

/** Asks only when the usual name is taken by an entry for another mod. */
async function askName(client: Client, target: Target, text: string, bridge: Bridge): Promise<string | undefined> {
  const { name, isExtra } = entryName(client, target, text, { url: bridge.endpointUrl, token: bridge.token });
  if (!isExtra) return name;
  return ask(l10n.t('The entry "{0}" is for another mod.', SERVER_NAME), [
    { label: l10n.t('Add "{0}" for this mod', name), detail: l10n.t('Both mods stay connected.'), value: name },
    { label: l10n.t('Switch it to this mod'), detail: l10n.t('The other mod is disconnected.'), value: SERVER_NAME },
  ]);
}

/** Resolves to the entry as the file now has it, or to undefined when the user declined or the change failed. */
async function writeEntry(client: Client, target: Target, route: Route, bridge: Bridge): Promise<Table | undefined> {
  const { file, scope } = target;
  try {
    const before = read(file);
    const name = await askName(client, target, before, bridge);
    if (!name) return undefined;
    const after = mergeEntry(client, target, before, name);
    if (after !== before) {
      if (!(await approveChange(file, before, after))) return undefined;
      // A running client may have rewritten its file while the diff was up.
      const merged = mergeEntry(client, target, read(file), name);
      mkdirSync(dirname(file), { recursive: true });
      const holdsToken = scope === 'user' && route.kind === 'http';
      await writeFileAtomic(file, merged, holdsToken ? { mode: 0o600 } : {});
    }
    return readEntry(client, target, read(file), name);
  } catch (error) {
    const reason =
      error instanceof WouldLose
        ? l10n.t('The new entry has no place for {0}. Remove that yourself, then connect again.', error.items.join(' '))
        : (error as Error).message;
    return void window.showErrorMessage(l10n.t('{0} was left as it is: {1}', file, reason));
  }
}

/** `tokenToSet` is for an entry that names a variable in the token's place. */
async function checkAndReport(check: () => Promise<Checked>, done: string, tokenToSet?: string): Promise<void> {
  try {
    const progress = { location: ProgressLocation.Notification, title: l10n.t('Trying the connection…') };
    const { tools, onlyFromProject } = await window.withProgress(progress, check);
    const message = `${l10n.t('The connection works: {0} tools.', tools)} ${done}`;
    if (onlyFromProject) {
      const limit = l10n.t(
        'While other mods are open, an agent that starts outside this folder, as desktop apps may, does not reach this one. Connect it with "This project" instead.',
      );
      return void window.showWarningMessage(`${message} ${limit}`);
    }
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
