import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Nothing reaches outside the machine, and nothing covers the editor. */
const QUIET = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'workbench.enableExperiments': false,
  'json.schemaDownload.enable': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  'chat.mcp.discovery.enabled': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'editor.minimap.enabled': false,
  'cwtools.rules_version': 'manual',
};

/** A new home folder and editor profile under `scratch`, with the environment that points there. */
export function createProfile(scratch, settings) {
  const home = join(scratch, 'home');
  const userData = join(home, 'data', 'code-server');
  mkdirSync(join(userData, 'User'), { recursive: true });
  writeFileSync(join(userData, 'User', 'settings.json'), JSON.stringify({ ...QUIET, ...settings }));
  const env = {
    ...process.env,
    CWTOOLS_OFFLINE: '1',
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, 'config'),
    XDG_CONFIG_HOME: join(home, 'config'),
    XDG_DATA_HOME: join(home, 'data'),
    XDG_CACHE_HOME: join(home, 'cache'),
  };
  for (const name of ['VSCODE_IPC_HOOK_CLI', 'PORT', 'CLAUDE_CONFIG_DIR', 'CLAUDE_PROJECT_DIR', 'CODEX_HOME'])
    delete env[name];
  return { scratch, userData, env, args: ['--user-data-dir', userData, '--extensions-dir', join(home, 'extensions')] };
}
