import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { thisMachine } from '../../src/bridge/manifests/locations';
import { CLIENTS } from '../../src/extension/agents/clients';
import { mergeEntry, readEntry, targetsFor } from '../../src/extension/agents/configuration';
import { installLauncher, proxyCommand } from '../../src/extension/agents/launcher';
import { liveCheck } from '../../src/extension/agents/live-check';
import { tempHome } from '../bridge/in-process';
import { exampleMod, routes as routesOf, served } from '../support/bridge';

/** A served mod, and the connection test of an entry for it that is written over `text`. */
async function connectable(home = tempHome()) {
  const { mod, manifest, storage } = await served(exampleMod(), { storage: join(home, 'storage'), ready: false });
  await installLauncher(storage, resolve('dist'));
  const routes = {
    stdio: { kind: 'stdio', proxy: proxyCommand(storage) },
    http: { kind: 'http', url: manifest.mcpUrl, token: manifest.token },
  };
  function check(name: string, transport: string, scope: string, text = '', changes = {}) {
    const client = CLIENTS.find((each) => each.name === name);
    const target = targetsFor(client, routes[transport], mod, thisMachine()).find((each) => each.scope === scope);
    const entry = readEntry(client, target, mergeEntry(client, target, text));
    return liveCheck(client, target, { ...entry, ...changes }, manifest.token);
  }
  return { home, mod, manifest, check };
}

const WORKS = { tools: expect.any(Number), onlyFromProject: false };

test("every client's entry works as it is written", async () => {
  const { check } = await connectable();
  for (const { name, http, projectFiles } of CLIENTS) {
    expect(await check(name, 'stdio', 'user'), name).toEqual(WORKS);
    for (const scope of http ? ['user', ...(projectFiles ? ['project'] : [])] : []) {
      expect(await check(name, 'http', scope), name).toEqual(WORKS);
    }
  }
});

test("the user's own settings are part of the test", async () => {
  const { check } = await connectable();
  const codex = (line: string) => check('Codex', 'stdio', 'user', `[mcp_servers.cwtools]\n${line}\n`);
  expect((await codex('args = ["--tools", "full"]')).tools).toBeGreaterThan(16);
  await expect(codex('args = ["--no-such-flag"]')).rejects.toThrow();
  await expect(codex('enabled = false')).rejects.toThrow('switched off');
  await expect(check('Codex', 'http', 'user', '', { http_headers: {} })).rejects.toThrow();
});

test('with two mods open, it says that an entry for all projects works only from the project', async () => {
  const { home, check } = await connectable();
  const other = await connectable(home);
  expect(await check('Codex', 'stdio', 'user')).toEqual({ ...WORKS, onlyFromProject: true });
  expect(await check('Codex', 'stdio', 'project')).toEqual(WORKS);
  await expect(check('Codex', 'stdio', 'user', '', { cwd: other.mod })).rejects.toThrow('another mod');
});

test('an HTTP server names its mod, since an agent may have entries for several', async () => {
  const { mod, manifest } = await connectable();
  expect((await routesOf(manifest).mcp()).getInstructions()).toContain(mod);
});
