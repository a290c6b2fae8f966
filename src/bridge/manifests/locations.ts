/** Where editors keep their storage, as data. Nothing here touches the disk, so every system's layout can be tested anywhere. */
import { homedir } from 'node:os';
import { type PlatformPath, posix, win32 } from 'node:path';
import { name, publisher } from '../../../package.json';

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: Record<string, string | undefined>;
}

export function thisMachine(): Machine {
  return { platform: process.platform, home: homedir(), env: process.env };
}

interface Editor {
  /** Its folder under the system's application data. */
  app: string;
  /** Its folder under the home of a remote: WSL, SSH or a container. */
  remote?: string;
  flatpak?: string;
}

const EDITORS: readonly Editor[] = [
  { app: 'Code', remote: '.vscode-server', flatpak: 'com.visualstudio.code' },
  { app: 'Code - Insiders', remote: '.vscode-server-insiders' },
  { app: 'VSCodium', remote: '.vscodium-server', flatpak: 'com.vscodium.codium' },
  { app: 'Cursor', remote: '.cursor-server' },
  { app: 'Antigravity', remote: '.antigravity-server' },
  { app: 'Antigravity IDE', remote: '.antigravity-ide-server' },
  { app: 'Windsurf', remote: '.windsurf-server' },
  { app: 'Devin', remote: '.devin-server' },
  { app: 'Devin - Next' },
  { app: 'Code - OSS' },
];

/** The public proxy reads the first manifest that exists under these, for one extension id. */
const PUBLIC_PROXY_APPS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Antigravity'];
const PUBLIC_EXTENSION_ID = 'foreverskywalker.foreverskywalker-stellaris-cwtools';

function pathsOf({ platform }: Machine): PlatformPath {
  return platform === 'win32' ? win32 : posix;
}

export function applicationData(machine: Machine): string {
  const { platform, home, env } = machine;
  const { join } = pathsOf(machine);
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

/** Of Windows. */
export function localApplicationData({ home, env }: Machine): string {
  return env.LOCALAPPDATA || win32.join(home, 'AppData', 'Local');
}

/** The storage of `serve` and of a standalone `mcp`. */
export function headlessStorage(machine: Machine): string {
  return pathsOf(machine).join(applicationData(machine), name);
}

/** Every storage folder in which a bridge of ours may have published. */
export function storageFolders(machine: Machine): string[] {
  const { platform, home, env } = machine;
  const { join } = pathsOf(machine);
  const userData = [
    env.VSCODE_PORTABLE && join(env.VSCODE_PORTABLE, 'user-data'),
    ...EDITORS.flatMap(({ app, remote, flatpak }) => [
      env.VSCODE_APPDATA && join(env.VSCODE_APPDATA, app),
      join(applicationData(machine), app),
      remote && join(home, remote, 'data'),
      platform === 'linux' && flatpak && join(home, '.var', 'app', flatpak, 'config', app),
    ]),
    platform === 'win32'
      ? join(localApplicationData(machine), 'code-server', 'Data')
      : join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'code-server'),
  ];
  const id = `${publisher}.${name}`.toLowerCase();
  return [
    ...userData.flatMap((folder) => (folder ? join(folder, 'User', 'globalStorage', id) : [])),
    headlessStorage(machine),
  ];
}

/** In the order in which the public proxy tries them. */
export function publicManifestPaths(machine: Machine): string[] {
  const { join } = pathsOf(machine);
  return PUBLIC_PROXY_APPS.map((app) =>
    join(applicationData(machine), app, 'User', 'globalStorage', PUBLIC_EXTENSION_ID, 'mcp', 'bridge-manifest.json'),
  );
}
