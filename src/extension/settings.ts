import { isDeepStrictEqual } from 'node:util';
import { ConfigurationTarget, extensions, workspace } from 'vscode';
import { capabilities, contributes } from '../../package.json';
import type { BridgeSettings } from '../bridge/host';
import type { UserSettings } from '../engine/setup-api';
import { PUBLIC_PROXY_OWNER } from './other-extensions';

export const SECTION = 'cwtools';

const DECLARED = contributes.configuration.flatMap(({ properties }) =>
  Object.entries(properties as object as Record<string, { scope?: string }>),
);
const USER_ONLY = DECLARED.filter(([, { scope }]) => scope === 'application' || scope === 'machine').map(
  ([key]) => key,
);

/**
 * The editor applies scopes and trust only to keys that are spelt in full, so `"cwtools.server": { "command": … }`
 * in a workspace gets past both. They are applied again here.
 */
export function setting<T>(key: string): T {
  const full = `${SECTION}.${key}`;
  const restricted = !workspace.isTrusted && capabilities.untrustedWorkspaces.restrictedConfigurations.includes(full);
  return (restricted || USER_ONLY.includes(full) ? userValue(full) : workspace.getConfiguration().get(full)) as T;
}

/** A setting of any section, whatever the workspace says. */
export function userValue<T>(fullKey: string): T | undefined {
  const values = workspace.getConfiguration().inspect<T>(fullKey);
  return values?.globalValue ?? values?.defaultValue;
}

/** What our server is told. The other server's settings are none of its business, and may hold secrets. */
export function userSettings(): UserSettings {
  const keys = DECLARED.map(([full]) => full.slice(SECTION.length + 1)).filter((key) => !key.startsWith('server.'));
  const values = keys.map((key) => [key, setting(key)] as const);
  // The server lets a workspace's values reach less far than the user's.
  const fromWorkspace = values.filter(([key, value]) => !isDeepStrictEqual(value, userValue(`${SECTION}.${key}`)));
  return { ...Object.fromEntries(values), fromWorkspace: Object.fromEntries(fromWorkspace) };
}

export function bridgeSettings(): BridgeSettings {
  return {
    programs: { imageMagick: setting('media.imageMagickPath'), ffmpeg: setting('media.ffmpegPath') },
    mcpEnabled: setting('bridge.mcpEnabled') === true,
    toolListing: setting('bridge.toolListing') === 'full' ? 'full' : 'progressive',
    readOnly: Boolean(setting('bridge.readOnly')),
    publishForPublicProxy:
      setting<boolean>('bridge.publishForPublicProxy') && !extensions.getExtension(PUBLIC_PROXY_OWNER),
  };
}

/** Writes where the value takes effect: in the workspace if that sets it, else for the user. */
export async function changeSetting(key: string, value: unknown): Promise<void> {
  const section = workspace.getConfiguration(SECTION);
  const inWorkspace = !USER_ONLY.includes(`${SECTION}.${key}`) && section.inspect(key)?.workspaceValue !== undefined;
  await section.update(key, value, inWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global);
}
