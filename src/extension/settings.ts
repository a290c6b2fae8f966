import { ConfigurationTarget, extensions, workspace } from 'vscode';
import type { BridgeSettings } from '../bridge/host';
import type { UserSettings } from '../engine/setup';
import { PUBLIC_PROXY_OWNER } from './other-extensions';

export const SECTION = 'cwtools';

export function setting<T>(key: string): T {
  return workspace.getConfiguration(SECTION).get(key) as T;
}

export function userSettings(): UserSettings {
  return workspace.getConfiguration().get<UserSettings>(SECTION, {});
}

export function bridgeSettings(): BridgeSettings {
  const settings = setting<BridgeSettings>('bridge');
  return {
    ...settings,
    programs: { imageMagick: setting('media.imageMagickPath'), ffmpeg: setting('media.ffmpegPath') },
    publishForPublicProxy: settings.publishForPublicProxy && !extensions.getExtension(PUBLIC_PROXY_OWNER),
  };
}

/** Writes where the value takes effect: in the workspace if that sets it, else for the user. */
export async function changeSetting(key: string, value: unknown): Promise<void> {
  const section = workspace.getConfiguration(SECTION);
  const inWorkspace = section.inspect(key)?.workspaceValue !== undefined;
  await section.update(key, value, inWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global);
}
