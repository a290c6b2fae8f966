import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openEngine } from '../../src/engine/api';
import { CLI, EXAMPLE_MOD, exampleMod, EXAMPLE_RULES, homeEnv } from '../support/bridge';
import { effect, exampleWithRules, TYPO } from '../support/example';
import { tempFolder } from '../support/files';
import { startLsp, uriOf } from '../support/lsp';
import { planFor } from '../support/plan';
import { agentOn, EVENTS, inImmediate } from '../writes/agent';

const FAULTY = { 'common/scripted_effects/a.txt': effect('faulty', TYPO) };

test.each(['stay away', 'come back'])('files that vanish at any step of a load, and %s', (ending) => {
  const mod = exampleWithRules(FAULTY);
  const [here, away] = [join(mod, 'common'), join(mod, '../away')];
  const open = () => openEngine(planFor(mod, { rulesFolder: EXAMPLE_RULES, closedWorld: true }));
  let steps = 0;
  for (let isLoaded = false; !isLoaded; steps++) {
    const engine = open();
    for (let step = 0; step < steps; step++) isLoaded = engine.work(0);
    renameSync(here, away);
    expect(JSON.stringify(engine.allDiagnostics())).not.toContain('a fault in CWTools Bridge');
    if (ending === 'come back') renameSync(away, here);
    engine.refresh();
    expect(engine.allDiagnostics(), `step ${steps}`).toEqual(open().allDiagnostics());
    if (ending === 'stay away') renameSync(away, here);
  }
  expect(steps).toBeGreaterThan(20);
});

test.each(['--node-ipc', '--stdio'])(
  'a server on %s leaves quietly when its client dies during a load',
  async (transport) => {
    const files = Array.from({ length: 500 }, (_, i) => [`common/scripted_effects/${i}.txt`, effect(`e${i}`, TYPO)]);
    const mod = exampleWithRules(Object.fromEntries(files));
    const child = spawn(process.execPath, ['dist/server.cjs', transport], {
      env: homeEnv(tempFolder()),
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    let errors = '';
    child.stderr.on('data', (text) => (errors += text));
    const isIpc = transport === '--node-ipc';
    const send = (message: object) => {
      const text = JSON.stringify({ jsonrpc: '2.0', ...message });
      if (isIpc) child.send(JSON.parse(text));
      else child.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
    };
    const heard = () => (isIpc ? once(child, 'message') : once(child.stdout, 'data'));
    send({ id: 1, method: 'initialize', params: { processId: null, rootUri: uriOf(mod), capabilities: {} } });
    await heard();
    send({ method: 'initialized', params: {} });
    await heard();
    const ended = Promise.all([once(child, 'exit'), once(child.stderr, 'close')]);
    if (isIpc) child.disconnect();
    else child.stdout.destroy();
    await ended;
    expect(errors).toBe('');
  },
);

/** A real disk of 8 MB, where this user may mount one. */
function smallDisk(skip: () => never) {
  const folder = tempFolder();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', folder]).status !== 0) skip();
  onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
  const ballast = join(folder, 'ballast');
  const fill = () => expect(() => writeFileSync(ballast, Buffer.alloc(2 ** 24))).toThrow('ENOSPC');
  return { folder, fill, empty: () => rmSync(ballast) };
}

test('a full disk costs only the cache, and no part of one is left', async ({ skip }) => {
  const { folder, fill } = smallDisk(skip);
  const mod = exampleWithRules(FAULTY);
  fill();
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, 'check', mod, '--cache', folder], {
    env: homeEnv(tempFolder()),
    encoding: 'utf8',
  });
  expect([status, stdout, stderr]).toEqual([1, expect.stringContaining('set_contry_flag'), '']);
  const lsp = await startLsp(mod, { init: { storage: folder } });
  expect((await lsp.diagnostics()).files).toMatchObject([{ diagnostics: [{ code: 'CW262' }] }]);
  expect(await lsp.stop()).toBe(0);
  // Node writes `code-cache` itself, and may leave empty drafts there.
  const left = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && !entry.parentPath.startsWith(join(folder, 'code-cache')),
  );
  expect(left.map(({ name }) => name)).toEqual(['ballast']);
});

test('storage that fills up refuses writes until there is room again', async ({ skip }) => {
  const { folder, fill, empty } = smallDisk(skip);
  const { refused, done, tool } = await agentOn(exampleMod(FAULTY), { storage: folder });
  fill();
  await refused('storage_unavailable', 'edit_script', inImmediate(''));
  expect((await tool('get_diagnostics')).data.errorCount).toBe(1);
  empty();
  await done('edit_script', inImmediate(''));
  await done('undo_last_write');
});

test('a write to a mod whose disk is full changes nothing, and says why', async ({ skip }) => {
  const { folder, fill, empty } = smallDisk(skip);
  cpSync(EXAMPLE_MOD, folder, { recursive: true });
  const { refused, done, read } = await agentOn(folder);
  fill();
  expect((await refused('commit_failed', 'edit_script', inImmediate(''))).error.message).toMatch(/full|space/i);
  empty();
  await done('edit_script', inImmediate(''));
  expect(read(EVENTS)).toContain('first');
});
