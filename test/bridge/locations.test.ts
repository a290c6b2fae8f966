import { expect, test } from 'vitest';
import { publicManifestPaths, storageFolders } from '../../src/bridge/manifests/locations';
import { isLoopbackUrl } from '../../src/bridge/proxy/discovery';

const OURS = 'User/globalStorage/cwtools-bridge.cwtools-bridge';
const THEIRS = 'User/globalStorage/foreverskywalker.foreverskywalker-stellaris-cwtools/mcp/bridge-manifest.json';
const DESKTOP = [
  'Code',
  'Code - Insiders',
  'VSCodium',
  'Cursor',
  'Antigravity',
  'Antigravity IDE',
  'Windsurf',
  'Devin',
  'Devin - Next',
];
const REMOTE = [
  '.vscode-server',
  '.vscode-server-insiders',
  '.vscodium-server',
  '.cursor-server',
  '.antigravity-server',
  '.antigravity-ide-server',
  '.windsurf-server',
  '.devin-server',
];

test.each([
  { platform: 'win32', home: 'C:/Users/李 Ann', env: {}, base: 'C:/Users/李 Ann/AppData/Roaming', more: [] },
  {
    platform: 'win32',
    home: 'C:/Users/a',
    env: { APPDATA: 'D:\\Roaming', VSCODE_PORTABLE: 'E:\\code\\data' },
    base: 'D:/Roaming',
    more: ['E:/code/data/user-data'],
  },
  {
    platform: 'darwin',
    home: '/Users/a',
    env: { XDG_CONFIG_HOME: '/x' },
    base: '/Users/a/Library/Application Support',
    more: ['/Users/a/.local/share/code-server'],
  },
  {
    platform: 'linux',
    home: '/h',
    env: {},
    base: '/h/.config',
    more: [
      '/h/.local/share/code-server',
      '/h/.var/app/com.visualstudio.code/config/Code',
      '/h/.var/app/com.vscodium.codium/config/VSCodium',
    ],
  },
  {
    platform: 'linux',
    home: '/h',
    env: { XDG_CONFIG_HOME: '/c', XDG_DATA_HOME: '/d', VSCODE_APPDATA: '/v' },
    base: '/c',
    more: ['/d/code-server', '/v/Cursor'],
  },
] as const)('on $platform with $env, every editor is searched', ({ platform, home, env, base, more }) => {
  const native = (path: string) => (platform === 'win32' ? path.replaceAll('/', '\\') : path);
  const machine = { platform, home: native(home), env };
  const userData = [
    ...DESKTOP.map((app) => `${base}/${app}`),
    ...REMOTE.map((remote) => `${home}/${remote}/data`),
    ...more,
  ];
  expect(storageFolders(machine)).toEqual(
    expect.arrayContaining([
      ...userData.map((folder) => native(`${folder}/${OURS}`)),
      native(`${base}/cwtools-bridge`),
    ]),
  );
  expect(publicManifestPaths(machine)).toEqual(DESKTOP.slice(0, 5).map((app) => native(`${base}/${app}/${THEIRS}`)));
});

test('only plain HTTP to the loopback address counts as loopback', () => {
  const loopback = ['http://127.0.0.1:5/rpc', 'http://localhost:5/rpc', 'http://[::1]:5/rpc'];
  const others = [
    'http://127.0.0.1.example.invalid/rpc',
    'http://127.0.0.1:5@example.invalid/',
    'file:///rpc',
    'rpc',
    null,
  ];
  expect([...loopback, ...others].filter(isLoopbackUrl)).toEqual(loopback);
});
