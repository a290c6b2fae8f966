import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { publicManifestPaths, storageFolders, thisMachine } from '../../src/bridge/manifests/locations';
import { CLI, exampleMod, EXAMPLE_RULES, homeEnv, POLL, readJson, served } from '../support/bridge';
import { tempFolder, writeFiles } from '../support/files';
import { openWindow, tempHome } from './in-process';

const sharedIn = (storage: string) => join(storage, 'mcp', 'bridge-manifest.json');
const rootIn = (file: string) => readJson(file).workspaceRoot;
const deadPid = () => spawnSync(process.execPath, ['-e', '']).pid;
const runServe = (...args: string[]) =>
  spawnSync(process.execPath, [CLI, 'serve', ...args, '--rules', EXAMPLE_RULES], {
    encoding: 'utf8',
    env: homeEnv(tempFolder()),
    timeout: 60_000,
  });

describe('serve', () => {
  test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGTERM'] as const)(
    'has a private manifest that is gone after %s',
    async (signal) => {
      const storage = tempFolder();
      const { mod, manifest, child, stop, output } = await served(exampleMod(), { storage });
      expect(readJson(sharedIn(storage))).toEqual(manifest);
      expect(manifest).toMatchObject({
        schemaVersion: 1,
        pid: child.pid,
        workspaceRoot: mod,
        project: { kind: 'mod', gameId: 'stellaris' },
      });
      expect(manifest.token).toMatch(/^[0-9a-f]{64}$/);
      expect([sharedIn(storage), join(storage, 'mcp')].map((path) => statSync(path).mode & 0o777)).toEqual([
        0o600, 0o700,
      ]);
      await stop(signal);
      expect([readdirSync(join(storage, 'mcp')), child.exitCode]).toEqual([[], 0]);
      expect(output()).not.toContain(manifest.token);
    },
  );

  test('refuses an unrelated folder', () => {
    const storage = tempFolder();
    const { status, stderr } = runServe(tempFolder({ 'notes.txt': 'milk' }), '--storage', storage);
    expect([status, readdirSync(storage)]).toEqual([2, []]);
    expect(stderr).toContain('--game');
  });

  test('says so when its storage cannot be written', () => {
    const { status, stderr } = runServe(exampleMod(), '--storage', join(tempFolder({ file: '' }), 'file', 'storage'));
    expect(status).toBe(2);
    expect(stderr).toContain('Choose another --storage');
  });
});

describe('windows', () => {
  test('each has its own manifest, and the shared one follows focus and outlives its owner', async () => {
    const [a, b] = [exampleMod(), exampleMod()];
    const first = await openWindow(a);
    const second = await openWindow(b, { home: first.home });
    const shared = sharedIn(first.storage);
    expect([first.bridge.manifestPath, second.bridge.manifestPath, shared].map(rootIn)).toEqual([a, b, a]);
    expect(first.bridge.token).not.toBe(second.bridge.token);

    second.bridge.publish({ focused: true });
    first.bridge.publish();
    expect(rootIn(shared)).toBe(b);
    const closing = second.bridge.stop();
    expect(existsSync(second.bridge.manifestPath)).toBe(false);
    await closing;
    await expect.poll(() => rootIn(shared), POLL).toBe(a);
  });

  test('a manifest that vanishes or is garbled is written again', async () => {
    const mod = exampleMod();
    const { bridge, storage } = await openWindow(mod);
    rmSync(bridge.manifestPath);
    writeFileSync(sharedIn(storage), '{"pid": 1');
    await expect.poll(() => [bridge.manifestPath, sharedIn(storage)].map(rootIn), POLL).toEqual([mod, mod]);
  });

  test('what a crashed window left is swept', async () => {
    const storage = tempFolder({
      'mcp/bridge-manifest-00.json': JSON.stringify({ pid: deadPid() }),
      'mcp/bridge-manifest-01.json': 'cut',
      'mcp/other.json': '',
    });
    const { bridge } = await openWindow(exampleMod(), { storage });
    const left = readdirSync(join(storage, 'mcp')).map((name) => join(storage, 'mcp', name));
    expect(left.sort()).toEqual([bridge.manifestPath, sharedIn(storage), join(storage, 'mcp', 'other.json')].sort());
  });

  test('a folder that stops being a project has no manifest', async () => {
    const mod = exampleMod();
    const { bridge, storage } = await openWindow(mod);
    for (const name of readdirSync(mod)) rmSync(join(mod, name), { recursive: true });
    bridge.publish();
    expect(readdirSync(join(storage, 'mcp'))).toEqual([]);
  });

  test('with storage that cannot be written, the bridge serves all the same and says why', async () => {
    const { bridge, log } = await openWindow(exampleMod(), {
      storage: join(tempFolder({ file: '' }), 'file', 'storage'),
    });
    const health = await fetch(new URL('/healthz', bridge.mcpUrl), {
      headers: { authorization: `Bearer ${bridge.token}` },
    });
    expect(health.status).toBe(200);
    bridge.publish();
    expect(log.filter((line) => line.includes(bridge.manifestPath))).toHaveLength(1);
  });
});

describe('port and token', () => {
  async function reopened(mod: string, home: string) {
    const { bridge, log } = await openWindow(mod, { home });
    const seen = { url: bridge.mcpUrl!, token: bridge.token, lostPort: bridge.lostPort, log };
    await bridge.stop();
    return seen;
  }

  test('survive a restart, and a second window on the same folder', async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    const { bridge } = await openWindow(mod, { home });
    const twin = await reopened(mod, home);
    expect(twin.url).not.toBe(bridge.mcpUrl);
    expect(twin.lostPort).toBeUndefined();
    expect(readJson(bridge.manifestPath).mcpUrl).toBe(bridge.mcpUrl);
    await bridge.stop();
    expect(await reopened(mod, home)).toEqual({ url: bridge.mcpUrl, token: bridge.token, log: [] });
  });

  test('a regenerated token ends the old one in a second window on the same folder too', async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    const { bridge } = await openWindow(mod, { home });
    const { bridge: twin } = await openWindow(mod, { home });
    const headers = { authorization: `Bearer ${twin.token}` };
    await bridge.regenerateToken();
    await expect.poll(async () => (await fetch(twin.mcpUrl!, { headers })).status, POLL).toBe(401);
    expect(twin.token).toBe(bridge.token);
  });

  test('move on for good when the port is taken, and say so', async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    const before = await reopened(mod, home);
    const squatter = createServer().listen(Number(new URL(before.url).port), '127.0.0.1');
    onTestFinished(() => void squatter.close());
    await once(squatter, 'listening');
    const moved = await reopened(mod, home);
    expect(moved.url).not.toBe(before.url);
    expect(moved.log).toEqual([expect.stringContaining('is taken')]);
    expect(moved.lostPort).toBe(Number(new URL(before.url).port));
    expect(await reopened(mod, home)).toEqual({ ...moved, lostPort: undefined, log: [] });
  });

  test('are made anew when their file is garbled', async () => {
    const [mod, home] = [exampleMod(), tempHome()];
    await reopened(mod, home);
    const folder = join(home, 'storage', 'endpoints');
    writeFileSync(join(folder, readdirSync(folder)[0]), '{"formatVersion":1,"token":"","port":"x"}');
    const fresh = await reopened(mod, home);
    expect(fresh.token).toMatch(/^[0-9a-f]{64}$/);
    expect(await reopened(mod, home)).toEqual(fresh);
  });
});

describe("the public proxy's location", () => {
  function inCursor() {
    const home = tempHome();
    const storage = storageFolders(thisMachine()).find((folder) => folder.includes('Cursor'))!;
    const [code, , , cursor] = publicManifestPaths(thisMachine());
    const plant = (file: string, pid: number) =>
      writeFiles(dirname(file), { 'bridge-manifest.json': JSON.stringify({ pid, token: 'theirs' }) });
    return {
      code,
      cursor,
      plant,
      open: (mod: string) => openWindow(mod, { home, storage, settings: { publishForPublicProxy: true } }),
    };
  }

  test('is beside our storage, follows focus, and is given up when the setting goes off', async () => {
    const { code, cursor, open } = inCursor();
    const [a, b] = [exampleMod(), exampleMod()];
    await open(a);
    const { bridge, settings } = await open(b);
    expect([rootIn(cursor), existsSync(code)]).toEqual([a, false]);
    bridge.publish({ focused: true });
    expect(rootIn(cursor)).toBe(b);
    settings.publishForPublicProxy = false;
    bridge.publish();
    expect(existsSync(cursor)).toBe(false);
  });

  test("leaves another extension's live manifest alone", async () => {
    const { cursor, plant, open } = inCursor();
    plant(cursor, process.ppid);
    const before = readFileSync(cursor, 'utf8');
    const { bridge } = await open(exampleMod());
    bridge.publish({ focused: true });
    await bridge.stop();
    expect(readFileSync(cursor, 'utf8')).toBe(before);
  });

  test('takes the place of a dead manifest that would hide ours', async () => {
    const { code, plant, open } = inCursor();
    plant(code, deadPid());
    const mod = exampleMod();
    await open(mod);
    expect(rootIn(code)).toBe(mod);
  });
});
