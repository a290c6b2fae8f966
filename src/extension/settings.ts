import { isDeepStrictEqual } from 'node:util';
import { ConfigurationTarget, extensions, workspace } from 'vscode';
import { capabilities, contributes } from '../../package.json';
import type { BridgeSettings } from '../bridge/host';
import type { UserSettings } from '../engine/setup-api';
import { isReadOnlyHeld } from './read-only-hold';

export const SECTION = 'cwtools';

/** The public `cwtools-mcp` proxy looks for manifests in this extension's storage. */
export const PUBLIC_PROXY_OWNER = 'ForeverSkywalker.foreverskywalker-stellaris-cwtools';

const DECLARED = contributes.configuration.flatMap(({ properties }) =>
  Object.entries(properties as object as Record<string, { scope?: string; default: unknown }>),
);
const USER_ONLY = DECLARED.filter(([, { scope }]) => scope === 'application' || scope === 'machine').map(
  ([key]) => key,
);

/**
 * Other CWTools extensions declare many of our keys, and the editor keeps the first declaration for all of them. So
 * the manifest declares no default that would change theirs, and the editor's default is never read here.
 */
const DEFAULTS: Record<string, unknown> = {
  ...Object.fromEntries(DECLARED.map(([key, declaration]) => [key, declaration.default])),
  'cwtools.rules_version': 'auto',
};

/**
 * The editor applies scopes and trust only to keys that are spelt in full, so `"cwtools.server": { "command": … }`
 * in a workspace gets past both. They are applied again here.
 */
function workspaceValue(key: string): unknown {
  const full = `${SECTION}.${key}`;
  const restricted = !workspace.isTrusted && capabilities.untrustedWorkspaces.restrictedConfigurations.includes(full);
  return restricted || USER_ONLY.includes(full)
    ? undefined
    : workspace.getConfiguration().inspect(full)?.workspaceValue;
}

const withoutWorkspace = (key: string): unknown => userValue(`${SECTION}.${key}`) ?? DEFAULTS[`${SECTION}.${key}`];

export function setting<T>(key: string): T {
  return (workspaceValue(key) ?? withoutWorkspace(key)) as T;
}

/** What the user's own settings give for a key of any section, whatever the workspace says. */
export function userValue<T>(fullKey: string): T | undefined {
  return workspace.getConfiguration().inspect<T>(fullKey)?.globalValue;
}

/** What our server is told. The other server's settings are none of its business, and may hold secrets. */
export function userSettings(): UserSettings {
  const keys = DECLARED.map(([full]) => full.slice(SECTION.length + 1)).filter((key) => !key.startsWith('server.'));
  const values = keys.map((key) => [key, setting(key)] as const);
  // The server lets a workspace's values reach less far than the user's.
  const fromWorkspace = values.filter(([key, value]) => !isDeepStrictEqual(value, withoutWorkspace(key)));
  return { ...Object.fromEntries(values), fromWorkspace: Object.fromEntries(fromWorkspace) };
}

export function bridgeSettings(): BridgeSettings {
  return {
    programs: { imageMagick: setting('media.imageMagickPath'), ffmpeg: setting('media.ffmpegPath') },
    mcpEnabled: setting('bridge.mcpEnabled') === true,
    toolListing: setting('bridge.toolListing') === 'full' ? 'full' : 'progressive',
    readOnly: isReadOnlyHeld() || Boolean(setting('bridge.readOnly')),
    publishForPublicProxy:
      setting<boolean>('bridge.publishForPublicProxy') && !extensions.getExtension(PUBLIC_PROXY_OWNER),
  };
}

/** Writes where the value takes effect: in the workspace if that sets it, else for the user. */
export async function changeSetting(key: string, value: unknown): Promise<void> {
  const target = workspaceValue(key) === undefined ? ConfigurationTarget.Global : ConfigurationTarget.Workspace;
  await workspace.getConfiguration(SECTION).update(key, value, target);
}
