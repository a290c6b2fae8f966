import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { exampleMod, homeEnv, POLL } from '../support/bridge';
import { tempFolder } from '../support/files';
import { loaded, openWindow, supervised, TYPO_EVENT, waitForLoadAtMost } from './in-process';

const RETRYABLE = {
  ok: false,
  status: 'unavailable',
  error: { code: 'lsp_unavailable', message: expect.stringContaining('Ask again') },
  data: { retryable: true },
};

async function open(mod: string, prelude?: string) {
  const server = supervised(mod, prelude);
  return { ...server, client: (await openWindow(mod, { backend: server.backend })).connect() };
}

test('while loading no route gives an empty success, and a server killed then comes back with the whole answer', async () => {
  waitForLoadAtMost(0);
  const filler = `\n${'\t\tset_country_flag = y\n'.repeat(500)}`;
  const event = (id: number) => TYPO_EVENT.replace('.9', `.${100 + id}`).replace('= x\n', `= x${filler}`);
  const { client, pid, log } = await open(
    exampleMod(Object.fromEntries(Array.from({ length: 1000 }, (_, id) => [`events/many_${id}.txt`, event(id)]))),
  );

  const [tool, all, one, status, lsp] = await Promise.all([
    client.tool('get_diagnostics'),
    client.command('getAllDiagnostics'),
    client.command('getDiagnosticsFresh', client.uri('events/many_1.txt')),
    client.command('getValidationStatus'),
    client.native('cwtools/lspRequest', { method: 'workspace/symbol', params: { query: 'light' } }),
  ]);
  process.kill(pid(), 'SIGKILL');
  expect(tool).toMatchObject({ ok: true, status: 'loading', readiness: { ready: false, inProgress: true } });
  expect([tool.data, all, one, status.loading.inProgress]).toEqual([undefined, null, null, true]);
  expect(lsp.error.message).toContain('still loading');

  await loaded(client);
  expect((await client.tool('get_diagnostics')).data.errorCount).toBe(1000);
  expect(log).toEqual([expect.stringContaining('starts again')]);
});

test.skipIf(process.platform === 'win32')(
  'a request whose server is killed gets a retryable answer, and the retry works',
  async () => {
    const { client, pid, backend } = await open(exampleMod({ 'events/new.txt': TYPO_EVENT }));
    await loaded(client);
    const sent = vi.spyOn(backend, 'send');
    process.kill(pid(), 'SIGSTOP');
    const answer = client.tool('get_diagnostics');
    await vi.waitUntil(() => sent.mock.calls.length > 0, POLL);
    process.kill(pid(), 'SIGKILL');
    expect(await answer).toMatchObject(RETRYABLE);
    await expect.poll(async () => (await client.tool('get_diagnostics')).data?.errorCount, POLL).toBe(1);
  },
);

test('a crash loop backs off, stops and says why', async () => {
  waitForLoadAtMost(0);
  const { client, log } = await open(exampleMod(), `throw new RangeError('no room');`);
  expect(await client.tool('get_diagnostics')).toMatchObject(RETRYABLE);
  await expect.poll(async () => (await client.tool('get_diagnostics')).data, POLL).toEqual({ retryable: false });
  expect((await client.tool('get_diagnostics')).error.message).toMatch(/keeps crashing.*code 1: RangeError: no room/);
  expect(log.map((line) => /after (\d+) ms/.exec(line)?.[1])).toEqual(['250', '1000', '2000', '4000', undefined]);
});

test('under load from several clients that edit files, no answer is wrong or lost', async () => {
  const args = ['bench/load.mjs', '--clients', '8', '--requests', '400', '--seconds', '100'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env: homeEnv(tempFolder()) }).catch(
    (failed) => failed,
  );
  expect(stdout && JSON.parse(stdout), stderr).toMatchObject({ requests: 400, firstFaults: [] });
});
