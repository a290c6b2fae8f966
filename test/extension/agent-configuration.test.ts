import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CLIENTS } from '../../src/extension/agents/clients';
import { mergeEntry, targetsFor } from '../../src/extension/agents/configuration';
import { batchScript, installLauncher, lastingProxyCommand, proxyCommand } from '../../src/extension/agents/launcher';
import { tempFolder } from '../support/files';
import { readIndependently } from './client-files';

const MOD = join('/', 'mods', 'demo');
const machine = { platform: 'linux' as const, home: join('/', 'nobody'), env: {} };
const stdio = { kind: 'stdio' as const, proxy: { command: 'launcher', args: ['--stdio'] } };
const http = { kind: 'http' as const, url: 'http://127.0.0.1:50123/mcp', token: 'secret-token' };
const named = (name: string) => CLIENTS.find((client) => client.name === name);

function merge(name: string, route, scope: string, text = '', folder = MOD) {
  const target = targetsFor(named(name), route, folder, machine).find((each) => each.scope === scope);
  const merged = mergeEntry(named(name), target, text);
  return { merged, value: readIndependently(target.file, merged) };
}

describe('entries', () => {
  const inMod = { command: 'launcher', args: ['--stdio', '--workspace', MOD] };
  const { url } = http;
  const headers = (token: string) => ({ Authorization: `Bearer ${token}` });
  test.each([
    ['Claude Code', stdio, 'user', { mcpServers: { cwtools: { type: 'stdio', ...stdio.proxy } } }],
    [
      'Claude Code',
      http,
      'project',
      { mcpServers: { cwtools: { type: 'http', url, headers: headers('${CWTOOLS_TOKEN}') } } },
    ],
    ['Claude Desktop', stdio, 'user', { mcpServers: { cwtools: inMod } }],
    ['Codex', stdio, 'project', { mcp_servers: { cwtools: inMod } }],
    ['Codex', http, 'project', { mcp_servers: { cwtools: { url, bearer_token_env_var: 'CWTOOLS_TOKEN' } } }],
    ['Codex', http, 'user', { mcp_servers: { cwtools: { url, http_headers: headers('secret-token') } } }],
    [
      'Cursor',
      stdio,
      'user',
      {
        mcpServers: {
          cwtools: { type: 'stdio', command: 'launcher', args: ['--stdio', '--workspace', '${workspaceFolder}'] },
        },
      },
    ],
    ['Cursor', http, 'project', { mcpServers: { cwtools: { url, headers: headers('${env:CWTOOLS_TOKEN}') } } }],
    ['Antigravity', http, 'user', { mcpServers: { cwtools: { serverUrl: url, headers: headers('secret-token') } } }],
    ['OpenCode', stdio, 'user', { mcp: { cwtools: { type: 'local', command: ['launcher', '--stdio'] } } }],
    [
      'Gemini CLI',
      http,
      'project',
      { mcpServers: { cwtools: { httpUrl: url, headers: headers('${CWTOOLS_TOKEN}') } } },
    ],
    ['Windsurf', stdio, 'user', { mcpServers: { cwtools: inMod } }],
  ])('%s, case %#', (name, route, scope, expected) => expect(merge(name, route, scope).value).toEqual(expected));

  test.each(CLIENTS.filter((client) => client.projectFiles))(
    '$name never gets the token in a project file',
    ({ name }) => {
      const { merged } = merge(name, http, 'project');
      expect(merged).not.toContain(http.token);
      expect(merged).toContain('CWTOOLS_TOKEN');
    },
  );

  test('Claude Desktop on macOS', () => {
    expect(named('Claude Desktop').userFiles({ platform: 'darwin', env: {}, home: 'home' })).toEqual([
      ['home/Library/Application Support', 'Claude', 'claude_desktop_config.json'],
    ]);
  });

  const CLASSIC = 'Roaming/Claude/claude_desktop_config.json';
  const PACKAGED = `Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/${CLASSIC}`;
  test.each([
    [{}, CLASSIC],
    [{ [CLASSIC]: '{}' }, CLASSIC],
    [{ [CLASSIC]: '{}', [PACKAGED]: '{}' }, PACKAGED],
  ])('Claude Desktop on Windows gets the file that it reads, case %#', (files, read) => {
    const home = tempFolder(files);
    const env = { APPDATA: join(home, 'Roaming'), LOCALAPPDATA: join(home, 'Local') };
    const [{ file }] = targetsFor(named('Claude Desktop'), stdio, 'mod', { platform: 'win32', home, env });
    expect(file).toBe(join(home, read));
  });

  test('an existing file is preferred, and OpenCode 2 keeps its layout', () => {
    const folder = tempFolder({ 'opencode.jsonc': '' });
    expect(targetsFor(named('OpenCode'), stdio, folder, machine)[0].file).toBe(join(folder, 'opencode.jsonc'));
    expect(Object.keys(merge('OpenCode', stdio, 'user', '{"mcp":{"servers":{"a":{}}}}').value.mcp.servers)).toEqual([
      'a',
      'cwtools',
    ]);
  });

  test('any folder name stays one argument', () => {
    const names = fc.string({ unit: fc.constantFrom(...'a \\"\'#$%&[]{}=模\n\t\x7f'), minLength: 1 });
    const property = fc.property(names, (folder) => {
      expect(merge('Codex', stdio, 'project', '', folder).value.mcp_servers.cwtools.args[2]).toBe(folder);
      expect(merge('Cursor', stdio, 'project', '', folder).value.mcpServers.cwtools.args[2]).toBe(folder);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('the launcher', () => {
  test('runs the proxy with no Node on the PATH, from a folder with an awkward name', async () => {
    const dist = tempFolder({
      'proxy.cjs': 'console.log(JSON.stringify([process.env.ELECTRON_RUN_AS_NODE, process.argv.slice(2)]))',
    });
    const storage = join(tempFolder(), "it's $HOME 100% 模组");
    await installLauncher(storage, dist);
    const { command, args, env } = proxyCommand(storage);
    const printed = execFileSync(command, [...args, 'a & b'], {
      env: { ...process.env, ...env, PATH: '' },
      encoding: 'utf8',
    });
    expect(JSON.parse(printed)).toEqual(['1', ['--stdio', 'a & b']]);
  });

  test("on Windows, runs an installed Node, which the editor's updater neither waits for nor ends", async () => {
    const programs = tempFolder({ 'nodejs/npm.cmd': '' });
    const node = join(programs, 'nodejs', 'node.exe');
    const program = async () =>
      (await lastingProxyCommand('storage', { platform: 'win32', home: '', env: { ProgramFiles: programs } })).command;
    expect(await program()).toBe(process.execPath);
    if (process.platform !== 'win32') {
      writeFileSync(node, '#!/bin/sh\necho v18.20.0\n', { mode: 0o700 });
      expect(await program()).toBe(process.execPath);
      rmSync(node);
    }
    (process.platform === 'win32' ? copyFileSync : symlinkSync)(process.execPath, node);
    expect(await program()).toBe(node);
  });

  test('needs no shell on Windows, where the batch file escapes percent signs', () => {
    expect(proxyCommand('storage', 'win32')).toMatchObject({
      command: process.execPath,
      env: { ELECTRON_RUN_AS_NODE: '1' },
    });
    expect(batchScript('C:\\100% 李\\Code.exe')).toContain(
      '\r\n"C:\\100%% 李\\Code.exe" "%~dp0cwtools-mcp.cjs" %*\r\n',
    );
  });
});
